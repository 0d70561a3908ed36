package reader

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/core/lease"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

const (
	// fewItems is the most that an author can have and still be added up by every reader.
	fewItems = 200
	// A larger author is added up a page at a time, for at most addingTime in one request, and then not again for restPerItem.
	authoredPage = 1000
	addingTime   = 2 * time.Second
	restPerItem  = 2 * time.Millisecond
	// receivedLease is how long one reader is left to do that, with its last page.
	receivedLease = 6 * time.Second
)

// ErrStillAdding says that an author's first total takes more than one request. Each request takes it further.
var ErrStillAdding = errors.New("this author has so many items that their total is still being added up; try again")

// received is the likes of some of an author's items.
type received struct {
	Count model.Count `json:"count"`
	Items int64       `json:"items"`
	// History has no AsOf in a memo of format 3.
	History model.History `json:"history,omitzero"`
}

// addingUp is a total that is part of the way through an author's items.
type addingUp struct {
	received
	Before model.Position `json:"before"`
}

// receivedMemo is what is kept in the store of a large author's total.
type receivedMemo struct {
	Last        *received `json:"last,omitempty"`
	RestUntil   int64     `json:"rest_until,omitempty"`
	Next        *addingUp `json:"next,omitempty"`
	LeasedUntil int64     `json:"leased_until,omitempty"`
}

// addUp counts the likes of all of an author's items. Of a large author's readers one goes on from
// where the last one stopped, and all get the last total until there is a new one.
func (p *Plain) addUp(ctx context.Context, author model.ListKey) (received, error) {
	total := &totalRead{plain: p, author: author, name: store.Memo + "received#" + author.Type + "#" + string(author.Owner)}
	_, err := lease.Await(ctx, p.Clock, receivedLease/2, total)
	if total.memo.Last == nil {
		return received{}, cmp.Or(err, ErrStillAdding)
	}
	if err != nil {
		telemetry.Log(ctx).Warn("an author's total is an older one", "error", err)
	}
	return *total.memo.Last, nil
}

// totalRead is one request's read of an author's total.
type totalRead struct {
	plain  *Plain
	author model.ListKey
	name   string
	memo   receivedMemo
	rev    int64
}

func (t *totalRead) Look(ctx context.Context) (_ lease.Finding, err error) {
	t.memo = receivedMemo{}
	if t.rev, err = t.plain.Store.LoadNote(ctx, t.name, &t.memo); err != nil {
		return 0, err
	}
	now := t.plain.Clock.Now()
	if now.UnixMicro() < max(t.memo.RestUntil, t.memo.LeasedUntil) {
		return t.asItIs(), nil
	}
	if t.rev == 0 {
		if err := t.plain.addPage(ctx, t.author, &t.memo, fewItems+1); err != nil || t.memo.Next == nil {
			return lease.Usable, err
		}
	}
	t.memo.LeasedUntil = now.Add(receivedLease).UnixMicro()
	if err = t.plain.Store.SaveNote(ctx, t.name, t.rev, t.memo); store.Contended(err) {
		return t.asItIs(), nil
	}
	return lease.Mine, err
}

func (t *totalRead) asItIs() lease.Finding {
	if t.memo.Last == nil {
		return lease.Theirs
	}
	return lease.Usable
}

// Renew adds pages until the total is whole or the time is up, and saves how far it came. Either way the request has done its share.
func (t *totalRead) Renew(ctx context.Context) (usable bool, err error) {
	p := t.plain
	began := p.Clock.Now()
	err = p.addPage(ctx, t.author, &t.memo, authoredPage)
	for err == nil && t.memo.Next != nil && p.Clock.Now().Sub(began) < addingTime {
		err = p.addPage(ctx, t.author, &t.memo, authoredPage)
	}
	t.memo.LeasedUntil = 0
	return true, cmp.Or(err, p.Store.SaveNote(context.WithoutCancel(ctx), t.name, t.rev+1, t.memo))
}

// addPage adds some items to memo.Next. After the author's last, that becomes memo.Last.
func (p *Plain) addPage(ctx context.Context, author model.ListKey, memo *receivedMemo, size int) error {
	sum := memo.Next
	if sum == nil {
		sum = &addingUp{}
		sum.History.AsOf = p.Clock.Now().UnixMicro()
	}
	items, err := p.authored(ctx, author, sum.Before, size)
	if err != nil {
		return err
	}
	for _, item := range items {
		if !item[0].Audience().Hidden {
			sum.Count = sum.Count.Plus(item.Count(), 1)
		}
		sum.History.AddItem(item, item[0].Audience())
		sum.Items++
		sum.Before = store.AuthoredPosition(item[0])
	}
	memo.Next = sum
	if len(items) < size {
		memo.Last, memo.Next = &sum.received, nil
		memo.RestUntil = p.Clock.Now().Add(time.Duration(sum.Items) * restPerItem).UnixMicro()
	}
	return nil
}

func (p *Plain) authored(ctx context.Context, author model.ListKey, before model.Position, limit int) ([]model.Item, error) {
	heads, err := p.Store.Authored(ctx, author, before, limit)
	if err != nil {
		return nil, err
	}
	return p.Store.Complete(ctx, heads)
}

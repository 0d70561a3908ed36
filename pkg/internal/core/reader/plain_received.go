package reader

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

const (
	// fewItems is the most that an author can have and still be added up by every reader.
	fewItems = 200
	// A larger author is added up a page at a time, for at most stint in one request, and then not again for restPerItem.
	authoredPage = 1000
	stint        = 2 * time.Second
	restPerItem  = 2 * time.Millisecond
	// ReceivedLease is how long one reader is left to do a stint, with its last page.
	ReceivedLease = 6 * time.Second
)

// ErrStillAdding says that an author's first total takes more than one request. Each request takes it further.
var ErrStillAdding = errors.New("this author has so many items that their total is still being added up; try again")

// addingUp is a total that is part of the way through an author's items.
type addingUp struct {
	model.Received
	Before model.Position `json:"before"`
}

// receivedMemo is what is kept in the store of a large author's total.
type receivedMemo struct {
	Last        *model.Received `json:"last,omitempty"`
	RestUntil   int64           `json:"rest_until,omitempty"`
	Next        *addingUp       `json:"next,omitempty"`
	LeasedUntil int64           `json:"leased_until,omitempty"`
}

// Received counts the likes of all of an author's items.
func (p *Plain) Received(ctx context.Context, author model.ListKey, _ bool) (model.Count, error) {
	received, err := p.AddUp(ctx, author)
	return received.Count, err
}

// AddUp adds up an author's items. Of a large author's readers one goes on from where the last
// one stopped, and all get the last total until there is a new one. So its ReadAt may be some time ago.
func (p *Plain) AddUp(ctx context.Context, author model.ListKey) (model.Received, error) {
	name := store.Memo + "received#" + author.Type + "#" + string(author.Owner)
	var memo receivedMemo
	err := clock.Poll(ctx, p.Clock, ReceivedLease/2, func(bool) (done bool, err error) {
		memo = receivedMemo{}
		rev, err := p.Store.LoadNote(ctx, name, &memo)
		if now := p.Clock.Now().UnixMicro(); err != nil || now < max(memo.RestUntil, memo.LeasedUntil) {
			return memo.Last != nil, err
		}
		if rev == 0 {
			if err := p.addPage(ctx, author, &memo, fewItems+1); err != nil || memo.Next == nil {
				return true, err
			}
		}
		if err = p.doStint(ctx, author, name, rev, &memo); store.Contended(err) {
			return memo.Last != nil, nil
		}
		return true, err
	})
	if memo.Last == nil {
		return model.Received{}, cmp.Or(err, ErrStillAdding)
	}
	if err != nil {
		telemetry.Log(ctx).Warn("an author's total is an older one", "error", err)
	}
	return *memo.Last, nil
}

// doStint leases the memo, adds pages until the total is whole or the time is up, and saves how far it came.
func (p *Plain) doStint(ctx context.Context, author model.ListKey, name string, rev int64, memo *receivedMemo) error {
	began := p.Clock.Now()
	memo.LeasedUntil = began.Add(ReceivedLease).UnixMicro()
	if err := p.Store.SaveNote(ctx, name, rev, memo); err != nil {
		return err
	}
	err := p.addPage(ctx, author, memo, authoredPage)
	for err == nil && memo.Next != nil && p.Clock.Now().Sub(began) < stint {
		err = p.addPage(ctx, author, memo, authoredPage)
	}
	memo.LeasedUntil = 0
	return cmp.Or(err, p.Store.SaveNote(context.WithoutCancel(ctx), name, rev+1, memo))
}

// addPage adds some items to memo.Next. After the author's last, that becomes memo.Last.
func (p *Plain) addPage(ctx context.Context, author model.ListKey, memo *receivedMemo, size int) error {
	sum := cmp.Or(memo.Next, &addingUp{Received: model.Received{ReadAt: p.Clock.Now().UnixMicro()}})
	items, err := p.authored(ctx, author, sum.Before, size)
	if err != nil {
		return err
	}
	for _, item := range items {
		sum.Count, sum.Items, sum.Before = sum.Count.Plus(item.Count(), 1), sum.Items+1, store.AuthoredPosition(item[0])
		for _, shard := range item {
			sum.UpdatedAt = max(sum.UpdatedAt, shard.UpdatedAt)
		}
	}
	if memo.Next = sum; len(items) < size {
		memo.Last, memo.Next, memo.RestUntil = &sum.Received, nil, p.Clock.Now().Add(time.Duration(sum.Items)*restPerItem).UnixMicro()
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

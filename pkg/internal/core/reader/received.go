package reader

import (
	"context"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// Authored is an item that a user wrote.
type Authored struct {
	Item     string
	Count    model.Count
	Unlikes  int64
	position model.Position
}

// Received is a page of an author's items, and the stored likes of them all.
type Received struct {
	Page[Authored]
	All model.Count
}

// Received reads a page of an author's items, the one whose author was set last first.
func (r *Reader) Received(ctx context.Context, v Viewer, author model.ListKey, before model.Position, limit int) (received Received, err error) {
	read := &receivedRead{Reader: r, viewer: v, author: author}
	received.Page, err = sifted(before, limit, func(a Authored) model.Position { return a.position }, func(before model.Position, limit int) (Page[Authored], error) {
		return read.page(ctx, before, limit)
	})
	received.All = read.sum
	if err == nil && (before != "" || !read.ended) {
		all, sumErr := r.Plain.addUp(ctx, author)
		received.All, err = all.Count, sumErr
	}
	received.Total = max(received.All.People, 0)
	return received, err
}

// receivedRead is one request's way through an author's items. If it has begun at the first and has ended, sum is their total.
type receivedRead struct {
	*Reader
	viewer Viewer
	author model.ListKey
	sum    model.Count
	ended  bool
}

func (r *receivedRead) page(ctx context.Context, before model.Position, limit int) (page Page[Authored], err error) {
	all, err := r.Plain.authored(ctx, r.author, before, limit+1)
	if err != nil {
		return page, err
	}
	stored := PageOf(0, all, limit, func(item model.Item) model.Position { return store.AuthoredPosition(item[0]) })
	page.Next, r.ended = stored.Next, stored.Next == ""
	refs := make([]model.Ref, len(stored.Entries))
	for i, item := range stored.Entries {
		refs[i] = item[0].Ref
	}
	// The index that gave the items may lag, so their counts are read as a feed's are.
	items, seen, err := r.listed(ctx, r.viewer, refs)
	if err != nil {
		return page, err
	}
	for i, item := range stored.Entries {
		if !seen[i] || items[i].Merged {
			continue
		}
		page.Entries = append(page.Entries, Authored{item[0].Item, items[i].Count, item.Unlikes(), store.AuthoredPosition(item[0])})
		if !items[i].Audience.Hidden {
			r.sum = r.sum.Plus(item.Count(), 1)
		}
	}
	return page, nil
}

// Package inbox tells authors what has been liked of theirs. An index orders the entries, and each is then made from
// its item's counters as they stand, so there is no copy that could go on showing a like that has left.
package inbox

import (
	"context"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/limits"
	"github.com/likes/likes/pkg/internal/core/reader"
	"github.com/likes/likes/pkg/internal/model"
	"golang.org/x/sync/errgroup"
)

const (
	// MostUnseen is where the count of unseen entries stops.
	MostUnseen = 50
	// An entry names mostNamed likers. If the newest are not among them, as downvoters are not, it looks through likersScan.
	mostNamed, likersScan = 3, 100
)

// Reader reads inboxes from the store, in both sizes.
type Reader struct {
	*reader.Plain
	Types config.Types
}

// Entry is one item's.
type Entry struct {
	model.Ref
	Parent string
	At     int64
	Seen   bool
	// Count is how many people but its author hold a reaction that weighs above 0, and Users the latest of them.
	Count int64
	Users []string

	shards   *model.Shards
	position model.Position
}

// Page is part of an inbox.
type Page struct {
	reader.Page[Entry]
	Unseen int
}

// Page reads an author's entries, latest first. It names likers only of the types for which mayName is true.
func (r *Reader) Page(ctx context.Context, author model.UserKey, before model.Position, limit int, mayName func(config.Type) bool) (page Page, err error) {
	// A table that was restored may lack the index.
	if !r.Types.HaveInbox() {
		return page, nil
	}
	if _, err := limits.ChargeFor(ctx, r.Limit, author); err != nil {
		return page, err
	}
	mark := author.SeenUntil(0)
	keys := store.Stating(mark)
	keys.Users = []model.UserKey{author}
	rows, err := r.Store.Read(ctx, keys)
	if err != nil {
		return page, err
	}
	// An erasure drops every mark of an earlier time, so what came before it could never be marked.
	seenUntil := max(rows.Standing(mark).At, rows.Users[author].ErasedAt())
	oldest := r.Clock.Now().Add(-model.NewsLife).UnixMicro()
	list := listing{Reader: r, author: author, known: map[model.Ref]Entry{}}
	unseen, err := list.page(ctx, "", max(seenUntil, oldest), MostUnseen)
	if err != nil {
		return page, err
	}
	page.Unseen = len(unseen.Entries)
	if page.Page, err = list.page(ctx, before, oldest, limit); err != nil {
		return page, err
	}
	var group errgroup.Group
	group.SetLimit(r.Store.Parallel)
	for i := range page.Entries {
		entry := &page.Entries[i]
		entry.Seen = entry.At <= seenUntil
		if mayName(r.Types[entry.Type]) {
			group.Go(func() error { return r.name(ctx, author, entry) })
		}
	}
	return page, group.Wait()
}

func (r *Reader) name(ctx context.Context, author model.UserKey, entry *Entry) error {
	for _, limit := range []int{mostNamed + 1, likersScan} {
		likers, err := r.Likers(ctx, entry.Ref, entry.shards, "", limit)
		entry.Users = nil
		for _, liker := range likers {
			isNamed := r.Types[entry.Type].HasPositive(liker.Holding.Held()) && model.KeyOf(liker.ID) != author
			if isNamed && len(entry.Users) < mostNamed {
				entry.Users = append(entry.Users, liker.ID)
			}
		}
		if err != nil || len(likers) < limit || len(entry.Users) == mostNamed {
			return err
		}
	}
	return nil
}

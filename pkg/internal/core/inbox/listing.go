package inbox

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/core/reader"
	"github.com/likes/likes/pkg/internal/model"
)

// listing is one request's way through an author's index.
type listing struct {
	*Reader
	author model.UserKey
	// known has the items that have been read. One that makes no entry has the zero Entry.
	known map[model.Ref]Entry
}

// page lists up to limit entries that come before a position and are later than a time.
// The index has an item once for each shard, so it is read further than that, but only so far.
func (l listing) page(ctx context.Context, before model.Position, after int64, limit int) (page reader.Page[Entry], err error) {
	var entries []Entry
	from := before
	for read, size := 0, limit+1; len(entries) <= limit; size = max(size, 4*model.MaxShards) {
		if read > model.MaxShards*limit {
			page.Next = from
			break
		}
		indexed, err := l.Store.NewsFor(ctx, l.author, from, size)
		indexed = slices.DeleteFunc(indexed, func(n store.Newsworthy) bool { return n.Position < model.At(after+1, "") })
		if err = cmp.Or(err, l.learn(ctx, indexed)); err != nil {
			return page, err
		}
		for _, row := range indexed {
			entry := l.known[row.Ref]
			entry.position, from = row.Position, row.Position
			wasOnEarlierPage := before != "" && entry.InboxPosition(entry.At) >= before
			isRepeat := slices.ContainsFunc(entries, func(e Entry) bool { return e.Ref == row.Ref })
			if entry.At > after && !wasOnEarlierPage && !isRepeat {
				entries = append(entries, entry)
			}
		}
		if len(indexed) < size {
			break
		}
		read += size
	}
	if page.Entries = entries; len(entries) > limit {
		page = reader.PageOf(0, entries, limit, func(e Entry) model.Position { return e.position })
	}
	// The index may not show an item's latest like yet.
	slices.SortStableFunc(page.Entries, func(a, b Entry) int { return cmp.Compare(b.At, a.At) })
	return page, nil
}

// learn reads the items that are not known yet, and the author's own like of each.
func (l listing) learn(ctx context.Context, indexed []store.Newsworthy) error {
	var keys store.Keys
	for _, row := range indexed {
		if _, isKnown := l.known[row.Ref]; !isKnown && l.Types[row.Ref.Type].Inbox {
			keys.Shards = append(keys.Shards, row.Ref.Head())
			keys.Edges = append(keys.Edges, model.EdgeKey{Ref: row.Ref, Owner: l.author})
		}
	}
	rows, err := l.Store.Read(ctx, keys)
	if err != nil {
		return err
	}
	items, err := l.Store.Complete(ctx, slices.Collect(maps.Values(rows.Shards)))
	for _, item := range items {
		ref := item[0].Ref
		l.known[ref] = l.entryOf(item, rows.Edges[model.EdgeKey{Ref: ref, Owner: l.author}])
	}
	return err
}

func (l listing) entryOf(item model.Item, own model.Edge) Entry {
	head := item[0]
	kind, count := l.Types[head.Type], item.Count()
	var positive int64
	for reaction, people := range count.Reactions {
		if kind.Weight(reaction) > 0 {
			positive += people
		}
	}
	// Where people hold several reactions, the sum has some of them twice.
	positive = min(positive, count.People)
	if kind.HasPositive(own.Counted()) {
		positive--
	}
	if positive <= 0 || head.Addressee() != l.author {
		return Entry{}
	}
	if own.Shard < len(item) {
		// They may have liked it before they were its author.
		item[own.Shard].News = item[own.Shard].News.CountIn(own, -1, l.Clock.Now().UnixMicro())
	}
	return Entry{Ref: head.Ref, Parent: head.Parent(), At: item.NewsAt(), Count: positive, shards: item.Shards()}
}

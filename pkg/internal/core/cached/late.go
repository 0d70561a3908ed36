package cached

import (
	"context"
	"maps"
	"time"

	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// lateSettles is the pending entries whose change the store holds: their settle was lost, or is about to come.
type lateSettles struct {
	model.Settlement
	// overdue says that one of them has waited longer than a settle takes.
	overdue  bool
	rowsRead int
}

func (l *Layer) lateForItem(ctx context.Context, cached *cache.Item) (lateSettles, error) {
	return l.late(ctx, cached.Entries(), func(owner string) model.EdgeKey { return model.EdgeKey{Ref: cached.Ref, Owner: model.UserKey(owner)} })
}

func (l *Layer) lateForList(ctx context.Context, cached *cache.List) (lateSettles, error) {
	return l.late(ctx, cached.Entries(), func(item string) model.EdgeKey {
		return model.EdgeKey{Ref: model.Ref{Type: cached.Key.Type, Item: item}, Owner: cached.Key.Owner}
	})
}

func (l *Layer) late(ctx context.Context, entries map[string]cache.Entry, keyOf func(id string) model.EdgeKey) (lateSettles, error) {
	maps.DeleteFunc(entries, func(_ string, e cache.Entry) bool { return !e.IsPending() })
	var keys store.Keys
	for id := range entries {
		keys.Edges = append(keys.Edges, keyOf(id))
	}
	rows, err := l.Store.Read(ctx, keys)
	late := lateSettles{Settlement: model.Settlement{After: rows.Commits()}, rowsRead: len(entries)}
	for id, e := range entries {
		edge := rows.Edges[keyOf(id)]
		stored := e.Pending.Beyond(edge.Holding).IsZero()
		// A change that a fence dropped left nothing in the store, so only its age tells.
		if stored || !l.within(e.Touched, l.Cache.PendingLife) {
			late.Edges = append(late.Edges, model.SettledEdge{Edge: edge, Done: e.Pending})
		}
		late.overdue = late.overdue || stored && !l.within(e.Touched, settleGrace)
	}
	return late, err
}

// with adds an item's shards. They must have been read after the edges, so that they count every edge that is settled.
func (late lateSettles) with(item model.Item) model.Settlement {
	for _, shard := range item {
		late.Shards, late.After = append(late.Shards, shard), append(late.After, shard.Commit)
	}
	return late.Settlement
}

// within reports whether a time lies in the last d.
func (l *Layer) within(at int64, d time.Duration) bool {
	return l.Clock.Now().UnixMicro()-at < d.Microseconds()
}

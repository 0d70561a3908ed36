package reconcile

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

const (
	// settleGrace is how long after a commit the cache may lag without that being drift.
	settleGrace = 10 * time.Second
	// wholeBatch bounds the memory that copies of full hashes take.
	wholeBatch = 20
)

// checkCache compares whatever is cached of some counters with the store. The cache is read
// first, so it can be behind the store but never ahead. What is behind is settled in any case,
// which is harmless, and is counted as drift only if no recent commit explains it.
func (r *run) checkCache(ctx context.Context, counters []store.Counter) error {
	redis := r.Cache.Session()
	var items []*cache.Item
	var lists []*cache.List
	var totals []*cache.Received
	seen := map[model.Ref]bool{}
	for _, c := range counters {
		if c.Shard != nil && c.Shard.Number == 0 && !seen[c.Shard.Ref] {
			seen[c.Shard.Ref], items = true, append(items, redis.ReadCount(c.Shard.Ref))
		}
		for i := 0; c.User != nil && i < len(r.Types); i++ {
			key := model.ListKey{Owner: c.User.Key, Type: r.Types[i]}
			lists, totals = append(lists, redis.ReadList(key)), append(totals, redis.ReadReceived(key))
		}
	}
	if err := redis.Run(ctx); err != nil {
		return err
	}
	if err := checkWhole(ctx, r, redis, items, func(i *cache.Item) *cache.Item { return redis.ReadWholeItem(i.Ref) }, r.checkItem); err != nil {
		return err
	}
	if err := checkWhole(ctx, r, redis, lists, func(l *cache.List) *cache.List { return redis.ReadWholeList(l.Key) }, r.checkList); err != nil {
		return err
	}
	if r.report.ReportOnly {
		return nil
	}
	// An author's total has no revision to compare, so it is simply added up again by its next reader.
	return redis.ExpireReceived(ctx, totals...)
}

// checkWhole reads those of hashes that exist whole, a few at a time, and checks each.
func checkWhole[H interface{ Exists() bool }](ctx context.Context, r *run, redis *cache.Session, hashes []H,
	readWhole func(H) H, check func(context.Context, *cache.Session, H) error,
) error {
	for chunk := range slices.Chunk(slices.DeleteFunc(hashes, func(h H) bool { return !h.Exists() }), wholeBatch) {
		for i := range chunk {
			chunk[i] = readWhole(chunk[i])
		}
		if err := redis.Run(ctx); err != nil {
			return err
		}
		for _, h := range chunk {
			if err := r.pastBadRows(ctx, check(ctx, redis, h)); err != nil {
				return err
			}
		}
	}
	return nil
}

// lateSettles finds the pending entries whose change the store holds: their settle was lost,
// or is about to come. It also says whether any has waited longer than a settle takes.
func (r *run) lateSettles(ctx context.Context, entries map[string]cache.Entry, keyOf func(id string) model.EdgeKey) (s model.Settlement, overdue bool, err error) {
	maps.DeleteFunc(entries, func(_ string, e cache.Entry) bool { return !e.IsPending() })
	var keys store.Keys
	for id := range entries {
		keys.Edges = append(keys.Edges, keyOf(id))
	}
	rows, err := r.Store.Read(ctx, keys)
	r.rowsRead += len(entries)
	for id, e := range entries {
		edge := rows.Edges[keyOf(id)]
		stored := e.Pending.Beyond(edge.Holding).IsZero()
		// A change that a fence dropped left nothing in the store, so only its age tells.
		if stored || !r.changedWithin(e.Touched, r.Cache.PendingLife) {
			s.Edges = append(s.Edges, model.SettledEdge{Edge: edge, Done: e.Pending})
		}
		overdue = overdue || stored && !r.changedWithin(e.Touched, settleGrace)
	}
	s.After = rows.Commits()
	return s, overdue, err
}

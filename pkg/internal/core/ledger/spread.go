package ledger

import (
	"context"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// busyEdges is how many edges of one item in one transaction make it worth more shards.
const busyEdges = 8

// spread moves this consumer to another shard, and doubles the shards of the items that are fought over.
func (l *Ledger) spread(ctx context.Context, g group, c *store.Contention) {
	l.pickAnotherShard()
	edges := map[model.Ref]int{}
	var keys store.Keys
	for _, task := range g.tasks {
		edges[task.Item()]++
		blamed := slices.Contains(c.Counters, task.Item())
		// A throttled index names no counter, so a throttle is put down to the busy items.
		busy := edges[task.Item()] >= busyEdges && (blamed || c.Throttled)
		if busy || blamed && g.failures >= patience-1 {
			keys.Shards = appendNew(keys.Shards, task.Item().Head())
		}
	}
	rows, err := l.Store.Read(ctx, keys)
	if err != nil {
		return
	}
	for _, key := range keys.Shards {
		if head := rows.Shards[key]; head.Rev > 0 && head.Width() < model.MaxShards {
			// If this fails, the next contention tries again.
			_ = l.Store.Widen(ctx, key.Ref, min(2*head.Width(), model.MaxShards))
		}
	}
}

func (l *Ledger) pickAnotherShard() { l.shardPick.Store(int64(l.Clock.Jitter(1 << 20))) }

package cache

import (
	"context"
	"slices"
	"time"

	"github.com/likes/likes/pkg/internal/model"
)

const itemLease = time.Second

// Lease prepares items for a fill, and sets Leased on those that are due and that no other request is refilling.
// The hash must exist before the store is read: a settle passes over an item that has none.
func (s *Session) Lease(ctx context.Context, items []*Item) error {
	edits := make([]edit, len(items))
	for n, item := range items {
		edits[n] = edit{&item.hash, func() {
			now := s.clock.Now()
			item.start()
			if item.Leased = !item.Fresh(now) && now.UnixMicro() >= item.lease; item.Leased {
				item.lease = now.Add(itemLease).UnixMicro()
			}
		}}
	}
	return s.update(ctx, edits...)
}

// FillItems caches the rows of items, which were read from the store since readAt and after Lease.
// An item that Redis has lost meanwhile stays unusable, because settles may have passed over it.
func (s *Session) FillItems(ctx context.Context, items []*Item, rows []model.Item, readAt time.Time) error {
	var commits []model.CommitID
	for _, row := range slices.Concat(rows...) {
		commits = append(commits, row.Commit)
	}
	// A row may hold a change that is still pending here. Its settle must come first, or it would count twice.
	if err := s.FinishSettles(ctx, commits...); err != nil {
		return err
	}
	edits := make([]edit, len(items))
	for n, item := range items {
		token, shards := item.token, rows[n].Shards()
		// The cache is ahead of a later read of the store only if a row was lost or restored.
		storeWentBack := item.sums[sumRevision] > shards.Revision()
		item.wantWhole()
		edits[n] = edit{&item.hash, func() {
			if item.token != token {
				return
			}
			item.correctSums(item.rightSums())
			for number, shard := range shards {
				item.putShard(number, shard, storeWentBack)
			}
			nextExpiry := item.tidy(s.now(), keepNone)
			item.until, item.lease = min(readAt.Add(s.MaxAge).UnixMicro(), nextExpiry+refillEarly.Microseconds()), 0
		}}
	}
	return s.update(ctx, edits...)
}

// ResetItem drops the shards of a whole item, and any fill that is under way. Its pending changes stay.
func (s *Session) ResetItem(ctx context.Context, item *Item) error {
	s.command(nil, "del", likersKey(item.key))
	token := nonce()
	item.current = false
	return s.update(ctx, edit{&item.hash, func() {
		for number := range model.MaxShards {
			item.putShard(number, model.ShardSummary{}, true)
		}
		item.state = state{token: token, forgotten: item.forgotten}
	}})
}

// OutlivesFill reports whether a pending entry can last longer than the maximum age. If its settle is lost, a fill
// then counts its change twice, in the shard and in the entry, for longer than a wrong count may last.
func (b Bounds) OutlivesFill() bool { return b.PendingLife+refillEarly > b.MaxAge }

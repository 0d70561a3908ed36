package cached

import (
	"cmp"
	"context"
	"time"

	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/core/ledger"
	"github.com/likes/likes/pkg/internal/core/writer"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

// Take admits a write, queues it, and only then shows it, so Redis never holds the only copy of anything. If the item
// is cached, that is one round trip before the send and one after. Without Redis, the store's limits apply and the write is only queued.
func (l *Layer) Take(ctx context.Context, w writer.Write) (writer.Result, error) {
	redis, began, key := l.Cache.Session(), l.Clock.Now(), w.Key()
	own, item := askOwn(redis, key.Owner, []model.Ref{w.Ref}), &itemCopy{cached: redis.ReadItemEntry(key, w.TypeRules != model.TypeRules{})}
	tickets := cache.Tickets{redis.Take(w.Limits.User), redis.Take(w.Limits.Address), redis.TakePlace(w.Limits.Places, key.Owner)}
	wait := &model.Wait{}
	if w.Watched {
		wait = redis.ReadWait(key.Owner)
	}
	if _ = redis.Run(ctx); redis.Down() || !tickets.Answered() {
		redis.GiveBack(tickets)
		_ = redis.Run(ctx)
		return l.Direct.Queue(ctx, w)
	}

	// A write that is over a limit must cost the store nothing.
	limited := tickets.Refusal()
	if own.learnFromLists(began); limited == nil {
		if err := l.learnPrior(ctx, redis, own, item, cmp.Or(w.Version(), began.UnixMicro())); err != nil {
			telemetry.Log(ctx).Warn("the earlier state is unknown", "error", err)
		}
	}
	seen := own.entries[w.Ref]
	prior, governed := priorOf(w, own, item, began)
	prior.Wait = *wait
	var unchecked error
	switch {
	case governed.Audience.IsEveryone():
	case limited != nil:
		// The item's own refusals would tell of it.
		prior = writer.Prior{Wait: *wait}
	default:
		prior.Rules.Holding = seen.Shown()
		prior.Rules.OutsideAt, unchecked = w.OutsideAt(ctx, l.Store, store.NoRows(), governed.Audience)
	}
	w = w.Spelt(prior)
	message := w.Message(prior, began)
	hasRemovals := governed.HasRemovals
	var fate ledger.Fate
	err := cmp.Or(unchecked, w.Refusal(prior, limited, began))
	if err == nil && (own.status.RulesElsewhere || hasRemovals || governed.Merged) {
		fate, err = l.preview(ctx, message.Changes[0])
	}
	if err != nil {
		redis.GiveBack(tickets)
		if after := w.WaitAfter(prior, err, began); after != prior.Wait {
			redis.PutWait(key.Owner, after)
		}
		_ = redis.Run(ctx)
		return writer.Result{}, err
	}

	// Even a change that the cache thinks is a repeat is queued: the cache may have lost an earlier one.
	result := writer.Result{Change: message.Changes[0]}
	if err := l.Live.Send(ctx, message); err != nil || !seen.Known || fate.PassedOn {
		return result, err
	}

	shown := redis.Show(ctx, cache.Write{List: own.lists[w.Type], Item: item.cached, Seen: seen, Change: result.Change.Holding, Began: began, Uncounted: fate.Uncounted})
	if shown.Everywhere {
		result.Known, result.Holding, result.Changed = true, shown.Holding, shown.Changed
	}
	if shown.Everywhere && prior.Rules.OutsideAt == 0 {
		result.Count = item.cached.Count()
		if !own.status.Blocked && !hasRemovals {
			result.Count = result.Count.Including(result.Holding)
		}
	}
	return result, nil
}

// priorOf is what the cache, and any rows that it lacked, say of a write's user and item.
func priorOf(w writer.Write, own *ownEdges, item *itemCopy, now time.Time) (prior writer.Prior, governed model.Governed) {
	seen := own.entries[w.Ref]
	prior = writer.Prior{Known: seen.Known, Version: seen.Version(), LikedAt: seen.ShownLikedAt()}
	if head := item.head(now); head != nil {
		prior.Rules, prior.KnowsItem = head.Rules(own.owner), true
		governed = head.Governed
	}
	if own.status.Blocked {
		prior.Rules.BlockedAt, prior.Rules.BlockedUntil = model.Always, own.status.BlockedUntil
	}
	if w.Room != (model.Room{}) {
		prior.Rules.Holding = seen.Shown()
		prior.Rules.Counted = item.reactions(now)
		prior.Overflows = seen.IsFull()
	}
	return prior, governed
}

// preview asks the store about the rules that the cache knows only to exist. If it cannot, they are left to the consumer.
func (l *Layer) preview(ctx context.Context, c model.Change) (ledger.Fate, error) {
	fate, err := l.Ledger.Preview(ctx, store.NoRows(), c)
	if err != nil && !writer.IsRefusal(err) {
		telemetry.Log(ctx).Warn("the rules are unknown", "error", err)
		return ledger.Fate{}, nil
	}
	return fate, err
}

// learnPrior fills the item if it is not cached, and learns the user's entry for a write at a version. It does
// not fill the user's list, of which a write needs one entry. After an error the write can still be queued.
func (l *Layer) learnPrior(ctx context.Context, redis *cache.Session, own *ownEdges, read *itemCopy, version int64) error {
	item := read.cached
	list, wasFresh := own.lists[item.Ref.Type], item.Fresh(l.Clock.Now())
	itemErr := l.warmItems(ctx, redis, read)
	if !wasFresh {
		// The entry must be no older than the count that it will be added to.
		redis.RereadList(list)
		_ = redis.Run(ctx)
		own.learnFromLists(l.Clock.Now())
	}
	l.learnFromFilters(ctx, redis, own)
	// A list holds likes only, so an unlike that beats this write may be stored unseen. Nor does it know which likes a block hides.
	if e, summary := own.entries[item.Ref], list.Summary(); e.Stored.IsZero() && version <= summary.LastUnlike || e.Stored.Liked() && summary.WasBlocked {
		own.entries[item.Ref] = e.Unknown()
	}
	err := l.learnFromStore(ctx, own)
	// The rows just read may be ahead of the cached count, until their commits are settled.
	_ = redis.FinishSettles(ctx, own.commits...)
	return cmp.Or(err, itemErr)
}

// Charge takes one write from a user's limit.
func (l *Layer) Charge(ctx context.Context, user model.UserKey, limit model.Limit) error {
	redis := l.Cache.Session()
	tickets := cache.Tickets{redis.Take(limit)}
	_ = redis.Run(ctx)
	if !tickets.Answered() {
		return l.Direct.Charge(ctx, user, limit)
	}
	refusal := tickets.Refusal()
	if refusal != nil {
		redis.GiveBack(tickets)
		_ = redis.Run(ctx)
	}
	return refusal
}

package reader

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// cachedLikers covers a first page of the default size, and tells whether another follows.
const cachedLikers = 21

// Likers is the start of an item's list of likers, and the author who may be the only one to see it.
type Likers struct {
	Author model.UserKey
	Newest []model.Listed
}

// Likers reads a page of an item's stored likers, and the key of its author.
func (r *Reader) Likers(ctx context.Context, ref model.Ref, before model.Position, limit int) (Page[model.Listed], model.UserKey, error) {
	redis, began, slot := r.Cache.Session(), r.Clock.Now(), &feedSlot{wanted: Wanted{Ref: ref, Count: true, Likers: true}}
	slot.startFetch(redis)
	_ = redis.Run(ctx)
	err := r.warmCounters(ctx, redis, &slot.fetch.counter)
	shards := slot.fetch.shards(began)
	switch {
	case err != nil:
	case before == "" && limit < cachedLikers:
		err = r.newestLikers(ctx, redis, []*feedSlot{slot}, began)
	default:
		slot.Likers = &Likers{}
		slot.Likers.Newest, err = r.storedLikers(ctx, ref, shards, before, limit+1)
	}
	if err != nil {
		return Page[model.Listed]{}, "", err
	}
	return PageOf(slot.fetch.count(began).People, slot.Likers.Newest, limit, model.Listed.Position), shards[0].Author, nil
}

// newestLikers sets the likers of slots whose counters are warm. It reads those that are not cached side by side.
func (r *Reader) newestLikers(ctx context.Context, redis *cache.Session, slots []*feedSlot, began time.Time) error {
	var group errgroup.Group
	group.SetLimit(r.Store.Parallel)
	var missed []*feedSlot
	readAt := r.Clock.Now()
	for _, slot := range slots {
		shards := slot.fetch.shards(began)
		slot.Likers = &Likers{Author: shards[0].Author}
		if slot.fetch.likers.Usable(shards, began) {
			slot.Likers.Newest = slot.fetch.likers.Newest
		} else if len(likedShards(slot.wanted.Ref, shards)) > 0 {
			missed = append(missed, slot)
			group.Go(func() (err error) {
				slot.Likers.Newest, err = r.storedLikers(ctx, slot.wanted.Ref, shards, "", cachedLikers)
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	countLookups(ctx, 0, len(missed))
	for _, slot := range missed {
		redis.PutLikers(slot.wanted.Ref, slot.Likers.Newest, slot.fetch.shards(began), readAt)
	}
	_ = redis.Run(ctx)
	return nil
}

func likedShards(ref model.Ref, shards *cache.Shards) (keys []model.ShardKey) {
	for number, shard := range shards {
		if shard.People > 0 {
			keys = append(keys, model.ShardKey{Ref: ref, Number: number})
		}
	}
	return keys
}

// storedLikers merges the shards that count anyone into one page, newest first.
func (r *Reader) storedLikers(ctx context.Context, ref model.Ref, shards *cache.Shards, before model.Position, limit int) ([]model.Listed, error) {
	keys := likedShards(ref, shards)
	pages := make([][]model.Edge, len(keys))
	var group errgroup.Group
	group.SetLimit(r.Store.Parallel)
	for n, key := range keys {
		group.Go(func() (err error) {
			pages[n], err = r.Store.ShardLikes(ctx, key, false, cmp.Or(before, store.FirstListed), limit)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var likers []model.Listed
	for _, e := range slices.Concat(pages...) {
		likers = append(likers, model.Listed{ID: e.User, Holding: e.Holding, LikedAt: e.LikedAt})
	}
	slices.SortFunc(likers, model.NewestFirst)
	return likers[:min(limit, len(likers))], nil
}

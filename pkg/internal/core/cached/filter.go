package cached

import (
	"context"
	"maps"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

const filterPageSize = 10_000

// learnFromFilters asks the Bloom filters about the items that may be too old to be listed. It returns the lists that have none.
func (l *Layer) learnFromFilters(ctx context.Context, redis *cache.Session, own *ownEdges) (unfiltered []*cache.List) {
	unlisted, probes := map[string][]string{}, map[string]*cache.Probe{}
	for _, key := range own.unknown() {
		if own.lists[key.Type].Usable(l.Clock.Now()) {
			unlisted[key.Type] = append(unlisted[key.Type], key.Item)
		}
	}
	if len(unlisted) == 0 {
		return nil
	}
	for kind, items := range unlisted {
		probes[kind] = redis.ProbeFilter(own.lists[kind], items)
	}
	_ = redis.Run(ctx)
	for _, kind := range slices.Sorted(maps.Keys(probes)) {
		if !probes[kind].Answered {
			unfiltered = append(unfiltered, own.lists[kind])
		}
		for item, notLiked := range probes[kind].NotLiked {
			if ref := (model.Ref{Type: kind, Item: item}); notLiked {
				own.entries[ref] = own.entries[ref].Learn(own.lists[kind].NotLiked())
			}
		}
	}
	return unfiltered
}

// orderFilters asks the consumer to build the lists' Bloom filters.
func (l *Layer) orderFilters(ctx context.Context, redis *cache.Session, lists []*cache.List) {
	for _, list := range lists {
		if !redis.MayOrderFilter(ctx, list) {
			continue
		}
		if err := l.Bulk.Send(ctx, model.Message{Filter: new(model.FilterOrder(list.Key))}); err != nil {
			telemetry.Log(ctx).Warn("no Bloom filter was ordered", "error", err)
		}
	}
}

// BuildFilter reads all of a user's likes of one type into a Bloom filter.
// A lost filter is only ordered again, so a failure of Redis is no error.
func (l *Layer) BuildFilter(ctx context.Context, order model.FilterOrder) error {
	key := model.ListKey(order)
	list, err := l.Ledger.BeginFilter(ctx, key)
	if err != nil || list.Total > cache.FilterMaxLikes {
		return err
	}
	filter := cache.NewFilter(list)
	for before := model.Position(""); ; {
		likes, err := l.Store.Likes(ctx, key, before, filterPageSize)
		if err != nil {
			return err
		}
		for _, e := range likes {
			filter.Add(e.Item)
			before = model.At(e.LikedAt, e.Item)
		}
		if len(likes) < filterPageSize {
			break
		}
	}
	_ = l.Cache.Session().PutFilter(ctx, key, filter)
	return nil
}

package ranking

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"

	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/backend/store"
)

// shortlistParts keeps each part of a shortlist within one row, however long its ids.
const shortlistParts = 4

// A shortlist is the ids of the items in a type's ranking of all time. It is kept in the store,
// so that the ranking can be rebuilt without reading every item.
func shortlistNote(kind string, part int) string {
	return "shortlist#" + kind + "#" + strconv.Itoa(part)
}

// loadPart takes a part that cannot be read for an empty one, which the next save replaces.
func (r *Rankings) loadPart(ctx context.Context, kind string, part int) (items []string, rev int64, err error) {
	if rev, err = r.Store.LoadNote(ctx, shortlistNote(kind, part), &items); len(store.BadRows(err)) > 0 {
		return nil, rev, nil
	}
	return items, rev, err
}

func (r *Rankings) loadShortlist(ctx context.Context, kind string) (all []string, err error) {
	for part := range shortlistParts {
		items, _, err := r.loadPart(ctx, kind, part)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
	}
	return all, nil
}

// Keep saves each type's shortlist, if it has changed. It first rebuilds a ranking that Redis has lost or, with renew, every one.
func (r *Rankings) Keep(ctx context.Context, renew bool) error {
	if r.Cache == nil {
		return nil
	}
	for _, kind := range slices.Sorted(maps.Keys(r.Types)) {
		redis, scope := r.Cache.Session(), r.scope(kind, "")
		ranking := redis.ReadRanking(scope, 0, 0)
		err := cmp.Or(redis.Run(ctx), redis.LeaseRanking(ctx, ranking, renew))
		if err == nil && ranking.Leased {
			err = r.rebuild(ctx, redis, ranking)
		}
		if err == nil {
			err = r.saveShortlist(ctx, redis, scope, renew)
		}
		if err != nil {
			return fmt.Errorf("the ranking of %s: %w", kind, err)
		}
	}
	return nil
}

// saveShortlist with renew writes even the parts that have not changed, as a note expires.
func (r *Rankings) saveShortlist(ctx context.Context, redis *cache.Session, scope cache.Scope, renew bool) error {
	ranking := redis.ReadRanking(scope, 0, scope.Kept)
	if err := redis.Run(ctx); err != nil || !ranking.Built() {
		return err
	}
	var parts [shortlistParts][]string
	for _, standing := range ranking.Page {
		part := crc32.ChecksumIEEE([]byte(standing.Item)) % shortlistParts
		parts[part] = append(parts[part], standing.Item)
	}
	for part, items := range parts {
		slices.Sort(items)
		saved, rev, err := r.loadPart(ctx, scope.Type, part)
		if err == nil && (!slices.Equal(saved, items) || renew && len(items) > 0) {
			err = r.Store.SaveNote(ctx, shortlistNote(scope.Type, part), rev, items)
		}
		// Another run has saved it meanwhile.
		if err != nil && !store.Contended(err) {
			return err
		}
	}
	return nil
}

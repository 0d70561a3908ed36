// Package ranking keeps items in order of score: the best of a type, and all those under one parent.
// A ranking lives in Redis, where every commit puts its items, so it costs a like no write to DynamoDB.
package ranking

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

const (
	// Best is how many items the ranking of all time shows.
	Best = 1000
	// MaxChildren is how many items one parent may have and still be ranked.
	MaxChildren = 5000
	// reserve is how many more are kept, to move up when those above them fall or leave.
	reserve = 1000
	// allTimeMaxAge is longer than a day, so that reconcile's daily pass renews that ranking and no reader has to.
	allTimeMaxAge = 36 * time.Hour
	leasePause    = 50 * time.Millisecond
)

// ErrTooManyChildren refuses the ranking under a parent that has more than MaxChildren items.
var ErrTooManyChildren = fmt.Errorf("this parent has more than %d items, which is the most that can be ranked", MaxChildren)

// Rankings reads and keeps one stack's rankings.
type Rankings struct {
	Store *store.Store
	Cache *cache.Cache
	Clock clock.Clock
	Types config.Types
	// ScanRows is how much of the counters table a rebuild of the ranking of all time reads. For a
	// small stack that is all of it, so its ranking is exact at once, without a shortlist or a pass.
	ScanRows int
}

// scope names the ranking under a parent or, with none, that of all time.
func (r *Rankings) scope(kind, parent string) cache.Scope {
	scope := cache.Scope{Type: kind, Parent: parent, Kept: Best + reserve, MaxAge: allTimeMaxAge, Weights: model.Digest(fmt.Sprint(r.Types[kind].Weights))}
	if parent != "" {
		scope.Kept, scope.MaxAge = MaxChildren+reserve, r.Cache.MaxAge
	}
	return scope
}

func (r *Rankings) standingIn(scope cache.Scope, item model.Item) cache.Standing {
	count := item.Count()
	s := cache.Standing{Item: item[0].Item, Score: r.Types[scope.Type].Score(count.Reactions), Count: count.People, Revision: item.Revision()}
	s.Out = scope.Parent == "" && s.Score <= 0 || scope.Parent != "" && item[0].Parent != scope.Parent
	return s
}

// Announce does nothing, as a ranking holds only what is stored.
func (r *Rankings) Announce(context.Context, model.Settlement) {}

// Settle puts a commit's items in their rankings.
func (r *Rankings) Settle(ctx context.Context, s model.Settlement) {
	if err := r.Follow(ctx, s.Heads, s.FormerParents); err != nil {
		telemetry.Log(ctx).Warn("the rankings missed a change", "error", err)
	}
}

// Follow puts items in their rankings, and takes them out of those of their former parents.
// It reads the store only for an item that has several shards. An unreadable one counts as none, and is named in the error.
func (r *Rankings) Follow(ctx context.Context, heads []model.Shard, formerParents map[model.Ref]string) error {
	if r.Cache == nil {
		return nil
	}
	items, err := r.current(ctx, heads)
	if err != nil && len(store.BadRows(err)) == 0 {
		return err
	}
	type name struct{ kind, parent string }
	var names []name
	members := map[name][]model.Item{}
	for _, item := range items {
		head := item[0]
		for _, parent := range slices.Compact(slices.Sorted(slices.Values([]string{"", head.Parent, formerParents[head.Ref]}))) {
			n := name{head.Type, parent}
			if members[n] == nil {
				names = append(names, n)
			}
			members[n] = append(members[n], item)
		}
	}
	redis := r.Cache.Session()
	for _, n := range names {
		scope := r.scope(n.kind, n.parent)
		var standings []cache.Standing
		for _, item := range members[n] {
			standings = append(standings, r.standingIn(scope, item))
		}
		redis.PutStandings(scope, standings)
	}
	return cmp.Or(redis.Run(ctx), err)
}

// current reads again the items that have several shards: another consumer may have written any of them meanwhile.
func (r *Rankings) current(ctx context.Context, heads []model.Shard) (items []model.Item, err error) {
	var sharded []model.Ref
	for _, head := range heads {
		if head.Width() == 1 {
			items = append(items, model.Item{head})
		} else {
			sharded = append(sharded, head.Ref)
		}
	}
	read, err := r.Store.Items(ctx, sharded...)
	return append(items, read...), err
}

// Page reads part of a ranking, and says whether more follows. Warm, it takes one round trip. Of all the readers
// who find it cold, one rebuilds it. The others read it as it is if it is only old, and else wait.
func (r *Rankings) Page(ctx context.Context, kind, parent string, offset, limit int) (page []cache.Standing, more bool, err error) {
	redis, scope, shown := r.Cache.Session(), r.scope(kind, parent), MaxChildren
	if parent == "" {
		shown = Best
	}
	for range 2 * cache.RankingLease / leasePause {
		ranking := redis.ReadRanking(scope, offset, max(min(limit, shown-offset), 0))
		if err := redis.Run(ctx); err != nil {
			return nil, false, err
		}
		// The lease reads the state again if it loses a race, but not the page.
		built := ranking.Built()
		switch err = redis.LeaseRanking(ctx, ranking, false); {
		case err != nil:
		case ranking.Leased:
			err = r.rebuild(ctx, redis, ranking)
		case built && parent != "" && ranking.Ranked > MaxChildren:
			return nil, false, ErrTooManyChildren
		case built:
			return ranking.Page, offset+len(ranking.Page) < min(ranking.Ranked, shown), nil
		default:
			err = r.Clock.Sleep(ctx, leasePause)
		}
		if err != nil {
			return nil, false, err
		}
	}
	return nil, false, errors.New("the ranking is still being rebuilt")
}

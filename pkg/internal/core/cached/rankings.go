package cached

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/core/lease"
	"github.com/likes/likes/pkg/internal/core/limits"
	"github.com/likes/likes/pkg/internal/core/ranking"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

const (
	// firstBuildAge is short because a ranking that did not exist has missed the changes that an index does not show yet.
	// Nor does it know who left it, so a slow settle can put them back.
	firstBuildAge = 8 * time.Second
	// typeAge is longer than a day, as a pass renews every ranking.
	typeAge = 36 * time.Hour
	// agePerChild lets the rebuilds under a large parent be rare.
	agePerChild = 200 * time.Millisecond
)

// Rankings keeps rankings in Redis, where each commit puts its items at no cost in DynamoDB. Without Redis, Plain answers.
type Rankings struct {
	Cache *cache.Cache
	Plain *ranking.Plain
}

func (l Rankings) boardOf(r model.Ranking) cache.Board {
	bounds := ranking.BoundsOf(r)
	board := cache.Board{Ranking: r, Kept: bounds.Kept, Best: ranking.Best, Whole: bounds.Whole, Life: 2 * typeAge}
	if r.Parent != "" {
		// Most parents are never read by most sorts.
		board.Life, board.OnlyIfRead = 2*max(l.Cache.MaxAge, time.Duration(bounds.Kept)*agePerChild), true
	}
	return board
}

// Announce does nothing, as a ranking holds only what is stored.
func (Rankings) Announce(context.Context, model.Settlement) {}

// Settle puts a commit's items in their rankings, and takes them out of those of their former parents.
func (l Rankings) Settle(ctx context.Context, s model.Settlement) error {
	var boards []cache.Board
	standings, now := map[model.Ranking][]model.Standing{}, l.Plain.Clock.Now().UnixMicro()
	sharded, unread := l.readSharded(ctx, s.Heads)
	byType := map[string][]string{}
	for _, changed := range ranking.ChangedIn(s) {
		item, kind := model.Item{changed.Head}, l.Plain.Types[changed.Head.Type]
		if changed.Head.Width() > 1 {
			item = sharded[changed.Head.Ref]
		}
		if item == nil || kind.Name == "" {
			continue
		}
		byType[kind.Name] = append(byType[kind.Name], changed.Head.Item)
		for _, parent := range append(changed.Parents, "") {
			for _, r := range ranking.Of(kind, parent) {
				if standings[r] == nil {
					boards = append(boards, l.boardOf(r))
				}
				standings[r] = append(standings[r], ranking.StandingOf(item, r, kind, now))
			}
		}
	}
	redis := l.Cache.Session()
	for _, board := range boards {
		redis.PutStandings(board, standings[board.Ranking], nil)
	}
	for _, kind := range slices.Sorted(maps.Keys(byType)) {
		redis.PutChanges(kind, byType[kind], l.Plain.ScanRows)
	}
	return cmp.Or(redis.Run(ctx), unread)
}

// readSharded reads again the items that have several shards: another consumer may have written any of them meanwhile.
func (l Rankings) readSharded(ctx context.Context, heads []model.Shard) (map[model.Ref]model.Item, error) {
	var refs []model.Ref
	for _, head := range heads {
		if head.Width() > 1 {
			refs = append(refs, head.Ref)
		}
	}
	items, err := l.Plain.Store.Items(ctx, refs...)
	if err != nil {
		telemetry.Log(ctx).Warn("the rankings missed a change", "error", err)
	}
	byRef := map[model.Ref]model.Item{}
	for _, item := range items {
		byRef[item[0].Ref] = item
	}
	return byRef, err
}

// Page reads part of a ranking. Warm, it takes one round trip.
func (l Rankings) Page(ctx context.Context, r model.Ranking, from model.Bookmark, limit int) (ranking.Page, error) {
	page, err := l.page(ctx, r, from, limit)
	if errors.Is(err, model.ErrCache) {
		return l.Plain.Page(ctx, r, from, limit)
	}
	return page, err
}

// page has one of the readers who find a ranking out of date refresh it. The others read it as it is or, if it is not built, wait.
func (l Rankings) page(ctx context.Context, r model.Ranking, from model.Bookmark, limit int) (ranking.Page, error) {
	read := &rankingRead{rankings: l, redis: l.Cache.Session(), board: l.boardOf(r), from: from, limit: limit}
	usable, err := lease.Await(ctx, l.Plain.Clock, ranking.Lease+time.Second, read)
	if !usable {
		return ranking.Page{}, cmp.Or(err, ranking.ErrRebuilding)
	}
	page := ranking.BoundsOf(r).PageOf(read.cached.Page, from, limit, read.cached.Ranked)
	page.Partial = r.IsPartial(read.cached.Build().KnownSince, l.Plain.Clock.Now().UnixMicro())
	return page, nil
}

// rankingRead is one request's read of a page.
type rankingRead struct {
	rankings Rankings
	redis    *cache.Session
	board    cache.Board
	from     model.Bookmark
	limit    int

	cached             *cache.Ranking
	rebuild, refreshed bool
	// knownSince is since when the ranking has followed every change.
	knownSince int64
}

func (r *rankingRead) Look(ctx context.Context) (lease.Finding, error) {
	plain := r.rankings.Plain
	r.cached = r.redis.ReadRanking(r.board, r.from, r.limit+1)
	if err := r.redis.Run(ctx); err != nil {
		return 0, err
	}
	build, now := r.cached.Build(), plain.Clock.Now().UnixMicro()
	built := build.Weights == plain.Types[r.board.Type].WeightsID()
	r.rebuild = !built || now >= build.Until || build.At < r.cached.PassEnded
	r.knownSince = build.KnownSince
	if !built || now >= build.FadeAt && plain.MayHideRisers(r.board.Ranking, r.cached.Ranked) {
		r.rebuild, r.knownSince = true, now
	}
	if due := r.rebuild || now >= build.FadeAt; built && (!due || r.refreshed) {
		return lease.Usable, nil
	}
	if _, err := limits.ChargeFor(ctx, plain.Limit, r.board.Ranking); err != nil {
		return 0, err
	}
	err := r.redis.LeaseRanking(ctx, r.cached, ranking.Lease)
	switch {
	case r.cached.Leased:
		return lease.Mine, err
	case built:
		return lease.Usable, err
	}
	return lease.Theirs, err
}

// Renew leaves it to the next look to read the page.
func (r *rankingRead) Renew(ctx context.Context) (usable bool, err error) {
	r.refreshed = true
	return false, r.refresh(ctx)
}

// refresh rebuilds a leased ranking, or else only ranks its fading items again.
func (r *rankingRead) refresh(ctx context.Context) error {
	plain, redis, board := r.rankings.Plain, r.redis, r.board
	began := plain.Clock.Now().UnixMicro()
	// Settles have put in whatever changed too lately for an index or a shortlist to know.
	members, cut, err := redis.Members(ctx, board)
	var found ranking.Rebuilt
	switch {
	case err != nil:
	case r.rebuild:
		former := ranking.Former{IDs: ranking.IDs(members, false), Cut: cut, KnownSince: r.knownSince}
		found, err = plain.Rebuild(ctx, board.Ranking, former, redis)
	default:
		found.Standings, err = plain.Standings(ctx, board.Ranking, ranking.IDs(members, true))
	}
	if err == nil {
		redis.PutStandings(board, found.Standings, members)
		if found.Cut != nil {
			redis.PutCut(board, *found.Cut)
		}
		err = redis.Run(ctx)
	}
	until := began + r.rankings.ageOf(board.Ranking, r.cached.Build(), len(found.Standings)).Microseconds()
	// After a failure too, so that the next reader need not wait out the lease.
	return cmp.Or(err, redis.FinishRanking(context.WithoutCancel(ctx), r.cached, func(build cache.Build) cache.Build {
		if err == nil && r.rebuild {
			build = cache.Build{Weights: plain.Types[board.Type].WeightsID(), At: began, Until: until, KnownSince: found.KnownSince}
		}
		if err == nil && build.At > 0 {
			build.FadeAt = ranking.FadeAt(board.Ranking, began)
		}
		return build
	}))
}

// ageOf is how long a rebuild of so many items is trusted.
func (l Rankings) ageOf(r model.Ranking, before cache.Build, items int) time.Duration {
	switch {
	case before.At == 0:
		return firstBuildAge
	case r.Parent == "":
		return typeAge
	}
	return max(l.Cache.MaxAge, time.Duration(items)*agePerChild)
}

// Keep moves each type's windows on, read or not. Items whose likes have left a window would otherwise crowd out those that are rising.
func (l Rankings) Keep(ctx context.Context) error {
	for _, kind := range slices.Sorted(maps.Keys(l.Plain.Types)) {
		for _, window := range model.Windows {
			if _, err := l.page(ctx, model.Ranking{Type: kind, By: window.Name}, model.Bookmark{}, 1); err != nil {
				return fmt.Errorf("the ranking of %s: %w", kind, err)
			}
		}
	}
	return nil
}

// Renew has the next reader of each ranking rebuild it, now that the pass which began at a time has ended.
func (l Rankings) Renew(ctx context.Context, began int64) error {
	return cmp.Or(l.Plain.Renew(ctx, began), l.Cache.Session().EndPass(ctx))
}

// Busiest lists the items of a type that have gained most in the last hour, as far as Redis knows without a rebuild.
func (l Rankings) Busiest(ctx context.Context, kind string, limit int) []model.Standing {
	redis := l.Cache.Session()
	cached := redis.ReadRanking(l.boardOf(model.Ranking{Type: kind, By: model.Windows[0].Name}), model.Bookmark{}, limit)
	_ = redis.Run(ctx)
	return cached.Page
}

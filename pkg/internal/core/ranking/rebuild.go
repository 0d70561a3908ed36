package ranking

import (
	"context"
	"maps"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// clockMargin allows for a like that is dated a little after the time at which its change was noted.
const clockMargin = 2 * model.MaxAhead

// Changes remembers which items have changed lately.
type Changes interface {
	// ChangedSince lists about most of them at the most, the latest first. They are all that have changed since reach, which is later than since if there were more.
	ChangedSince(ctx context.Context, kind string, since int64, most int) (ids []string, reach int64, err error)
}

// Former is what a list knows before its rebuild: its items, the best place that it has dropped, and since when it has followed every change.
type Former struct {
	IDs        []string
	Cut        *model.Place
	KnownSince int64
}

// Rebuilt is the standings of all the items that may belong in a ranking, of those that have changed since KnownSince.
type Rebuilt struct {
	Standings  []model.Standing
	KnownSince int64
	// Cut, if set, is the best place that an item which was not found may have.
	Cut *model.Place
	// SawAll says that every item that there is was looked at.
	SawAll bool
}

// Rebuild looks through every item if there are few enough. Otherwise it adds the last pass's shortlist, and the items that have changed since.
func (s *Ranker) Rebuild(ctx context.Context, r model.Ranking, former Former, changes Changes) (Rebuilt, error) {
	find := s.scan
	if r.Parent != "" {
		find = s.children
	}
	ids, sawAll, err := find(ctx, r)
	if err != nil {
		return Rebuilt{}, err
	}
	standings, err := s.Standings(ctx, r, append(ids, former.IDs...))
	if sawAll || err != nil {
		return Rebuilt{Standings: standings, SawAll: sawAll}, err
	}
	found := Rebuilt{Standings: standings, Cut: former.Cut, KnownSince: former.KnownSince}
	if found.runsShort(r, former.Cut) {
		found.Cut, found.KnownSince = nil, s.Clock.Now().UnixMicro()
	}
	return s.complete(ctx, r, found, changes)
}

func (found Rebuilt) runsShort(r model.Ranking, cut *model.Place) bool {
	return list{cut: cut}.with(found.Standings, len(found.Standings)).runShort(BoundsOf(r))
}

func (s *Ranker) complete(ctx context.Context, r model.Ranking, found Rebuilt, changes Changes) (Rebuilt, error) {
	now := s.Clock.Now().UnixMicro()
	shortlisted, asOf, err := s.shortlist(ctx, r)
	if err != nil {
		return found, err
	}
	ids := IDs(shortlisted.standings, false)
	if r.IsPartial(found.KnownSince, now) {
		since := asOf
		if window, windowed := r.Window(); windowed {
			since = window.Start(now)
		}
		changed, reach, err := changes.ChangedSince(ctx, r.Type, since-clockMargin.Microseconds(), s.ScanRows)
		if err != nil {
			return found, err
		}
		ids = append(ids, changed...)
		found.KnownSince = min(found.KnownSince, reach+clockMargin.Microseconds())
	}
	read := slices.Sorted(slices.Values(IDs(found.Standings, false)))
	ids = slices.DeleteFunc(ids, func(id string) bool {
		_, isRead := slices.BinarySearch(read, id)
		return isRead
	})
	more, err := s.Standings(ctx, r, ids)
	found.Standings = append(found.Standings, more...)
	if asOf != 0 && found.KnownSince <= asOf && !found.runsShort(r, shortlisted.cut) {
		found.KnownSince, found.Cut = 0, shortlisted.cut
	}
	return found, err
}

// MayHideRisers reports whether time alone may lift an item that a list of so many has dropped, as its downvotes leave the window.
// Such a list is rebuilt at each of the window's steps.
func (s *Ranker) MayHideRisers(r model.Ranking, listed int) bool {
	_, windowed := r.Window()
	weights := slices.Collect(maps.Values(s.Types[r.Type].Weights))
	hasDownvotes := slices.ContainsFunc(weights, func(weight int64) bool { return weight < 0 })
	return windowed && hasDownvotes && listed >= max(Best, BoundsOf(r).Whole)
}

func (s *Ranker) children(ctx context.Context, r model.Ranking) (ids []string, sawAll bool, err error) {
	ids, err = s.Store.Children(ctx, r.Type, r.Parent, s.ScanRows+1)
	return ids, len(ids) <= s.ScanRows, err
}

// scan returns the best of the items in the first rows of the counters table, with one more than a list keeps.
func (s *Ranker) scan(ctx context.Context, r model.Ranking) (ids []string, sawAll bool, err error) {
	var best list
	var from store.Key
	for rows := 0; !sawAll && rows < s.ScanRows; {
		counters, next, err := s.Store.ScanCounters(ctx, from, s.ScanRows-rows)
		if store.UnlessBadRows(err) != nil {
			return nil, false, err
		}
		heads := slices.DeleteFunc(store.Heads(counters), func(head model.Shard) bool { return head.Type != r.Type })
		items, err := s.Store.Complete(ctx, heads)
		if store.UnlessBadRows(err) != nil {
			return nil, false, err
		}
		standings := make([]model.Standing, len(items))
		for i, item := range items {
			standings[i] = StandingOf(item, r, s.Types[r.Type], s.Clock.Now().UnixMicro())
		}
		best = best.with(standings, BoundsOf(r).Kept+1)
		rows += max(len(counters), 1)
		from, sawAll = next, next == store.Key{}
	}
	return IDs(best.standings, false), sawAll, nil
}

func shortlistName(r model.Ranking) string { return "shortlist#" + r.Digest() }

// shortlist reads the best items that a pass has found. asOf is when that pass began, or 0 unless it is the last that ended.
func (s *Ranker) shortlist(ctx context.Context, r model.Ranking) (best list, asOf int64, err error) {
	last, _, err := s.lastPass(ctx)
	if err != nil {
		return best, 0, err
	}
	sh, err := openShelf(ctx, s.Store, shortlistName(r))
	if err != nil {
		return best, 0, err
	}
	best, err = sh.readAll(ctx)
	switch {
	case sh.MadeAt == last.Began && sh.Save != "":
		return best, last.Began, err
	case sh.MadeAt < last.Began && r.Parent == "":
		// The pass found no item for it.
		return list{}, last.Began, err
	}
	return best, 0, err
}

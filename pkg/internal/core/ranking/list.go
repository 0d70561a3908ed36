package ranking

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/likes/likes/pkg/internal/model"
)

const (
	// Best is how many items a ranking shows, unless it shows them all.
	Best = 1000
	// maxShownWhole is the most items under a parent that are all shown.
	maxShownWhole = 5000
	// reserve is how many more are kept, to move up when those above them fall or leave.
	reserve = 1000
	// fadeAgain is how long after a window's step its ranks are worked out once more, for a change that was ranked just before the step.
	fadeAgain = 10 * time.Second
)

// Bounds says how long the list of a ranking is.
type Bounds struct {
	// Whole is the most items that are all shown, and Kept how many the list holds.
	Whole, Kept int
	// AboveZero hides the items whose rank is not.
	AboveZero bool
}

// BoundsOf depends only on what the ranking is of.
func BoundsOf(r model.Ranking) Bounds {
	if r.Parent != "" {
		return Bounds{Whole: maxShownWhole, Kept: maxShownWhole + reserve}
	}
	_, windowed := r.Window()
	return Bounds{Kept: Best + reserve, AboveZero: windowed}
}

// Page is part of a ranking. Next is nil on the last.
type Page struct {
	Standings []model.Standing
	Next      *model.Bookmark
	// Partial says that the ranking may lack items.
	Partial bool
}

// PageOf makes a page of the standings that follow a bookmark, with one to spare, in a list of so many items.
func (b Bounds) PageOf(following []model.Standing, from model.Bookmark, limit, listed int) Page {
	if b.AboveZero {
		following = slices.DeleteFunc(following, func(s model.Standing) bool { return s.Rank <= 0 })
	}
	if listed > b.Whole {
		following = following[:min(len(following), max(Best-from.Read, 0))]
	}
	return cut(following, from, limit)
}

// cut makes a page of standings that were read with one to spare.
func cut(following []model.Standing, from model.Bookmark, limit int) Page {
	if len(following) <= limit {
		return Page{Standings: following}
	}
	return Page{Standings: following[:limit], Next: &model.Bookmark{After: &following[limit-1].Place, Read: from.Read + limit}}
}

// following returns the part of a list, from its start, that comes after a bookmark.
func following(standings []model.Standing, from model.Bookmark) []model.Standing {
	if from.After == nil {
		return standings[min(from.Read, len(standings)):]
	}
	first, _ := slices.BinarySearchFunc(standings, *from.After, func(s model.Standing, after model.Place) int { return cmp.Or(s.Compare(after), -1) })
	return standings[first:]
}

// FadeAt is when the ranks that are worked out now will be out of date, though no like changes.
func FadeAt(r model.Ranking, now int64) int64 {
	window, windowed := r.Window()
	switch {
	case !windowed:
		return math.MaxInt64
	case now < window.StepOf(now)+fadeAgain.Microseconds():
		return window.StepOf(now) + fadeAgain.Microseconds()
	}
	return window.StepOf(now) + window.Step.Microseconds()
}

// list is the best of a ranking.
type list struct {
	standings []model.Standing
	// cut is the best place that has been dropped for lack of room.
	cut *model.Place
}

// with returns the list with newer standings in place of those that it has.
func (l list) with(news []model.Standing, kept int) list {
	byID := make(map[string]model.Standing, len(l.standings)+len(news))
	for _, s := range slices.Concat(l.standings, news) {
		s.Revision = 0
		if byID[s.ID] = s; s.Out {
			delete(byID, s.ID)
		}
	}
	if l.standings = slices.SortedFunc(maps.Values(byID), model.BestFirst); len(l.standings) > kept {
		if dropped := l.standings[kept].Place; l.cut == nil || dropped.Compare(*l.cut) < 0 {
			l.cut = &dropped
		}
		l.standings = l.standings[:kept]
	}
	return l
}

// runShort reports whether so many items have fallen or left that one which was dropped may belong among those shown.
func (l list) runShort(b Bounds) bool {
	return l.cut != nil && (len(l.standings) <= max(b.Whole, Best-1) || l.standings[Best-1].Compare(*l.cut) > 0)
}

// IDs lists the items of standings or, with onlyFading, those that time alone can move.
func IDs(standings []model.Standing, onlyFading bool) (ids []string) {
	for _, s := range standings {
		if s.Fades || !onlyFading {
			ids = append(ids, s.ID)
		}
	}
	return ids
}

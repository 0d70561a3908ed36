package model

import (
	"cmp"
	"slices"
)

// The sorts. Every type has SortScore.
const (
	SortScore         = "score"
	SortHot           = "hot"
	SortBest          = "best"
	SortControversial = "controversial"
)

// Ranking names an order of the items of a type or, with a Parent, of those under it.
type Ranking struct {
	Type, Parent string
	// By is a sort, or the name of a window.
	By string
}

// Window returns the window that the ranking is by, if it is by one.
func (r Ranking) Window() (Window, bool) {
	if i := slices.IndexFunc(Windows, func(w Window) bool { return w.Name == r.By }); i >= 0 {
		return Windows[i], true
	}
	return Window{}, false
}

// IsPartial reports whether a list of the ranking may lack items, if it knows only those that have changed since a time. 0 is all time.
// A window is whole again once it has moved past that time.
func (r Ranking) IsPartial(knownSince, now int64) bool {
	if window, windowed := r.Window(); windowed {
		return knownSince > window.Start(now)
	}
	return knownSince != 0
}

// Digest names the ranking in a key.
func (r Ranking) Digest() string { return Digest(r.Type, r.Parent, r.By) }

// Place is where an item, or an author, comes in a ranking.
type Place struct {
	Rank float64 `json:"r,omitzero"`
	ID   string  `json:"i"`
}

// Compare puts the higher rank first, and then the lesser id.
func (p Place) Compare(other Place) int {
	return cmp.Or(cmp.Compare(other.Rank, p.Rank), cmp.Compare(p.ID, other.ID))
}

// Standing is an item's entry in a ranking, as of a revision of its counters.
type Standing struct {
	Place
	Score int64 `json:"s,omitzero"`
	Count int64 `json:"c,omitzero"`
	// Fades says that it has likes in the ranking's window, so that time alone will change its rank.
	Fades    bool     `json:"f,omitzero"`
	Audience Audience `json:"a,omitzero"`
	Revision int64    `json:"-"`
	// Out says that the item does not belong in the ranking.
	Out bool `json:"-"`
}

// BestFirst orders a ranking.
func BestFirst(a, b Standing) int { return a.Compare(b.Place) }

// Bookmark is how far a reader has come in a ranking. The zero Bookmark is its start.
type Bookmark struct {
	// After is the last place read, so that paging does not depend on how many items come before it by now. A
	// cursor of an earlier release has none, and then the first Read items are passed over.
	After *Place
	Read  int
}

package investigate

import (
	"cmp"
	"context"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/core/rings"
	"github.com/likes/likes/pkg/internal/model"
)

const (
	suspectsNote = "suspects"
	mostSuspects = 100
	// mostLooks keeps the note under 100 KB, and memory is how long it keeps anything.
	mostLooks = 500
	memory    = 7 * day
)

// Suspect is an item that a scheduled investigation found a group to have liked together. It names no user, as it outlives an erasure.
type Suspect struct {
	model.Ref
	FoundAt int64  `json:"found_at"`
	Reason  string `json:"reason"`
	// Accounts is the size of the group, and Hidden how many of the item's likes were hidden by then.
	Accounts int64 `json:"accounts"`
	Hidden   int64 `json:"hidden,omitempty"`
}

// look says that an item, by its digest, was investigated when it had a count.
type look struct {
	Item  string `json:"item"`
	Count int64  `json:"count"`
	At    int64  `json:"at"`
}

// dossier is what the scout keeps between its rounds. Both lists have the newest first.
type dossier struct {
	Suspects []Suspect `json:"suspects"`
	Looks    []look    `json:"looks"`
}

func digestOf(ref model.Ref) string { return model.Digest(ref.Type, ref.Item) }

// isDue reports whether an item's count has moved by a tenth, and by enough to make a group, since the last look at it.
func (d dossier) isDue(ref model.Ref, count int64) bool {
	var before int64
	if i := slices.IndexFunc(d.Looks, func(l look) bool { return l.Item == digestOf(ref) }); i >= 0 {
		before = d.Looks[i].Count
	}
	return max(count-before, before-count) >= max(min(before, MostLikes)/10, rings.MinAccounts)
}

func (d *dossier) record(item model.Item, groups []rings.Group, now int64) {
	ref := item[0].Ref
	d.Looks = slices.DeleteFunc(d.Looks, func(l look) bool { return l.Item == digestOf(ref) })
	d.Looks = slices.Insert(d.Looks[:min(len(d.Looks), mostLooks-1)], 0, look{digestOf(ref), item.Count().People, now})
	d.Suspects = slices.DeleteFunc(d.Suspects, func(s Suspect) bool { return s.Ref == ref })
	// A ring's accounts also like popular items for camouflage, and those are innocent.
	if i := slices.IndexFunc(groups, func(g rings.Group) bool { return slices.Contains(g.Items, ref.Item) }); i >= 0 {
		d.Suspects = append(d.Suspects, Suspect{ref, now, groups[i].Reason, int64(len(groups[i].Users)), item.Hidden()})
		slices.SortStableFunc(d.Suspects, func(a, b Suspect) int { return cmp.Compare(b.FoundAt, a.FoundAt) })
		d.Suspects = d.Suspects[:min(len(d.Suspects), mostSuspects)]
	}
}

// load takes a note that cannot be read for an empty one, which the next round replaces.
func (s *Scout) load(ctx context.Context) (d dossier, rev int64, err error) {
	if rev, err = s.Store.LoadNote(ctx, suspectsNote, &d); len(store.BadRows(err)) > 0 {
		return dossier{}, rev, nil
	}
	oldest := s.Clock.Now().Add(-memory).UnixMicro()
	d.Looks = slices.DeleteFunc(d.Looks, func(l look) bool { return l.At < oldest })
	d.Suspects = slices.DeleteFunc(d.Suspects, func(found Suspect) bool { return found.FoundAt < oldest || !s.watches(found.Type) })
	return d, rev, err
}

// Suspects lists the newest first. It leaves out an item that has been deleted, and one that someone
// seems to have dealt with: removals or blocks have since hidden as many of its likes as half the group gave.
func (s *Scout) Suspects(ctx context.Context) (open []Suspect, err error) {
	d, _, err := s.load(ctx)
	if err != nil {
		return nil, err
	}
	refs := make([]model.Ref, len(d.Suspects))
	for i, found := range d.Suspects {
		refs[i] = found.Ref
	}
	items, err := s.Store.Items(ctx, refs...)
	for i, item := range items {
		if found := d.Suspects[i]; item[0].DeletedAt < found.FoundAt && 2*(item.Hidden()-found.Hidden) < found.Accounts {
			open = append(open, found)
		}
	}
	return open, err
}

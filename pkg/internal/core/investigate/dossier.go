package investigate

import (
	"cmp"
	"slices"

	"github.com/likes/likes/pkg/internal/core/rings"
	"github.com/likes/likes/pkg/internal/model"
)

// These keep a dossier under 100 KB.
const (
	mostWitnesses = 8
	mostSuspects  = 100
	mostLooks     = 500
)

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

func (d dossier) lookAt(ref model.Ref) int {
	digest := digestOf(ref)
	return slices.IndexFunc(d.Looks, func(l look) bool { return l.Item == digest })
}

func (d dossier) suspectAt(ref model.Ref) int {
	return slices.IndexFunc(d.Suspects, func(s Suspect) bool { return s.Ref == ref })
}

// periodOf is when the likes that are looked at arrived. A suspect's ends when it was found, or newer likes would push its group out of view.
func (d dossier) periodOf(ref model.Ref) model.Period {
	if i := d.suspectAt(ref); i >= 0 {
		return model.Period{Until: d.Suspects[i].FoundAt + 1}
	}
	return model.Period{}
}

// urgency says how soon an item is to be looked at again.
type urgency int

const (
	notDue urgency = iota
	// dueIfTime keeps a few large items, which gain some likes every hour, from taking all of every round.
	dueIfTime
	due
)

// urgencyOf goes by how far an item's count has moved since the last look. A suspect that has lost likes
// is due, since only a look can tell whether they were its group's.
func (d dossier) urgencyOf(ref model.Ref, count int64) urgency {
	var before int64
	if i := d.lookAt(ref); i >= 0 {
		before = d.Looks[i].Count
	}
	switch moved := max(count-before, before-count); {
	case count < before && d.suspectAt(ref) >= 0:
		return due
	case moved < rings.MinAccounts:
		return notDue
	case moved < min(before, MostLikes)/10:
		return dueIfTime
	}
	return due
}

func (d *dossier) forgetLook(ref model.Ref) {
	if i := d.lookAt(ref); i >= 0 {
		d.Looks = slices.Delete(d.Looks, i, i+1)
	}
}

func (d *dossier) record(item model.Item, groups []rings.Group, now int64) {
	ref := item[0].Ref
	d.forgetLook(ref)
	d.Looks = slices.Insert(d.Looks[:min(len(d.Looks), mostLooks-1)], 0, look{digestOf(ref), item.Count().People, now})
	// A ring's accounts also like popular items for camouflage, and those are innocent.
	i := slices.IndexFunc(groups, func(g rings.Group) bool { return slices.Contains(g.Items, ref.Item) })
	switch listed := d.suspectAt(ref); {
	case i >= 0 && listed >= 0:
		d.Suspects[listed] = suspectOf(ref, groups[i], d.Suspects[listed].FoundAt)
	case i >= 0:
		d.accuse(suspectOf(ref, groups[i], now), groups[i].Items)
	case listed >= 0:
		d.Suspects = slices.Delete(d.Suspects, listed, listed+1)
		// Its likes since it was listed have not been looked at.
		d.forgetLook(ref)
	}
}

func suspectOf(ref model.Ref, g rings.Group, foundAt int64) Suspect {
	suspect := Suspect{Ref: ref, FoundAt: foundAt, Reason: g.Reason}
	for _, user := range g.Users[:min(len(g.Users), mostWitnesses)] {
		suspect.Witnesses = append(suspect.Witnesses, model.KeyOf(user))
	}
	return suspect
}

// accuse lists a suspect. Its group's other items become due: the first that a ring liked was looked at before there was a group to find.
func (d *dossier) accuse(s Suspect, others []string) {
	d.Suspects = append(d.Suspects, s)
	// Those of one round stay in the order of their rising.
	slices.SortStableFunc(d.Suspects, func(a, b Suspect) int { return cmp.Compare(b.FoundAt, a.FoundAt) })
	d.Suspects = d.Suspects[:min(len(d.Suspects), mostSuspects)]
	for _, item := range others {
		ref := model.Ref{Type: s.Type, Item: item}
		if i := d.lookAt(ref); i >= 0 && d.Looks[i].At < s.FoundAt && d.suspectAt(ref) < 0 {
			d.forgetLook(ref)
		}
	}
}

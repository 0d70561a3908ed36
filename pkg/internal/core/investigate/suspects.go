package investigate

import (
	"context"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

const (
	suspectsNote = "suspects"
	// memory is how long the note keeps anything.
	memory = 7 * day
)

// Suspect is an item that a scheduled investigation found a group to have liked together. It names no user, as it outlives an erasure.
type Suspect struct {
	model.Ref
	FoundAt int64  `json:"found_at"`
	Reason  string `json:"reason"`
	// Witnesses are some of the group. Whether their likes still count tells whether it has been dealt with.
	Witnesses []model.UserKey `json:"witnesses,omitempty"`
}

func (s Suspect) edgeOf(witness model.UserKey) model.EdgeKey {
	return model.EdgeKey{Owner: witness, Ref: s.Ref}
}

// stands is true while at least half of the witnesses' likes count.
func (s Suspect) stands(edges map[model.EdgeKey]model.Edge) bool {
	counted := 0
	for _, witness := range s.Witnesses {
		if len(edges[s.edgeOf(witness)].Counted()) > 0 {
			counted++
		}
	}
	return 2*counted >= len(s.Witnesses)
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

// Suspects lists the newest first. It leaves out an item that has been deleted, and one on which most of the group's likes no longer count.
func (s *Scout) Suspects(ctx context.Context) (open []Suspect, err error) {
	d, _, err := s.load(ctx)
	if err != nil {
		return nil, err
	}
	var refs []model.Ref
	var wanted store.Keys
	for _, found := range d.Suspects {
		refs = append(refs, found.Ref)
		for _, witness := range found.Witnesses {
			wanted.Edges = append(wanted.Edges, found.edgeOf(witness))
		}
	}
	rows, err := s.Store.Read(ctx, wanted)
	if store.UnlessBadRows(err) != nil {
		return nil, err
	}
	items, err := s.Store.Items(ctx, refs...)
	for i, item := range items {
		if found := d.Suspects[i]; item[0].DeletedAt() < found.FoundAt && found.stands(rows.Edges) {
			open = append(open, found)
		}
	}
	return open, err
}

package ranking

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/core/lease"
	"github.com/likes/likes/pkg/internal/model"
)

// partBytes keeps a page, which lies in at most two parts, within 16 read units.
const partBytes = 30_000

var errTorn = errors.New("a part of a saved list is missing, or is of another save")

// shelf is where one list is saved in the store: a label, and the list in parts. Saves go to two
// sets of parts in turn, so that one who has read the old label can still read the old parts.
type shelf struct {
	store *store.Store
	name  string
	// rev is the label's revision, or 0 if it has no row.
	rev int64
	label
}

type label struct {
	// Save names the save that wrote the parts. It is empty if there has been none.
	Save string `json:"save,omitempty"`
	Set  int    `json:"set,omitempty"`
	// Ends has the last place of each part, and Rows counts the parts that either set has ever had.
	Ends   []model.Place `json:"ends,omitempty"`
	Rows   int           `json:"rows,omitempty"`
	Length int           `json:"length,omitempty"`
	Cut    *model.Place  `json:"cut,omitempty"`
	// Basis names what the list was worked out from, and MadeAt is when that began.
	Basis  string `json:"basis,omitempty"`
	MadeAt int64  `json:"made_at,omitempty"`
	// From is where the scan that made the list goes on, if it is unfinished.
	From store.IndexKey `json:"from,omitempty"`
	freshness
}

type part struct {
	Save      string           `json:"save"`
	Standings []model.Standing `json:"standings"`
}

// openShelf reads a label. One that cannot be read counts as none, and the next save replaces it.
func openShelf(ctx context.Context, s *store.Store, name string) (*shelf, error) {
	sh := &shelf{store: s, name: store.Memo + name}
	var err error
	if sh.rev, err = s.LoadNote(ctx, sh.name, &sh.label); len(store.BadRows(err)) > 0 {
		sh.label, err = label{}, nil
	}
	return sh, err
}

func (sh *shelf) partName(set, n int) string { return fmt.Sprint(sh.name, "#", set, "#", n) }

// read returns at least n of the standings after a bookmark, or all that there are.
func (sh *shelf) read(ctx context.Context, from model.Bookmark, n int) ([]model.Standing, error) {
	var standings []model.Standing
	for number, end := range sh.Ends {
		if len(following(standings, from)) >= n {
			break
		}
		if from.After != nil && end.Compare(*from.After) <= 0 {
			continue
		}
		var p part
		if _, err := sh.store.LoadNote(ctx, sh.partName(sh.Set, number), &p); err != nil && len(store.BadRows(err)) == 0 {
			return nil, err
		} else if p.Save != sh.Save {
			return nil, errTorn
		}
		standings = append(standings, p.Standings...)
	}
	return following(standings, from), nil
}

// readAll takes a list that is torn for an empty one, and then clears Save and how far its scan had come.
func (sh *shelf) readAll(ctx context.Context) (list, error) {
	standings, err := sh.read(ctx, model.Bookmark{}, sh.Length)
	if errors.Is(err, errTorn) {
		sh.Save, sh.Ends, sh.From = "", nil, nil
		return list{}, nil
	}
	return list{standings, sh.Cut}, err
}

// saveLabel returns a *store.Contention if another has saved it since it was read.
func (sh *shelf) saveLabel(ctx context.Context) error {
	err := sh.store.SaveNote(ctx, sh.name, sh.rev, sh.label)
	if err == nil {
		sh.rev++
	}
	return err
}

// takeLease saves the label with a lease on it, unless another holds one or is first to.
func (sh *shelf) takeLease(ctx context.Context, now int64) (lease.Finding, error) {
	if now < sh.LeasedUntil {
		return lease.Theirs, nil
	}
	sh.LeasedUntil = now + Lease.Microseconds()
	err := sh.saveLabel(ctx)
	if store.Contended(err) {
		return lease.Theirs, nil
	}
	return lease.Mine, err
}

// save writes a list, and then the label. It empties the parts that a longer list has left, which may hold ids.
func (sh *shelf) save(ctx context.Context, l list) error {
	parts := split(l.standings)
	sh.Save, sh.Set, sh.Ends, sh.Rows, sh.Length, sh.Cut = sh.store.Clock.NewID(), 1-sh.Set, nil, max(sh.Rows, len(parts)), len(l.standings), l.cut
	for number := range sh.Rows {
		p := part{Save: sh.Save}
		if number < len(parts) {
			p.Standings, sh.Ends = parts[number], append(sh.Ends, parts[number][len(parts[number])-1].Place)
		}
		if err := sh.store.PutNote(ctx, sh.partName(sh.Set, number), p); err != nil {
			return err
		}
	}
	return sh.saveLabel(ctx)
}

// saveEverywhere saves a list in both sets of parts, so that none keeps an id that the list has lost.
func (sh *shelf) saveEverywhere(ctx context.Context, l list) error {
	if err := sh.save(ctx, l); err != nil {
		return err
	}
	return sh.save(ctx, l)
}

func split(standings []model.Standing) (parts [][]model.Standing) {
	size := partBytes
	for _, s := range standings {
		// Numbers and a string always encode.
		text, _ := json.Marshal(s)
		if size += len(text) + 1; size > partBytes {
			parts, size = append(parts, nil), len(text)+1
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], s)
	}
	return parts
}

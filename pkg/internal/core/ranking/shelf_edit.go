package ranking

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/likes/likes/pkg/internal/core/lease"
	"github.com/likes/likes/pkg/internal/model"
)

// How long an edit waits for another. A job comes again soon. A pass would lose its run, so it outwaits an editor that has died.
const (
	jobsPatience = 2 * time.Second
	passPatience = 2 * Lease
)

var errBusy = errors.New("a saved list is being edited by another")

// listChange makes a new list of a saved one.
type listChange func(*shelf, []model.Standing) ([]model.Standing, error)

// shelfEdit changes a saved list under its lease. Two saves at once would mix their parts.
type shelfEdit struct {
	*Ranker
	name   string
	change listChange
	shelf  *shelf
}

// mendShelf is editShelf for a change that most often alters nothing, and then takes no lease.
// Only a list at rest can show that: an editor may be about to save an older sum, or may have died between its two saves.
func (s *Ranker) mendShelf(ctx context.Context, name string, change listChange) error {
	sh, err := openShelf(ctx, s.Store, name)
	if err != nil || sh.rev == 0 {
		return err
	}
	saved, err := sh.readAll(ctx)
	if err != nil {
		return err
	}
	if atRest := sh.LeasedUntil == 0 && sh.Save != ""; atRest {
		changed, err := change(sh, slices.Clone(saved.standings))
		if err != nil || slices.Equal(changed, saved.standings) {
			return err
		}
	}
	return s.editShelf(ctx, name, jobsPatience, change)
}

// editShelf replaces a list of authors with what change makes of it, and leaves no copy of the old one.
func (s *Ranker) editShelf(ctx context.Context, name string, patience time.Duration, change listChange) error {
	done, err := lease.Await(ctx, s.Clock, patience, &shelfEdit{Ranker: s, name: name, change: change})
	if !done {
		return cmp.Or(err, errBusy)
	}
	return err
}

func (e *shelfEdit) Look(ctx context.Context) (_ lease.Finding, err error) {
	if e.shelf, err = openShelf(ctx, e.Store, e.name); err != nil {
		return lease.Theirs, err
	}
	return e.shelf.takeLease(ctx, e.Clock.Now().UnixMicro())
}

func (e *shelfEdit) Renew(ctx context.Context) (done bool, err error) {
	saved, err := e.shelf.readAll(ctx)
	if err == nil {
		saved.standings, err = e.change(e.shelf, saved.standings)
	}
	if err == nil {
		err = e.shelf.saveEverywhere(ctx, saved)
	}
	if err != nil {
		// The label in memory may name parts that were never written, so the lease is left to run out.
		return false, err
	}
	e.shelf.LeasedUntil = 0
	return true, e.shelf.saveLabel(ctx)
}

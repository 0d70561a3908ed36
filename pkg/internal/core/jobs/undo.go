package jobs

import (
	"cmp"
	"context"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/core/ledger"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

const (
	// undosPerPage is small because each starts a job, which takes a dozen calls.
	undosPerPage = 20
	actPage      = 1000
	// mostChecked is how many of an act's entries a request compares with what stands. The job leaves any other that has changed alone.
	mostChecked = 5000
)

// Turns reads those of an act's entries that changed anything, newest first, and only the newest about each thing.
func (j *Jobs) Turns(ctx context.Context, act string) (turns []model.Action, err error) {
	seen := map[model.Fact]bool{}
	for before := model.Position(""); ; {
		page, err := j.Store.Actions(ctx, store.ListOfAct(act), before, actPage)
		for _, entry := range page {
			before = entry.Position
			if thing := entry.Fact().Blank(); !seen[thing] && entry.Outcome != model.Unchanged && entry.Outcome != model.Failed {
				seen[thing] = true
				turns = append(turns, entry)
			}
		}
		if err != nil || len(page) < actPage {
			return turns, err
		}
	}
}

// Changed counts the entries that can no longer be undone, because something has replaced their fact or is needed and erased.
func (j *Jobs) Changed(ctx context.Context, turns []model.Action) (changed int, err error) {
	entries, err := j.Audit.Entries(ctx, turns[:min(len(turns), mostChecked)])
	for _, entry := range entries {
		if !entry.CanBeUndone {
			changed++
		}
	}
	return changed, err
}

func usersOf(entries []model.Action) (users []model.UserKey) {
	for _, entry := range entries {
		if entry.User != "" {
			users = append(users, entry.User)
		}
	}
	return users
}

// StartUndo queues the undoing of the act that a job names, and undoes its first entries at once.
func (j *Jobs) StartUndo(ctx context.Context, job model.Job) error {
	if err := j.Store.SaveNote(ctx, noteName(job.ID), 0, progressOf(job)); err != nil {
		return err
	}
	if err := j.Bulk.Send(ctx, model.Message{Job: &job}); err != nil {
		return err
	}
	if _, err := j.undoing(job)(ctx, store.Key{}, nil); err != nil {
		telemetry.Log(ctx).Warn("the job is queued, but not yet in force", "job", job.ID, "error", err)
	}
	return nil
}

// planForUndo starts a job for each entry of an act, and then waits for them all.
func (j *Jobs) planForUndo(job model.Job, p *Progress) plan {
	return plan{stages: []stage{j.undoing(job), j.awaiting(job, p)}, indexed: 1, unswept: p.Missed}
}

func nextOf(entries []model.Action, limit int) store.Key {
	if len(entries) < limit {
		return store.Key{}
	}
	return store.Key{Sort: string(entries[limit-1].Position)}
}

func (j *Jobs) undoing(undo model.Job) stage {
	return func(ctx context.Context, from store.Key, _ *ledger.Tasks) (store.Key, error) {
		// What joins the act later was not there when the caller's right to undo it was checked.
		before := cmp.Or(model.Position(from.Sort), model.At(undo.At+1, ""))
		entries, err := j.Store.Actions(ctx, store.ListOfAct(undo.Undoes), before, undosPerPage)
		if err != nil {
			return from, err
		}
		names, err := j.Store.Names(ctx, usersOf(entries)...)
		if err != nil {
			return from, err
		}
		for _, entry := range entries {
			if err := j.undo(ctx, undo, entry, names[entry.User]); err != nil && !isRefusal(err) {
				return from, err
			}
		}
		return nextOf(entries, undosPerPage), nil
	}
}

func (j *Jobs) undo(ctx context.Context, undo model.Job, entry model.Action, name model.Name) error {
	job, can := entry.Undoing(undo, name)
	if !can {
		return nil
	}
	if job.Fact.Field == model.FieldRemoval {
		removal, err := j.standing(ctx, job.Fact)
		if err != nil {
			return err
		}
		job.Fact.Criteria = removal.Criteria
	}
	return j.Start(ctx, job)
}

// awaiting adds up what the undoing's own jobs have moved, and has the sweep go round again while any is unfinished.
func (j *Jobs) awaiting(undo model.Job, p *Progress) stage {
	return func(ctx context.Context, from store.Key, _ *ledger.Tasks) (store.Key, error) {
		if from == (store.Key{}) {
			p.Moved, p.Swept = model.Moved{}, 0
		}
		entries, err := j.Store.Actions(ctx, store.ListOfAct(undo.Act), model.Position(from.Sort), actPage)
		for _, entry := range entries {
			p.Likes += entry.Likes
			p.Private += entry.Private
			p.Missed = p.Missed || entry.Outcome == model.Started
			if entry.Previous != nil {
				p.Swept++
			}
		}
		return nextOf(entries, actPage), err
	}
}

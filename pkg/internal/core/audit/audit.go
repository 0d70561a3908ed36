// Package audit keeps the trail of who did what to whom, and why. Entries name people by their keys. Each
// key's id is in one row of its own, so an erasure takes the id out of every entry at a stroke.
package audit

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/model"
)

// The outcomes of an action. A job's entry goes from Started to Done.
const (
	Started = "started"
	Done    = "done"
	Failed  = "failed"
)

// Those who act without a token.
const (
	ByBotRules  = "(bot rules)"
	ByReconcile = "(reconcile)"
)

const (
	wholeTrail   = "all"
	nameAttempts = 5
)

// Trail is one stack's audit trail.
type Trail struct {
	Store *store.Store
	Clock clock.Clock

	// hourly has the position of the last hourly entry that this instance wrote, for each person and kind.
	hourly sync.Map
}

func listOfUser(k model.UserKey) string { return "user#" + string(k) }
func listOfBy(k model.UserKey) string   { return "by#" + string(k) }
func listOfItem(item string) string     { return "item#" + model.Digest(item) }

// RecordJob writes a job's entry, if anyone asked for the job. ids has those of its people that the caller knows.
func (t *Trail) RecordJob(ctx context.Context, job model.Job, outcome string, ids ...string) error {
	return t.recordJob(ctx, job, outcome, 0, ids)
}

// RecordEnd writes the entry of a job that is done, and has moved so many likes.
func (t *Trail) RecordEnd(ctx context.Context, job model.Job, likes int64) error {
	return t.recordJob(ctx, job, Done, likes, nil)
}

func (t *Trail) recordJob(ctx context.Context, job model.Job, outcome string, likes int64, ids []string) error {
	if job.By == "" {
		return nil
	}
	action := model.Action{
		Position: model.At(job.At, job.ID), At: job.At, By: model.KeyOf(job.By), Kind: string(job.Kind),
		Ref: job.Ref, User: job.Owner, Author: job.Author, Reason: job.Reason, Job: job.ID, Outcome: outcome, Until: job.Until,
	}
	if job.Removal != nil {
		// A removal and its undoing share the id that undoes it.
		if action.Job, action.Likes = job.Removal.ID, likes; len(job.Removal.Users) == 1 {
			action.User = job.Removal.Users[0]
		}
	}
	// Only the job's own end is sure to be the last word: a request that seemed to fail may have been queued.
	return t.record(ctx, action, outcome == Done, append(ids, job.By, job.User))
}

// RecordHourly writes one entry for all that someone does of one kind in an hour.
func (t *Trail) RecordHourly(ctx context.Context, by, kind string) error {
	now, id := t.Clock.Now(), model.Digest(by, kind)
	position := model.At(now.Truncate(time.Hour).UnixMicro(), id)
	if last, _ := t.hourly.Load(id); last == position {
		return nil
	}
	err := t.record(ctx, model.Action{Position: position, At: now.Truncate(time.Hour).UnixMicro(), By: model.KeyOf(by), Kind: kind, Outcome: Done}, false, []string{by})
	if err == nil {
		t.hourly.Store(id, position)
	}
	return err
}

func (t *Trail) record(ctx context.Context, action model.Action, overwrite bool, ids []string) error {
	for _, id := range slices.DeleteFunc(ids, func(id string) bool { return id == "" }) {
		if err := t.editName(ctx, model.KeyOf(id), func(name *model.Name) {
			if action.At > name.ErasedAt {
				name.ID, name.UsedAt = id, max(name.UsedAt, action.At)
			}
		}); err != nil {
			return err
		}
	}
	lists := []string{wholeTrail, listOfBy(action.By)}
	if action.User != "" {
		lists = append(lists, listOfUser(action.User))
	}
	if action.Item != "" {
		lists = append(lists, listOfItem(action.Item))
	}
	for _, list := range lists {
		if err := t.Store.PutAction(ctx, list, action, overwrite); err != nil {
			return err
		}
	}
	return nil
}

// Forget takes the id of a user who was erased at a time out of every entry up to then, and out of any that is written late.
func (t *Trail) Forget(ctx context.Context, user model.UserKey, at int64) error {
	return t.editName(ctx, user, func(name *model.Name) {
		if name.ErasedAt = max(name.ErasedAt, at); name.UsedAt <= at {
			name.ID = ""
		}
	})
}

func (t *Trail) editName(ctx context.Context, key model.UserKey, change func(*model.Name)) error {
	for attempt := 1; ; attempt++ {
		names, err := t.Store.Names(ctx, key)
		name := names[key]
		if change(&name); err == nil && name != names[key] {
			err = t.Store.SaveName(ctx, name)
		}
		if !store.Contended(err) || attempt == nameAttempts {
			return err
		}
	}
}

// Package jobs runs blocks, erasures, deletions, claims, locks and removals, and their undoing. A job puts a mark on its
// user or item, and then sweeps the edges in bounded steps, each of which is one message on the bulk queue.
package jobs

import (
	"cmp"
	"context"
	"time"

	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/core/audit"
	"github.com/likes/likes/pkg/internal/core/ledger"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

const (
	pagesPerStep = 8
	stepMargin   = 15 * time.Second
	// lagDelaySeconds is the pause before a sweep looks at a lagging index again.
	lagDelaySeconds = 2
)

// Jobs starts and runs one stack's jobs.
type Jobs struct {
	Ledger *ledger.Ledger
	Store  *store.Store
	Clock  clock.Clock
	Types  []string
	Bulk   queue.Queue
	Audit  *audit.Trail
	// Forget takes an erased user's id out of what is kept beside their rows.
	Forget func(context.Context, model.UserKey) error
	// PageSize is how many rows a sweep reads at once.
	PageSize int
}

// Progress is a job's checkpoint. It names no user, because it outlives an erasure.
type Progress struct {
	Kind       model.JobKind `json:"kind"`
	StartedAt  int64         `json:"started_at"`
	FinishedAt int64         `json:"finished_at,omitempty"`
	Swept      int64         `json:"swept,omitempty"`
	// Type is that of the job's item, and Private counts those of Swept that are of a private type. A moderator learns of neither.
	Type    string `json:"type,omitempty"`
	Private int64  `json:"private,omitempty"`
	Stage   int    `json:"stage,omitempty"`
	Cursor  string `json:"cursor,omitempty"`
	// LaggingSince is when a sweep first ended with rows still unaccounted for.
	LaggingSince int64 `json:"lagging_since,omitempty"`
	RoundBegan   int64 `json:"round_began,omitempty"`
	// Unseen counts the likes that a removal's stage has yet to find in the index. Missed says that a stage of this round ended with some.
	Unseen int64 `json:"unseen,omitempty"`
	Missed bool  `json:"missed,omitempty"`
}

// ForUser orders a job about a user. Only a block carries the user's id.
func ForUser(id string, kind model.JobKind, user, reason string, at time.Time) model.Job {
	job := model.Job{ID: id, Kind: kind, At: at.UnixMicro(), Owner: model.KeyOf(user), Reason: reason}
	if kind == model.JobBlock {
		job.User = user
	}
	return job
}

// ForClaim orders that a visitor's likes become a user's.
func ForClaim(id, visitor, user string, at time.Time) model.Job {
	return model.Job{ID: id, Kind: model.JobClaim, At: at.UnixMicro(), Owner: model.KeyOf(visitor), User: user}
}

// ForItem orders a deletion, a lock or an unlock.
func ForItem(id string, kind model.JobKind, ref model.Ref, at time.Time) model.Job {
	return model.Job{ID: id, Kind: kind, At: at.UnixMicro(), Ref: ref}
}

// ForRemoval orders a removal or, if that is Undone, its undoing.
func ForRemoval(id string, removal model.Removal, at time.Time) model.Job {
	job := ForItem(id, model.JobRemove, removal.Ref, at)
	if job.Removal = &removal; removal.Undone {
		job.Kind = model.JobRestore
	}
	return job
}

func progressOf(job model.Job) Progress {
	return Progress{Kind: job.Kind, StartedAt: job.At, Type: job.Ref.Type}
}

func noteName(id string) string { return "job#" + id }

// Start queues a job. It also enforces it at once, so that a long bulk queue does not
// delay a block; if that fails, the job's first step does it. ids has those of its people that only the audit trail may keep.
func (j *Jobs) Start(ctx context.Context, job model.Job, ids ...string) error {
	err, outcome := j.start(ctx, job), audit.Started
	if err != nil {
		outcome = audit.Failed
	}
	if err := j.Audit.RecordJob(ctx, job, outcome, ids...); err != nil {
		telemetry.Log(ctx).Warn("the audit trail will have the job only once it is done", "job", job.ID, "error", err)
	}
	return err
}

func (j *Jobs) start(ctx context.Context, job model.Job) error {
	err := j.Store.SaveNote(ctx, noteName(job.ID), 0, progressOf(job))
	if err := j.Bulk.Send(ctx, model.Message{Job: &job}); err != nil {
		return err
	}
	if job.Kind == model.JobBlock {
		telemetry.Count(ctx, telemetry.Blocks, 1)
	}
	if err == nil || store.Contended(err) {
		err = j.Ledger.Enforce(ctx, job)
	}
	if err != nil {
		telemetry.Log(ctx).Warn("the job is queued, but not yet in force", "job", job.ID, "error", err)
	}
	return nil
}

// Progress reads a job's checkpoint, if it has one.
func (j *Jobs) Progress(ctx context.Context, id string) (p Progress, found bool, err error) {
	rev, err := j.Store.LoadNote(ctx, noteName(id), &p)
	return p, rev > 0, err
}

// Step does a bounded part of a job, and queues the rest.
func (j *Jobs) Step(ctx context.Context, job model.Job) error {
	p := progressOf(job)
	rev, err := j.Store.LoadNote(ctx, noteName(job.ID), &p)
	if err != nil || p.FinishedAt > 0 {
		return err
	}
	if err := j.Ledger.Enforce(ctx, job); err != nil {
		return err
	}
	result, err := j.work(ctx, job, &p)
	if err != nil {
		// Without a checkpoint, a step of many calls might fail on every delivery while DynamoDB fails a few.
		_ = j.Store.SaveNote(ctx, noteName(job.ID), rev, p)
		return err
	}
	if result == finished {
		p.FinishedAt, p.Cursor = j.Clock.Now().UnixMicro(), ""
	}
	// If a duplicate of this step saved first, the next step goes on from its checkpoint.
	if err := j.Store.SaveNote(ctx, noteName(job.ID), rev, p); store.Contended(err) {
		result = more
	} else if err != nil || result == finished {
		return err
	}
	if result == lagging {
		return j.Bulk.SendAfter(ctx, model.Message{Job: &job}, lagDelaySeconds)
	}
	return j.Bulk.Send(ctx, model.Message{Job: &job})
}

// work sweeps a step's pages, and finishes the job after its last. It moves p past whole pages only.
func (j *Jobs) work(ctx context.Context, job model.Job, p *Progress) (result outcome, err error) {
	for page := 0; result == more && page < pagesPerStep && (page == 0 || !clock.Near(ctx, stepMargin)); page++ {
		next := *p
		if result, err = j.sweep(ctx, job, &next); err != nil {
			return result, err
		}
		*p = next
	}
	if result == finished {
		err = j.finish(ctx, job, p.Swept)
	}
	return result, err
}

func (j *Jobs) finish(ctx context.Context, job model.Job, swept int64) error {
	if job.Kind == model.JobErase {
		if err := cmp.Or(j.Forget(ctx, job.Owner), j.Audit.Forget(ctx, job.Owner, job.At)); err != nil {
			return err
		}
	}
	return j.Audit.RecordEnd(ctx, job, swept)
}

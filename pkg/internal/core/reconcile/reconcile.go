// Package reconcile checks the cache against the store and the counters against the
// edges, and mends what differs. The store wins over the cache, and edges over counters.
package reconcile

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/core/investigate"
	"github.com/likes/likes/pkg/internal/core/jobs"
	"github.com/likes/likes/pkg/internal/core/ledger"
	"github.com/likes/likes/pkg/internal/core/ranking"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

const (
	checkpointNote = "reconcile"
	beginAttempts  = 5
	saveMargin     = 10 * time.Second
)

// Reconciler checks one stack.
type Reconciler struct {
	Ledger   *ledger.Ledger
	Store    *store.Store
	Cache    Cache
	Clock    clock.Clock
	Ranker   *ranking.Ranker
	Rankings Rankings
	Jobs     *jobs.Jobs
	Scout    *investigate.Scout
	Sink     *telemetry.Sink
	// RowsPerRun is the read budget of one run, in rows.
	RowsPerRun int
	ReportOnly bool
}

// The modes of an Event.
const (
	// Sample checks a few cached entries, and goes on with a full pass if one is under way.
	Sample = "sample"
	// Full starts a pass unless one is under way.
	Full = "full"
	// Restart starts a pass in any case.
	Restart = "restart"
)

// Event is what a schedule sends. With no mode it is a Sample.
type Event struct {
	Mode       string `json:"mode"`
	ReportOnly bool   `json:"report_only"`
}

// checkpoint is stored between runs. It names no user, because it outlives an erasure.
type checkpoint struct {
	Pass       *Pass     `json:"pass,omitempty"`
	SampleFrom store.Key `json:"sample"`
	LastRun    int64     `json:"last_run"`
	LastPass   int64     `json:"last_pass"`
	LastRound  int64     `json:"last_round,omitempty"`
	Found      int64     `json:"found"`
	Repaired   int64     `json:"repaired"`
}

// Handle is one scheduled run. Its report covers this run only.
func (r *Reconciler) Handle(ctx context.Context, event Event) (Report, error) {
	ctx, invocation := r.Sink.Begin(ctx)
	run := r.newRun(r.ReportOnly || event.ReportOnly)
	err := run.scheduled(ctx, event)
	report := run.report
	if err == nil {
		telemetry.Count(ctx, telemetry.ReconcileRuns, 1)
		telemetry.Sample(ctx, telemetry.DriftRatio, float64(report.Found)/float64(max(report.Checked.Cached+report.Checked.Shards+report.Checked.Users, 1)))
	} else {
		telemetry.Log(ctx).Error("reconcile failed", "error", err)
	}
	invocation.End(ctx, "reconcile", slog.String("mode", event.Mode), slog.Any("report", report))
	return report, err
}

// begin loads the checkpoint. It saves a new pass before any work, or a sample that ended first would drop it.
func (r *run) begin(ctx context.Context, mode string) (checkpoint, int64, error) {
	if !slices.Contains([]string{"", Sample, Full, Restart}, mode) {
		return checkpoint{}, 0, fmt.Errorf("mode is %q; it takes %s, %s or %s", mode, Sample, Full, Restart)
	}
	for attempt := 1; ; attempt++ {
		var saved checkpoint
		rev, err := r.Store.LoadNote(ctx, checkpointNote, &saved)
		// An unreadable checkpoint is replaced, or no run would ever get further.
		if len(store.BadRows(err)) > 0 || saved.Pass != nil && saved.Pass.Check() != nil {
			saved, err = checkpoint{}, r.pastBadRows(ctx, err)
		}
		if starts := mode == Restart || mode == Full && saved.Pass == nil; err != nil || !starts {
			return saved, rev, err
		}
		saved.Pass = r.NewPass()
		saved.Pass.ReportOnly = r.report.ReportOnly
		if err := r.Store.SaveNote(ctx, checkpointNote, rev, saved); !store.Contended(err) || attempt == beginAttempts {
			return saved, rev + 1, err
		}
	}
}

func (r *run) scheduled(ctx context.Context, event Event) error {
	saved, rev, err := r.begin(ctx, event.Mode)
	if err != nil {
		return err
	}
	work, cancel := clock.Before(ctx, saveMargin)
	defer cancel()
	if err := r.pastBadRows(ctx, r.Ledger.FlushOutbox(work)); err != nil {
		telemetry.Log(ctx).Error("the change feed is still delayed", "error", err)
	}
	// This is no repair, so a stack that only reports does it too.
	if !event.ReportOnly {
		if err := r.Jobs.LiftEnded(work); err != nil {
			telemetry.Log(ctx).Error("the blocks that have run out are not lifted yet", "error", err)
		}
		// It goes before a pass, which may leave no budget for hours. A schedule's runs are not exactly on time.
		if r.Clock.Now().Sub(model.Time(saved.LastRound)) >= investigate.Every-time.Minute {
			r.scout(work, &saved)
		}
	}
	if saved.Pass == nil {
		saved.SampleFrom, err = r.sample(work, saved.SampleFrom)
	} else {
		r.report.ReportOnly = r.report.ReportOnly || saved.Pass.ReportOnly
		// The rankings are no repair, and nothing else completes them, so a stack that only reports keeps them too.
		r.keepsRankings = !event.ReportOnly
		err = r.advance(work, saved.Pass, saveMargin)
		// Without its findings the checkpoint stays, and the same rows are gone over again. A contention is with another run that is doing so.
		if saveErr := r.saveSurvey(ctx, saved.Pass); store.Contended(saveErr) || store.Contended(err) {
			r.report.Done = false
			return nil
		} else if saveErr != nil {
			return saveErr
		}
	}
	if err == nil && !event.ReportOnly {
		err = r.pastCache(r.Rankings.Keep(work))
	}
	now := r.Clock.Now().UnixMicro()
	if err == nil {
		saved.LastRun = now
	}
	if err == nil && !event.ReportOnly && saved.Pass != nil && r.report.Done {
		r.scout(work, &saved)
	}
	if pass := saved.Pass; pass != nil && r.report.Done {
		saved.Pass, saved.LastPass, saved.Found, saved.Repaired = nil, now, pass.Found, pass.Repaired
	}
	// Of two runs at once the first to save stands. The other has only repeated safe work.
	if saveErr := r.Store.SaveNote(ctx, checkpointNote, rev, saved); err == nil && !store.Contended(saveErr) {
		err = saveErr
	}
	return err
}

// scout has the scout make a round, within what is left of the run's budget. A round that fails is no failure of the run.
func (r *run) scout(ctx context.Context, saved *checkpoint) {
	saved.LastRound = r.Clock.Now().UnixMicro()
	rows, err := r.Scout.Round(ctx, r.RowsPerRun-r.rowsRead)
	if r.rowsRead += rows; err != nil {
		telemetry.Log(ctx).Error("the rising items were not all investigated", "error", err)
	}
}

// RunToEnd starts a pass and invokes Handle, as the schedule would, until the pass is done.
func (r *Reconciler) RunToEnd(ctx context.Context, reportOnly bool) (Report, error) {
	var whole Report
	for event := (Event{Restart, reportOnly}); !whole.Done; event.Mode = Full {
		report, err := r.Handle(ctx, event)
		if whole.add(report); err != nil {
			return whole, err
		}
	}
	return whole, nil
}

// Verify advances a pass without writing anything, until margin before ctx ends.
func (r *Reconciler) Verify(ctx context.Context, pass *Pass, margin time.Duration) (Report, error) {
	run := r.newRun(true)
	err := run.advance(ctx, pass, margin)
	return run.report, err
}

// Status says when reconcile last ran, and what its last full pass found.
type Status struct {
	LastRun, LastPass time.Time
	InProgress        bool
	Found, Repaired   int64
}

// Status reads the checkpoint.
func (r *Reconciler) Status(ctx context.Context) (Status, error) {
	var saved checkpoint
	_, err := r.Store.LoadNote(ctx, checkpointNote, &saved)
	return Status{model.Time(saved.LastRun), model.Time(saved.LastPass), saved.Pass != nil, saved.Found, saved.Repaired}, err
}

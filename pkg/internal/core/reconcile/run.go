package reconcile

import (
	"context"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/core/ranking"
	"github.com/likes/likes/pkg/internal/telemetry"
)

// run is one invocation's budget and findings.
type run struct {
	*Reconciler
	rowsRead int
	report   Report
	// survey is set once a run that keepsRankings is on a pass.
	keepsRankings bool
	survey        *ranking.Survey
	// seen has the rows that this run has already reported, or looked for.
	seen map[any]bool
}

func (r *Reconciler) newRun(reportOnly bool) *run {
	return &run{Reconciler: r, report: Report{ReportOnly: reportOnly, Differences: []Difference{}}, seen: map[any]bool{}}
}

// firstSight is true once in a run for each row.
func (r *run) firstSight(row any) bool {
	first := !r.seen[row]
	r.seen[row] = true
	return first
}

// found reports a difference, which has been repaired unless the run only reports.
func (r *run) found(d Difference) {
	r.report.Found++
	if d.Repaired = !r.report.ReportOnly; d.Repaired {
		r.report.Repaired++
	}
	r.report.name(d)
}

// pastBadRows reports the unreadable rows that err names, which only a person can mend, and returns any other error.
func (r *run) pastBadRows(ctx context.Context, err error) error {
	rows := store.BadRows(err)
	if len(rows) == 0 {
		return err
	}
	for _, row := range rows {
		if r.firstSight(row.Key) {
			telemetry.Count(ctx, telemetry.UnreadableRows, 1)
			telemetry.Log(ctx).Error("a row cannot be read", "error", row)
			r.report.Found++
			r.report.name(Difference{Where: "store", Detail: row.Error()})
		}
	}
	return nil
}

// pageSize keeps a read within the budget, but reads at least one row so that a pass ends under any budget.
func (r *run) pageSize(most int) int { return max(min(most, r.RowsPerRun-r.rowsRead), 1) }

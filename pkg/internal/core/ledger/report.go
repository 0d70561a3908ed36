package ledger

import (
	"slices"

	"github.com/likes/likes/pkg/internal/model"
)

// event is a change in what an item counts.
type event struct {
	revision
	cause model.Cause
	at    int64
}

// report notes a change in what the item counts, for the rankings and the change feed.
func (d *draft) report(r revision) {
	before, after := r.before, r.after
	if slices.Equal(before.Counted(), after.Counted()) {
		return
	}
	e := event{revision: r, cause: d.causeOf(before, after), at: d.now}
	byRequest := e.cause == model.CauseLive || e.cause == model.CauseImport
	if byRequest {
		e.at = max(after.Holding.Version(), after.Given.Holding.Version())
	}
	d.events = append(d.events, e)

	kind := d.types[after.Type]
	gain := model.Gain{Ref: after.Ref, At: e.at, Score: kind.ScoreOf(after.Counted()) - kind.ScoreOf(before.Counted())}
	switch {
	case len(before.Counted()) == 0:
		gain.At = began(after)
	case !byRequest:
		// A like that a job takes away leaves the ranking as if it had never been.
		gain.At = began(before)
	}
	if gain.Score != 0 {
		d.gains = append(d.gains, gain)
	}
}

func (d *draft) causeOf(before, after model.Edge) model.Cause {
	// An edge that no change has reached differs only by what a job has done to it.
	unreached := after.Holding.Beyond(before.Holding).IsZero()
	switch {
	case unreached && !before.Past(d.rows.Users[before.Owner].ErasedAt).Equal(before):
		return model.CauseErase
	case unreached && !before.Past(d.deletedAt(before)).Equal(before):
		return model.CauseDelete
	case after.Hidden:
		return model.CauseBlock
	case unreached && before.Hidden:
		return model.CauseUnblock
	}
	return after.Cause
}

// began keeps a like that was imported without a time out of the ranking.
func began(e model.Edge) int64 { return min(e.LikedAt, e.Holding.Version()) }

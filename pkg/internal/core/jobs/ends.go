package jobs

import (
	"context"
	"fmt"

	"github.com/likes/likes/pkg/internal/core/audit"
	"github.com/likes/likes/pkg/internal/model"
)

// endsPage is how many ended blocks are read at once.
const endsPage = 100

// LiftEnded unblocks the users whose block has run out, so that their earlier likes count again.
func (j *Jobs) LiftEnded(ctx context.Context) error {
	for last := (model.BlockEnd{}); ; {
		ends, err := j.Store.EndedBlocks(ctx, j.Clock.Now().UnixMicro(), endsPage)
		// An unblock that is enforced leaves the list. If none was, the queued jobs will do it.
		if err != nil || len(ends) == 0 || ends[0] == last {
			return err
		}
		for _, end := range ends {
			job := model.Job{Kind: model.JobUnblock, At: end.Until, Owner: end.User, Until: end.Until, By: audit.ByReconcile, Reason: "the block has run out"}
			// A run that repeats this starts the same job.
			job.ID = model.Digest(string(end.User), fmt.Sprint(end.Until))
			if err := j.Start(ctx, job); err != nil {
				return err
			}
		}
		last = ends[0]
	}
}

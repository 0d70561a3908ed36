package jobs

import (
	"context"
	"maps"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// dryRunLikes is how many of an item's newest likes a dry run looks at.
const dryRunLikes = 5000

// DryRun counts the likes that a removal would take out of the count. more says that there are older ones than it looked at.
func (j *Jobs) DryRun(ctx context.Context, removal model.Removal) (matched int, more bool, err error) {
	likes, more, err := j.candidatesFor(ctx, removal)
	for _, e := range likes {
		if !e.Uncounted && removal.Matches(e) {
			matched++
		}
	}
	return matched, more, err
}

func (j *Jobs) candidatesFor(ctx context.Context, removal model.Removal) (likes []model.Edge, more bool, err error) {
	if keys := edgesOfUsers(removal); len(keys) > 0 {
		rows, err := j.Store.Read(ctx, store.Keys{Edges: keys})
		return slices.Collect(maps.Values(rows.Edges)), false, err
	}
	return j.Store.ArrivedIn(ctx, removal.Ref, removal.Period(), dryRunLikes, j.PageSize)
}

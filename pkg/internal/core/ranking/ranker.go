package ranking

import (
	"context"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/model"
	"golang.org/x/sync/errgroup"
)

// Ranker works out standings from the store.
type Ranker struct {
	Store *store.Store
	Clock clock.Clock
	Types config.Types
	// ScanRows is the most rows that one rebuild looks through, and the most changed items that it reads.
	ScanRows int
}

// Standings reads items side by side. A row that cannot be read, which reconcile reports, counts as none.
func (s *Ranker) Standings(ctx context.Context, r model.Ranking, ids []string) ([]model.Standing, error) {
	chunks := slices.Collect(slices.Chunk(slices.Compact(slices.Sorted(slices.Values(ids))), 100))
	standings, now := make([][]model.Standing, len(chunks)), s.Clock.Now().UnixMicro()
	var group errgroup.Group
	group.SetLimit(s.Store.Parallel)
	for n, chunk := range chunks {
		group.Go(func() error {
			refs := make([]model.Ref, len(chunk))
			for i, id := range chunk {
				refs[i] = model.Ref{Type: r.Type, Item: id}
			}
			items, err := s.Store.Items(ctx, refs...)
			for _, item := range items {
				standings[n] = append(standings[n], StandingOf(item, r, s.Types[r.Type], now))
			}
			return store.UnlessBadRows(err)
		})
	}
	err := group.Wait()
	return slices.Concat(standings...), err
}

// Changed is an item that a commit has written, with the parents that it had before and after.
type Changed struct {
	Head    model.Shard
	Parents []string
}

// ChangedIn lists the items of a commit.
func ChangedIn(s model.Settlement) (changed []Changed) {
	for _, head := range s.Heads {
		parents := slices.Compact([]string{head.Parent(), s.FormerParents[head.Ref]})
		changed = append(changed, Changed{head, slices.DeleteFunc(parents, func(parent string) bool { return parent == "" })})
	}
	return changed
}

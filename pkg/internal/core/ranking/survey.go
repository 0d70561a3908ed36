package ranking

import (
	"cmp"
	"context"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

const (
	// One in sampledItems has the size of its parent looked up. A parent of 10,000 is missed once in 10^17 passes.
	sampledItems = 250
	// maxLargeParents bounds a pass's checkpoint, and maxSurveyed the standings in memory.
	maxLargeParents = 2000
	maxSurveyed     = 200_000
)

// Progress is what a pass keeps of its work on the rankings from one run to the next.
type Progress struct {
	// LargeParents has the digests of the parents that have more items than a rebuild looks through.
	LargeParents []string `json:"large_parents,omitempty"`
}

// Survey is one run's share of a pass's work on the rankings. A rebuild looks through only so many rows. The pass
// sees every item, so it saves the best of each ranking that may be larger than that as a shortlist, for rebuilds to start from.
type Survey struct {
	*Ranker
	began    int64
	progress *Progress
	found    map[model.Ranking][]model.Standing
	held     int
	authors  *authorSums
}

// Survey starts a run's share of the pass that began at a time.
func (s *Ranker) Survey(began int64, progress *Progress) *Survey {
	return &Survey{Ranker: s, began: began, progress: progress, found: map[model.Ranking][]model.Standing{}}
}

// FindLargeParents must be shown every head before Add is.
func (s *Survey) FindLargeParents(ctx context.Context, heads []model.Shard) error {
	every := uint32(min(sampledItems, s.ScanRows/40+1))
	for _, head := range heads {
		if head.Parent() == "" || crc32.ChecksumIEEE([]byte(head.Item))%every != 0 || s.isLarge(head) || len(s.progress.LargeParents) == maxLargeParents {
			continue
		}
		_, whole, err := s.children(ctx, model.Ranking{Type: head.Type, Parent: head.Parent()})
		if err != nil {
			return err
		}
		if !whole {
			s.progress.LargeParents = append(s.progress.LargeParents, model.Digest(head.Type, head.Parent()))
		}
	}
	return nil
}

func (s *Survey) isLarge(head model.Shard) bool {
	return head.Parent() != "" && slices.Contains(s.progress.LargeParents, model.Digest(head.Type, head.Parent()))
}

// Add offers items to the shortlists.
func (s *Survey) Add(ctx context.Context, heads []model.Shard) error {
	items, err := s.Store.Complete(ctx, heads)
	now := s.Clock.Now().UnixMicro()
	for _, item := range items {
		kind, offered := s.Types[item[0].Type]
		if !offered {
			continue
		}
		rankings := Of(kind, "")
		if s.isLarge(item[0]) {
			rankings = append(rankings, Of(kind, item[0].Parent())...)
		}
		for _, r := range rankings {
			standing := StandingOf(item, r, kind, now)
			if window, windowed := r.Window(); windowed {
				// No item that the shortlist drops can then pass its cut without a new like.
				standing.Rank = float64(item.Peak(window.Start(now)))
			}
			if !standing.Out {
				s.found[r] = append(s.found[r], standing)
				s.held++
			}
		}
	}
	if err = store.UnlessBadRows(err); err == nil && s.held > maxSurveyed {
		return s.saveShortlists(ctx)
	}
	return err
}

// Save stores what the run has found. The pass's checkpoint must not be saved without it.
func (s *Survey) Save(ctx context.Context) error {
	return cmp.Or(s.saveShortlists(ctx), s.saveAuthorSums(ctx))
}

func (s *Survey) saveShortlists(ctx context.Context) error {
	for _, r := range slices.SortedFunc(maps.Keys(s.found), func(a, b model.Ranking) int { return cmp.Compare(a.Digest(), b.Digest()) }) {
		sh, err := openShelf(ctx, s.Store, shortlistName(r))
		var earlier list
		if err == nil && sh.MadeAt == s.began {
			earlier, err = sh.readAll(ctx)
		}
		if err != nil {
			return err
		}
		sh.MadeAt = s.began
		if err := sh.save(ctx, earlier.with(s.found[r], Best+reserve)); err != nil {
			return err
		}
		delete(s.found, r)
	}
	s.held = 0
	return nil
}

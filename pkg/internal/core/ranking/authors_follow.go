package ranking

import (
	"context"
	"slices"

	"github.com/likes/likes/pkg/internal/model"
)

// mostAddedAnew is the most items that an author may have, to be added up anew between two passes.
const mostAddedAnew = 1000

// Announce does nothing, as the ranking of authors holds only what is stored.
func (s *Ranker) Announce(context.Context, model.Settlement) {}

// Settle adds up anew the author of each liked item whose audience has been stated. Other changes wait for the next pass.
func (s *Ranker) Settle(ctx context.Context, settlement model.Settlement) error {
	var authored []model.Shard
	for _, head := range settlement.Heads {
		mayHaveLikes := head.Width() > 1 || model.Item{head}.Count().People > 0
		sameAuthor := func(other model.Shard) bool { return other.Type == head.Type && other.Author() == head.Author() }
		if slices.Contains(settlement.Guarded, head.Ref) && head.Author() != "" && mayHaveLikes && !slices.ContainsFunc(authored, sameAuthor) {
			authored = append(authored, head)
		}
	}
	for _, head := range authored {
		if err := s.follow(ctx, head); err != nil {
			return err
		}
	}
	return nil
}

// follow leaves the ranking alone unless it has the head's author, or has room for one whose item is public.
func (s *Ranker) follow(ctx context.Context, head model.Shard) error {
	return s.mendShelf(ctx, authorsName(head.Type), func(sh *shelf, saved []model.Standing) ([]model.Standing, error) {
		isRanked := slices.Contains(IDs(saved, false), head.Author())
		mayEnter := sh.MadeAt != 0 && len(saved) < Best && head.Audience().IsEveryone()
		if !isRanked && !mayEnter {
			return saved, nil
		}
		sum, err := s.authorOf(ctx, head)
		return list{standings: saved}.with(sum, Best).standings, err
	})
}

// authorOf returns the standing of a head's author, or none if they have too many items.
func (s *Ranker) authorOf(ctx context.Context, head model.Shard) ([]model.Standing, error) {
	indexed, err := s.Store.Authored(ctx, model.ListKey{Owner: model.KeyOf(head.Author()), Type: head.Type}, "", mostAddedAnew+1)
	if err != nil || len(indexed) > mostAddedAnew {
		return nil, err
	}
	// The index may not show this change yet, nor another just before it.
	refs := []model.Ref{head.Ref}
	for _, other := range indexed {
		if other.Ref != head.Ref {
			refs = append(refs, other.Ref)
		}
	}
	items, err := s.Store.Items(ctx, refs...)
	sum := model.Standing{Place: model.Place{ID: head.Author()}, Out: true}
	for _, item := range items {
		if count := item.Count(); item[0].Author() == head.Author() && item[0].Audience().IsEveryone() {
			sum.Score += s.Types[head.Type].Score(count.Reactions)
			sum.Count += count.People
			sum.Out = false
		}
	}
	sum.Rank = float64(sum.Score)
	return []model.Standing{sum}, err
}

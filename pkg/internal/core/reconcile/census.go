package reconcile

import (
	"context"
	"maps"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/model"
)

const censusBytes = 8192

// census adds up each type's history from the likes that a pass scans in any case.
type census struct {
	ByType map[string]*model.History `json:"by_type"`
	// MayBePrivate has a bit set for each item that is not public, which several items may share. A like
	// does not say who may see its item, and only the items that have their bit set need to be read.
	MayBePrivate []byte `json:"may_be_private"`
}

func newCensus(types config.Types, began int64) *census {
	c := &census{ByType: map[string]*model.History{}, MayBePrivate: make([]byte, censusBytes)}
	for kind := range types {
		c.ByType[kind] = &model.History{AsOf: began}
	}
	return c
}

func bitOf(ref model.Ref) (index uint32, mask byte) {
	sum := hash(ref.Type + "#" + ref.Item)
	return sum / 8 % censusBytes, 1 << (sum % 8)
}

// noteAudiences must be shown every head before addLikes is shown any like.
func (c *census) noteAudiences(heads []model.Shard) {
	for _, head := range heads {
		if c != nil && !head.Audience().IsEveryone() {
			index, mask := bitOf(head.Ref)
			c.MayBePrivate[index] |= mask
		}
	}
}

// addLikes adds all of the edges or, if it fails, none.
func (r *run) addLikes(ctx context.Context, c *census, edges []model.Edge) error {
	if c == nil {
		return nil
	}
	var recent []model.Edge
	var keys store.Keys
	for _, e := range edges {
		if history := c.ByType[e.Type]; history == nil || !history.Covers(e.Began()) {
			continue
		}
		recent = append(recent, e)
		if index, mask := bitOf(e.Ref); c.MayBePrivate[index]&mask != 0 {
			keys.Shards = append(keys.Shards, e.Head())
		}
	}
	rows, err := r.Store.Lagging().Read(ctx, keys)
	if err := r.pastBadRows(ctx, err); err != nil {
		return err
	}
	r.rowsRead += len(rows.Shards)
	for _, e := range recent {
		score := r.Ranker.Types[e.Type].ScoreOf(e.Counted())
		c.ByType[e.Type].Add(rows.Shards[e.Head()].Audience(), e.Began(), score)
	}
	return nil
}

func (r *run) saveHistories(ctx context.Context, c *census) error {
	if c == nil {
		return nil
	}
	for _, kind := range slices.Sorted(maps.Keys(c.ByType)) {
		if err := r.Store.PutNote(ctx, store.HistoryOf(kind), c.ByType[kind]); err != nil {
			return err
		}
	}
	return nil
}

package transfer

import (
	"context"
	"slices"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// likesPage is small because each like is read again by its key, a hundred to a call.
const likesPage = 500

// ExportItem is Export for one item. It has no tombstones, since no index finds them by their item.
func (t *Transfer) ExportItem(ctx context.Context, ref model.Ref, at Place) ([]client.Row, *Place, error) {
	items, err := t.Store.Items(ctx, ref)
	if err != nil {
		return nil, nil, err
	}
	stages := []stage{func(ctx context.Context, _ store.Key) ([]client.Row, store.Key, error) {
		ids := items[0][0].Removals
		stored, err := t.Store.Read(ctx, store.Keys{Removals: ids})
		return append(itemRows(items[0]), rowsOf(ids, func(id string) client.Row { return removalRow(stored.Removals[id]) })...), store.Key{}, err
	}}
	for _, shard := range items[0] {
		stages = append(stages, t.likesIn(shard.ShardKey, false), t.likesIn(shard.ShardKey, true))
	}
	return t.page(ctx, stages, &at)
}

func (t *Transfer) likesIn(shard model.ShardKey, hidden bool) stage {
	return func(ctx context.Context, from store.Key) (_ []client.Row, next store.Key, _ error) {
		listed, err := t.Store.ShardLikes(ctx, shard, hidden, model.Position(from.Sort), likesPage)
		if err != nil {
			return nil, next, err
		}
		// The index lacks the versions.
		var keys store.Keys
		for _, e := range listed {
			keys.Edges = append(keys.Edges, e.Key())
		}
		stored, err := t.Store.Read(ctx, keys)
		edges := make([]model.Edge, len(listed))
		for i, key := range keys.Edges {
			edges[i] = stored.Edges[key]
		}
		if edges = fitting(edges); len(edges) < len(listed) || len(edges) == likesPage {
			next.Sort = string(store.LikerPosition(listed[len(edges)-1]))
		}
		return t.edgeRows(slices.DeleteFunc(edges, func(e model.Edge) bool { return !e.Liked() })), next, err
	}
}

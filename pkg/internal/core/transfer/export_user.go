package transfer

import (
	"context"
	"slices"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// ExportUser is Export for one user's data.
func (t *Transfer) ExportUser(ctx context.Context, user string, at Place) ([]client.Row, *Place, error) {
	owner := model.KeyOf(user)
	stages := []stage{t.statusOf(owner)}
	for _, kind := range t.Accepts.Types {
		stages = append(stages, t.itemsBy(model.ListKey{Owner: owner, Type: kind}, &at.Authored))
	}
	return t.page(ctx, append(stages, t.edgesOf(owner), t.retiredItemsBy(user, &at.Authored)), &at)
}

func (t *Transfer) statusOf(owner model.UserKey) stage {
	return func(ctx context.Context, _ store.Key) ([]client.Row, store.Key, error) {
		user, err := t.Store.User(ctx, owner)
		if err != nil || !user.Blocked {
			return unblockRows(user), store.Key{}, err
		}
		blocks, err := t.Store.Block(ctx, user)
		return rowsOf(blocks, blockRow), store.Key{}, err
	}
}

func (t *Transfer) itemsBy(author model.ListKey, found *int64) stage {
	return func(ctx context.Context, from store.Key) (_ []client.Row, next store.Key, _ error) {
		heads, err := t.Store.Authored(ctx, author, model.Position(from.Sort), exportPage)
		if *found += int64(len(heads)); len(heads) == exportPage {
			next.Sort = string(store.AuthoredPosition(heads[len(heads)-1]))
		}
		return rowsOf(heads, authorRow), next, err
	}
}

func (t *Transfer) edgesOf(owner model.UserKey) stage {
	return func(ctx context.Context, from store.Key) ([]client.Row, store.Key, error) {
		edges, next, err := t.Store.Edges(ctx, owner, from.Sort, exportPage)
		if fit := fitting(edges); len(fit) < len(edges) {
			edges, next = fit, store.KeyOfEdge(fit[len(fit)-1]).Sort
		}
		return t.edgeRows(edges), store.Key{Sort: next}, err
	}
}

// retiredItemsBy scans, because nothing lists the types that a stack once had. It does so only while some of the author's items are not found.
func (t *Transfer) retiredItemsBy(author string, found *int64) stage {
	return func(ctx context.Context, from store.Key) (rows []client.Row, _ store.Key, _ error) {
		user, err := t.Store.User(ctx, model.KeyOf(author))
		if err != nil || *found >= user.Authored {
			return nil, store.Key{}, err
		}
		counters, next, err := t.Store.ScanCounters(ctx, from, exportPage)
		for _, c := range counters {
			if c.Shard != nil && c.Shard.Author == author && !slices.Contains(t.Accepts.Types, c.Shard.Type) {
				rows = append(rows, authorRow(*c.Shard))
			}
		}
		*found += int64(len(rows))
		return rows, next, err
	}
}

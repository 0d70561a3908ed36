package transfer

import (
	"context"
	"slices"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/core/walk"
	"github.com/likes/likes/pkg/internal/model"
)

// ExportUser is Export for one user's data.
func (t *Transfer) ExportUser(ctx context.Context, user string, at Place) ([]client.Row, *Place, error) {
	owner := model.KeyOf(user)
	stages := []stage{t.blockOf(owner)}
	for _, kind := range t.Accepts.Types {
		stages = append(stages, counting(t.walking(walk.ItemsBy(t.Store, model.ListKey{Owner: owner, Type: kind}), exportPage), &at.Authored))
	}
	stages = append(stages, t.walking(walk.EdgesOf(t.Store, owner), exportPage))
	stages = append(stages, counting(t.retiredItemsBy(owner, &at.Authored), &at.Authored), t.blocksBy(user))
	for _, field := range model.PersonalFields {
		stages = append(stages, t.walking(walk.FactsOf(t.Store, field, owner), exportPage))
	}
	return t.page(ctx, stages, &at)
}

func (t *Transfer) blockOf(owner model.UserKey) stage {
	return func(ctx context.Context, _ store.Key) ([]client.Row, store.Key, error) {
		user, err := t.Store.User(ctx, owner)
		switch block := user.Block(); {
		case err != nil || block.At == 0:
			return nil, store.Key{}, err
		case !block.On:
			return []client.Row{rowOf(block)}, store.Key{}, nil
		}
		blocks, err := t.Store.Block(ctx, user)
		return blockRows(blocks), store.Key{}, err
	}
}

func counting(read stage, found *int64) stage {
	return func(ctx context.Context, from store.Key) ([]client.Row, store.Key, error) {
		rows, next, err := read(ctx, from)
		*found += int64(len(rows))
		return rows, next, err
	}
}

// retiredItemsBy scans only while some of the author's items are not found.
func (t *Transfer) retiredItemsBy(author model.UserKey, found *int64) stage {
	return func(ctx context.Context, from store.Key) ([]client.Row, store.Key, error) {
		user, err := t.Store.User(ctx, author)
		if err != nil || *found >= user.Authored {
			return nil, store.Key{}, err
		}
		rows, next, err := t.walking(walk.AllItemsBy(t.Store, author), exportPage)(ctx, from)
		return slices.DeleteFunc(rows, func(row client.Row) bool { return slices.Contains(t.Accepts.Types, row.Type) }), next, err
	}
}

// blocksBy gives the blocks that an author has made, with the ids that are known.
func (t *Transfer) blocksBy(author string) stage {
	return func(ctx context.Context, from store.Key) (rows []client.Row, _ store.Key, _ error) {
		blocks, next, err := t.Store.AuthorBlocks(ctx, store.AuthorBlockList{Author: model.KeyOf(author)}, model.Position(from.Sort), likesPage)
		for _, block := range blocks {
			row := rowOf(block.Fact)
			row.Author, row.AuthorKey = author, ""
			if block.UserID != "" {
				row.User, row.Key = block.UserID, ""
			}
			rows = append(rows, row)
		}
		return rows, store.Key{Sort: string(next)}, err
	}
}

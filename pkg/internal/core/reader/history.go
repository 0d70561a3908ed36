package reader

import (
	"context"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/core/limits"
	"github.com/likes/likes/pkg/internal/model"
)

// ItemHistory is read from the item's counters. To a viewer who may not see the item, it is that of an id which nobody has liked.
func (r *Reader) ItemHistory(ctx context.Context, v Viewer, ref model.Ref) (history model.History, err error) {
	if _, err := limits.ChargeFor(ctx, r.Plain.Limit, ref); err != nil {
		return history, err
	}
	items, err := r.Plain.Store.Items(ctx, ref)
	if err != nil {
		return history, err
	}
	seen, err := r.Sees(ctx, v, []model.Audience{items[0][0].Audience()})
	history.AsOf = r.Clock.Now().UnixMicro()
	if err == nil && seen[0] {
		history.AddItem(items[0], model.Audience{})
	}
	return history, err
}

// AuthorHistory is added up with the author's total, and is as fresh as that.
func (r *Reader) AuthorHistory(ctx context.Context, author model.ListKey) (model.History, error) {
	if _, err := limits.ChargeFor(ctx, r.Plain.Limit, author.Owner); err != nil {
		return model.History{}, err
	}
	all, err := r.Plain.addUp(ctx, author)
	if err == nil && all.History.AsOf == 0 {
		err = ErrStillAdding
	}
	return all.History, err
}

// TypeHistory is as the last pass found it. It has no AsOf before the first.
func (r *Reader) TypeHistory(ctx context.Context, kind string) (history model.History, err error) {
	_, err = r.Plain.Store.LoadNote(ctx, store.HistoryOf(kind), &history)
	return history, err
}

package reconcile

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/model"
)

func (r *run) checkList(ctx context.Context, redis *cache.Session, cached *cache.List) error {
	key, summary, usable := cached.Key, cached.Summary(), cached.Usable(r.Clock.Now())
	settlement, overdue, err := r.lateSettles(ctx, cached.Entries(), func(item string) model.EdgeKey {
		return model.EdgeKey{Ref: model.Ref{Type: key.Type, Item: item}, Owner: key.Owner}
	})
	if err != nil || !summary.Complete && len(settlement.Edges) == 0 {
		return err
	}
	listed := listedLikes(cached)
	likes, err := r.Store.Likes(ctx, key, "", len(listed)+1)
	if err != nil {
		return err
	}
	// The row is read last: if the cache is at its revision, nothing has changed since the cache was read.
	user, err := r.Store.User(ctx, key.Owner)
	if err != nil {
		return err
	}
	r.rowsRead += len(likes) + 1
	stored := user.Lists[key.Type]

	behind, drift := len(settlement.Edges) > 0, false
	// A list past its age that has missed something will be read again anyway.
	if usable || summary.Complete && summary.Rev >= stored.Rev {
		r.report.Checked.Cached++
		differs := summary.Rev > stored.Rev || summary.Total != stored.Total || !cached.Intact() || !sameLikes(listed, likes, summary.Floor)
		lags := overdue || usable && summary.Blocked != user.Blocked
		behind = behind || differs || lags
		drift = differs && summary.Rev >= stored.Rev || (differs || lags) && !r.changedWithin(user.UpdatedAt, settleGrace)
	}
	if drift {
		id, err := r.idOf(ctx, key.Owner)
		if err != nil {
			return err
		}
		r.found(Difference{Where: "cache", Type: key.Type, User: id, Detail: fmt.Sprintf(
			"the cached list differs from the stored one (totals %d and %d)", summary.Total, stored.Total)})
	}
	if r.report.ReportOnly || !behind {
		return nil
	}
	settlement.Lists = []model.SettledList{{User: user, Type: key.Type, From: stored.Rev}}
	settlement.After = append(settlement.After, user.Commit)
	if err := redis.Settle(ctx, settlement); err != nil || !drift {
		return err
	}
	return redis.ExpireList(ctx, cached)
}

// listedLikes is what a list says is stored above its floor.
func listedLikes(list *cache.List) map[model.Position][]string {
	listed := map[model.Position][]string{}
	for item, e := range list.Entries() {
		if e.LikedAt > list.Summary().Floor {
			listed[model.At(e.LikedAt, item)] = e.Stored.Held()
		}
	}
	return listed
}

func sameLikes(listed map[model.Position][]string, likes []model.Edge, floor int64) bool {
	stored := map[model.Position][]string{}
	for _, e := range likes {
		if e.LikedAt > floor {
			stored[model.At(e.LikedAt, e.Item)] = e.Holding.Held()
		}
	}
	return maps.EqualFunc(listed, stored, slices.Equal)
}

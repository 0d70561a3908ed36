package cached

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/core/reconcile"
	"github.com/likes/likes/pkg/internal/model"
)

func (c *check) list(ctx context.Context, cached *cache.List) error {
	key, summary, usable := cached.Key, cached.Summary(), cached.Usable(c.Clock.Now())
	late, err := c.lateForList(ctx, cached)
	if err != nil || !summary.Complete && len(late.Edges) == 0 {
		return err
	}
	listed := listedLikes(cached)
	likes, err := c.Store.Likes(ctx, key, "", len(listed)+1)
	if err != nil {
		return err
	}
	// The row is read last: if the cache is at its revision, nothing has changed since the cache was read.
	user, err := c.Store.User(ctx, key.Owner)
	if err != nil {
		return err
	}
	c.RowsRead += len(likes) + 1 + late.rowsRead
	stored := user.Lists[key.Type]

	behind, drift := len(late.Edges) > 0, false
	// A list past its age that has missed something will be read again anyway.
	if usable || summary.Complete && summary.Rev >= stored.Rev {
		c.Checked++
		differs := summary.Rev > stored.Rev || summary.Total != stored.Total || !cached.Intact() || !sameLikes(listed, likes, summary.Floor)
		lags := late.overdue || usable && !summary.SameAs(cache.StatusOf(user))
		behind = behind || differs || lags
		drift = differs && summary.Rev >= stored.Rev || (differs || lags) && !c.within(user.UpdatedAt, settleGrace)
	}
	if drift {
		id, err := c.Store.NameOf(ctx, key.Owner)
		if err != nil {
			return err
		}
		c.Differences = append(c.Differences, reconcile.Difference{Where: "cache", Type: key.Type, User: id, Detail: fmt.Sprintf(
			"the cached list differs from the stored one (totals %d and %d)", summary.Total, stored.Total)})
	}
	if !c.mend || !behind {
		return nil
	}
	late.Lists = []model.SettledList{{User: user, Type: key.Type, From: stored.Rev}}
	late.After = append(late.After, user.Commit)
	if err := c.redis.Settle(ctx, late.Settlement); err != nil || !drift {
		return err
	}
	return c.redis.ExpireList(ctx, cached)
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

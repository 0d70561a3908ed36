package bench

import (
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/model"
)

// siblings is how many items have the parent that is read.
const siblings = 1000

// rankings sets a type with many items beside one with a tenth as many.
func (b *bench) rankings() error {
	sizes := map[string]int{"light": b.Heavy, "heavy": 10 * b.Heavy}
	r, err := b.newRig(withoutMisses, func(c *config.Config) error { return c.ParseFile([]byte("types: {light: , heavy: }")) })
	if err != nil {
		return err
	}
	defer r.close()
	for kind, n := range sizes {
		if err := b.seedItems(r, kind, n); err != nil {
			return err
		}
	}
	b.printf("\nA warm page of a ranking among %d items, against %d", sizes["heavy"], sizes["light"])
	for _, ranking := range []struct{ name, parent string }{{"of all time", ""}, {"under a parent", "parent"}} {
		page := func(kind string, _ int) (any, error) {
			page, err := r.client.Ranking(b.ctx, kind, ranking.parent, client.Page{})
			if best := itemName(sizes[kind] - 1); err == nil && (len(page.Items) == 0 || page.Items[0].Item != best) {
				err = fmt.Errorf("the ranking %s does not begin with %s: %v", ranking.name, best, page.Items)
			}
			return page, err
		}
		if err := b.scales(r, ranking.name, func(int) error { return nil }, page); err != nil {
			return err
		}
	}
	return nil
}

// seedItems writes counters with no edges, in which item i has i+1 likes, and ranks them as a commit would. The best have a parent.
func (b *bench) seedItems(r *rig, kind string, n int) error {
	defer r.writeInBatches()()
	group, ctx := errgroup.WithContext(b.ctx)
	group.SetLimit(2)
	for first := 0; first < n && ctx.Err() == nil; first += store.MaxWrites {
		var tx store.Transaction
		for i := first; i < min(first+store.MaxWrites, n); i++ {
			head := model.Shard{ShardKey: model.Ref{Type: kind, Item: itemName(i)}.Head(), Rev: 1, UpdatedAt: time.Now().UnixMicro()}
			if head.Reactions = (model.Sums{"like": int64(i + 1)}); i >= n-siblings {
				head.Parent, head.ParentAt = "parent", head.UpdatedAt
			}
			tx.Shards = append(tx.Shards, store.Write[model.Shard]{Row: head})
		}
		group.Go(func() error { return r.service.Store.Commit(ctx, tx) })
		b.Progress("making items", first, n)
	}
	return group.Wait()
}

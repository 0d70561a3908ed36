package jobs

import (
	"cmp"
	"context"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// dryRunLikes is how many of an item's newest likes a dry run looks at.
const dryRunLikes = 5000

// DryRun counts the likes that a removal would take out of the count. more says that there are older ones than it looked at.
func (j *Jobs) DryRun(ctx context.Context, removal model.Removal) (matched int, more bool, err error) {
	keys := edgesOfUsers(removal)
	if len(keys) == 0 {
		if keys, err = j.newestLikes(ctx, removal.Ref, dryRunLikes+1); err != nil {
			return 0, false, err
		}
	}
	rows, err := j.Store.Read(ctx, store.Keys{Edges: keys[:min(len(keys), dryRunLikes)]})
	for _, e := range rows.Edges {
		if !e.Hidden && removal.Matches(e) {
			matched++
		}
	}
	return matched, len(keys) > dryRunLikes, err
}

// strand is the likes of one shard by users, or those by visitors, which the index keeps apart.
type strand struct {
	shard    model.ShardKey
	visitors bool
	before   model.Position
	unread   []model.Edge
	ended    bool
}

// newestLikes merges the strands of an item's counted likes, and reads of each only as much as that takes.
func (j *Jobs) newestLikes(ctx context.Context, ref model.Ref, limit int) (keys []model.EdgeKey, err error) {
	head, err := j.Store.Shard(ctx, ref.Head())
	var strands []*strand
	for _, shard := range store.ShardKeys(head) {
		strands = append(strands, &strand{shard: shard, visitors: true}, &strand{shard: shard, before: store.FirstListed})
	}
	for err == nil && len(keys) < limit {
		for _, s := range strands {
			err = cmp.Or(err, j.refill(ctx, s))
		}
		if strands = slices.DeleteFunc(strands, func(s *strand) bool { return len(s.unread) == 0 }); len(strands) == 0 {
			break
		}
		newest := slices.MaxFunc(strands, func(a, b *strand) int { return cmp.Compare(a.unread[0].LikedAt, b.unread[0].LikedAt) })
		keys, newest.unread = append(keys, newest.unread[0].Key()), newest.unread[1:]
	}
	return keys, err
}

func (j *Jobs) refill(ctx context.Context, s *strand) error {
	if len(s.unread) > 0 || s.ended {
		return nil
	}
	page, err := j.Store.ShardLikes(ctx, s.shard, false, s.before, j.PageSize)
	s.unread = slices.DeleteFunc(page, func(e model.Edge) bool { return model.IsVisitor(e.User) != s.visitors })
	if s.ended = len(s.unread) < j.PageSize; !s.ended {
		s.before = store.LikerPosition(s.unread[len(s.unread)-1])
	}
	return err
}

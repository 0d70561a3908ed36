package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/likes/likes/pkg/internal/model"
)

// strand is the likes of one shard by users, or those by visitors, which the index keeps apart.
type strand struct {
	shard    model.ShardKey
	visitors bool
	before   model.Position
	unread   []model.Edge
	ended    bool
}

// Whenever is later than any like, and still fits a position.
const Whenever int64 = 1e16 - 1

// NewestLikes merges the strands of an item's counted likes from before a time, and reads of each only as much as that takes.
func (s *Store) NewestLikes(ctx context.Context, ref model.Ref, before int64, limit, pageSize int) (keys []model.EdgeKey, err error) {
	head, err := s.Shard(ctx, ref.Head())
	var strands []*strand
	for _, shard := range ShardKeys(head) {
		strands = append(strands, &strand{shard: shard, visitors: true, before: ofVisitors + model.At(before, "")}, &strand{shard: shard, before: model.At(before, "")})
	}
	for err == nil && len(keys) < limit {
		for _, each := range strands {
			err = cmp.Or(err, each.refill(ctx, s, pageSize))
		}
		if strands = slices.DeleteFunc(strands, func(s *strand) bool { return len(s.unread) == 0 }); len(strands) == 0 {
			break
		}
		newest := slices.MaxFunc(strands, func(a, b *strand) int { return cmp.Compare(a.unread[0].LikedAt, b.unread[0].LikedAt) })
		keys, newest.unread = append(keys, newest.unread[0].Key()), newest.unread[1:]
	}
	return keys, err
}

func (s *strand) refill(ctx context.Context, from *Store, pageSize int) error {
	if len(s.unread) > 0 || s.ended {
		return nil
	}
	page, err := from.ShardLikes(ctx, s.shard, false, s.before, pageSize)
	s.unread = slices.DeleteFunc(page, func(e model.Edge) bool { return model.IsVisitor(e.User) != s.visitors })
	if s.ended = len(s.unread) < pageSize; !s.ended {
		s.before = LikerPosition(s.unread[len(s.unread)-1])
	}
	return err
}

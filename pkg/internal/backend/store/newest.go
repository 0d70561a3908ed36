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

// whenever is later than any like, and still fits a position.
const whenever int64 = 1e16 - 1

// ArrivedIn reads the counted likes of an item that arrived in a period, the last to arrive first. The index goes by the
// likes' own dates, so it reads every like whose date allows such an arrival. If there are more than limit, it reads the
// newest and says that the answer is cut. It returns what it could decode, also with an error about bad rows.
func (s *Store) ArrivedIn(ctx context.Context, ref model.Ref, period model.Period, limit, pageSize int) (likes []model.Edge, cut bool, err error) {
	dates := model.Period{Since: period.Since - model.MaxTapAge.Microseconds(), Until: whenever}
	if period.Until != 0 {
		dates.Until = min(period.Until+model.MaxAhead.Microseconds(), whenever)
	}
	keys, err := s.newestLikes(ctx, ref, dates, limit+1, pageSize)
	if err != nil {
		return nil, false, err
	}
	cut = len(keys) > limit
	keys = keys[:min(len(keys), limit)]
	rows, err := s.Read(ctx, Keys{Edges: keys})
	for _, key := range keys {
		// The index may lag behind an unlike or a removal.
		if e := rows.Edges[key]; len(e.Counted()) > 0 && period.Holds(e.Came()) {
			likes = append(likes, e)
		}
	}
	slices.SortStableFunc(likes, func(a, b model.Edge) int { return cmp.Compare(b.Came(), a.Came()) })
	return likes, cut, err
}

// newestLikes merges the strands of an item's counted likes, and reads of each only as much as that takes.
func (s *Store) newestLikes(ctx context.Context, ref model.Ref, dates model.Period, limit, pageSize int) (keys []model.EdgeKey, err error) {
	before := model.At(dates.Until, "")
	head, err := s.Shard(ctx, ref.Head())
	var strands []*strand
	for _, shard := range ShardKeys(head) {
		strands = append(strands, &strand{shard: shard, visitors: true, before: ofVisitors + before}, &strand{shard: shard, before: before})
	}
	for err == nil && len(keys) < limit {
		for _, each := range strands {
			err = cmp.Or(err, each.refill(ctx, s, pageSize))
		}
		if strands = slices.DeleteFunc(strands, func(s *strand) bool { return len(s.unread) == 0 }); len(strands) == 0 {
			break
		}
		newest := slices.MaxFunc(strands, func(a, b *strand) int { return cmp.Compare(a.unread[0].LikedAt, b.unread[0].LikedAt) })
		if newest.unread[0].LikedAt < dates.Since {
			break
		}
		keys = append(keys, newest.unread[0].Key())
		newest.unread = newest.unread[1:]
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

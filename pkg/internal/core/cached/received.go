package cached

import (
	"context"

	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/core/reader"
	"github.com/likes/likes/pkg/internal/model"
)

// Received gives a total that each settle has moved. When it is due, one reader has it added up
// again. The others get the last one or, if there is none yet, wait for it.
func (l *Layer) Received(ctx context.Context, author model.ListKey, anyAge bool) (total model.Count, err error) {
	redis := l.Cache.Session()
	err = clock.Poll(ctx, l.Clock, reader.ReceivedLease/2, func(last bool) (known bool, err error) {
		cached := redis.ReadReceived(author)
		_ = redis.Run(ctx)
		if total, known = cached.Last(); known && anyAge {
			return true, nil
		}
		if redis.LeaseReceived(ctx, cached, reader.ReceivedLease) != nil || cached.Leased || last && !known {
			total, err = l.addUp(ctx, redis, author, cached)
			return true, err
		}
		if total, known = cached.Last(); known {
			countLookups(ctx, 1, 0)
		}
		return known, nil
	})
	return total, err
}

func (l *Layer) addUp(ctx context.Context, redis *cache.Session, author model.ListKey, cached *cache.Received) (model.Count, error) {
	countLookups(ctx, 0, 1)
	askedAt := l.Clock.Now()
	sum, err := l.Plain.AddUp(ctx, author)
	if err == nil {
		if filled := redis.FillReceived(ctx, cached, sum, askedAt) == nil; !filled || sum.ReadAt >= askedAt.UnixMicro() {
			return sum.Count, nil
		}
	} else {
		// The next reader need not wait out the lease.
		_ = redis.ExpireReceived(context.WithoutCancel(ctx), cached)
	}
	// The store has no newer total than the cache, which has followed the settles since.
	if last, known := cached.Last(); known {
		return last, nil
	}
	return sum.Count, err
}

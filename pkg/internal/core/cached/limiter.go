package cached

import (
	"context"

	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/core/limits"
	"github.com/likes/likes/pkg/internal/model"
)

// Limiter keeps the limits of addresses in Redis or, while that fails, in the store.
type Limiter struct {
	Cache  *cache.Cache
	Stored limits.Stored
}

// Take takes n requests from a limit or, if n is below 0, gives them back.
func (l Limiter) Take(ctx context.Context, limit model.Limit, n int) error {
	if answered, err := takeInRedis(ctx, l.Cache, limit, n); answered {
		return err
	}
	return l.Stored.Take(ctx, limit, n)
}

func takeInRedis(ctx context.Context, c *cache.Cache, limit model.Limit, n int) (answered bool, refusal error) {
	redis := c.Session()
	tickets := cache.Tickets{redis.Take(limit, n)}
	_ = redis.Run(ctx)
	if refusal = tickets.Refusal(); refusal != nil && n > 0 {
		redis.GiveBack(tickets)
		_ = redis.Run(ctx)
	}
	return tickets.Answered(), refusal
}

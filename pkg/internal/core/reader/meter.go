package reader

import (
	"context"
	"errors"

	"github.com/likes/likes/pkg/internal/model"
)

// leastBurst lets the largest feed through a limit that is whole.
const leastBurst = 100

// Client is who a Meter charges for a read.
type Client struct {
	Address   string
	Anonymous bool
}

type clientKey struct{}

// From marks the reads made with a context as a client's. A Meter charges for no others.
func From(ctx context.Context, client Client) context.Context {
	return context.WithValue(ctx, clientKey{}, client)
}

// Limiter keeps the limits of addresses.
type Limiter interface {
	// Take takes n requests or, if n is below 0, gives them back. Its error is a model.Limited, or else says that the limit could not be asked.
	Take(ctx context.Context, limit model.Limit, n int) error
}

// Meter limits the reads of the store that anyone can cause at will: those of ids that nobody has liked, which can be made up, and
// all that an anonymous client asks for and no cache holds.
type Meter struct {
	Limiter Limiter
	// PerMinute is 0 for no limit.
	PerMinute int
}

// Charge is what a Meter has taken. The zero Charge is nothing.
type Charge struct {
	limiter Limiter
	limit   model.Limit
}

// ChargeAnonymous takes n reads from an anonymous client's limit, for good. Its only error is a model.Limited.
func (m Meter) ChargeAnonymous(ctx context.Context, n int) error {
	if client, _ := ctx.Value(clientKey{}).(Client); !client.Anonymous {
		return nil
	}
	_, err := m.charge(ctx, n, "uncached reads from this address without a token")
	return err
}

// Charge takes a read for each of n items from any client's limit. Which of them nobody has liked
// is known only afterwards, when the others are to be refunded. Its only error is a model.Limited.
func (m Meter) Charge(ctx context.Context, n int) (Charge, error) {
	return m.charge(ctx, n, "reads from this address of ids that nobody has liked")
}

func (m Meter) charge(ctx context.Context, n int, what string) (Charge, error) {
	client, _ := ctx.Value(clientKey{}).(Client)
	if client.Address == "" || m.PerMinute == 0 || n == 0 {
		return Charge{}, nil
	}
	limit := model.Limit{
		Rate: model.Rate{PerMinute: m.PerMinute, Burst: max(m.PerMinute, leastBurst)},
		Name: model.Digest("reads", client.Address), What: what,
	}
	err := m.Limiter.Take(ctx, limit, n)
	if limited, is := errors.AsType[model.Limited](err); is {
		return Charge{}, limited
	}
	// A limit that cannot be asked lapses.
	if err == nil {
		return Charge{m.Limiter, limit}, nil
	}
	return Charge{}, nil
}

// Refund gives back n of the reads.
func (c Charge) Refund(ctx context.Context, n int) {
	if c.limiter != nil && n > 0 {
		// At worst the address waits a little longer.
		_ = c.limiter.Take(ctx, c.limit, -n)
	}
}

// RefundLiked gives back a read for each of items that someone has liked. An anonymous client pays for those too, as nothing keeps them for its next read.
func (c Charge) RefundLiked(ctx context.Context, items []model.Item) {
	if client, _ := ctx.Value(clientKey{}).(Client); client.Anonymous {
		return
	}
	liked := 0
	for _, item := range items {
		if c.limiter != nil && item.Count().People > 0 {
			liked++
		}
	}
	c.Refund(ctx, liked)
}

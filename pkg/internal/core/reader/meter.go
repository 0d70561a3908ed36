package reader

import (
	"context"
	"errors"

	"github.com/likes/likes/pkg/internal/model"
)

// leastBurst lets the largest feed through a limit that is whole.
const leastBurst = 100

type addressKey struct{}

// From marks the reads made with a context as those of a client's address, to which a Meter applies.
func From(ctx context.Context, address string) context.Context {
	return context.WithValue(ctx, addressKey{}, address)
}

// Limiter keeps the limits of addresses.
type Limiter interface {
	// Take takes n requests or, if n is below 0, gives them back. Its error is a model.Limited, or else says that the limit could not be asked.
	Take(ctx context.Context, limit model.Limit, n int) error
}

// Meter limits the reads of ids that nobody has liked: anyone can make those up, and each costs a read of the store.
// Which they are is known only afterwards, so it charges for every id that goes to the store, and refunds the rest.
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

// Charge takes n reads from the limit of the context's address. Its only error is a model.Limited.
func (m Meter) Charge(ctx context.Context, n int) (Charge, error) {
	address, _ := ctx.Value(addressKey{}).(string)
	if address == "" || m.PerMinute == 0 || n == 0 {
		return Charge{}, nil
	}
	limit := model.Limit{
		Rate: model.Rate{PerMinute: m.PerMinute, Burst: max(m.PerMinute, leastBurst)},
		Name: model.Digest("reads", address), What: "reads from this address of ids that nobody has liked",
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

// RefundLiked gives back a read for each of items that someone has liked.
func (c Charge) RefundLiked(ctx context.Context, items []model.Item) {
	liked := 0
	for _, item := range items {
		if c.limiter != nil && item.Count().People > 0 {
			liked++
		}
	}
	c.Refund(ctx, liked)
}

package writer

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/core/abuse"
	"github.com/likes/likes/pkg/internal/core/reader"
	"github.com/likes/likes/pkg/internal/telemetry"
)

var (
	// ErrBlocked refuses a blocked user's like.
	ErrBlocked = errors.New("this user is blocked")
	// ErrUnchecked refuses a visitor's like while Redis is down: nothing else keeps one person from being many visitors.
	ErrUnchecked = errors.New("the limit on visitors cannot be checked now; try again")
)

// admit applies the limits and the block, and learns the edge's state if it can.
// A write that is refused on one ground takes nothing from the limits.
func (w *Writer) admit(ctx context.Context, redis *cache.Session, r Request) (*reader.Prior, error) {
	prior, tickets := reader.AskPrior(redis, r.Key()), w.takeTickets(redis, r)
	// Without Redis the limits on users lapse, and the rest is read from the store.
	if redis.Run(ctx) != nil && r.VisitorsPerAddress > 0 {
		return nil, ErrUnchecked
	}

	longest := slices.MaxFunc(tickets, func(a, b *cache.Ticket) int { return cmp.Compare(a.Wait, b.Wait) })
	if longest.Wait > 0 {
		prior.Blocked = prior.List.Usable(w.Clock.Now()) && prior.List.Summary().Blocked
	} else if err := w.Reader.CompletePrior(ctx, redis, prior, cmp.Or(r.Version(), w.Clock.Now().UnixMicro())); err != nil {
		telemetry.Log(ctx).Warn("the earlier state is unknown", "error", err)
	}
	switch {
	case prior.Blocked && r.Adds():
		redis.GiveBack(tickets...)
		_ = redis.Run(ctx)
		return nil, ErrBlocked
	case longest.Wait > 0:
		limited := longest.Refusal()
		redis.GiveBack(tickets...)
		judge := w.watch(ctx, redis, r, abuse.ToldToWait(w.Clock.Now(), limited.Wait))
		judge()
		return nil, limited
	}
	return prior, nil
}

func (w *Writer) takeTickets(redis *cache.Session, r Request) []*cache.Ticket {
	if r.Unlimited {
		return []*cache.Ticket{{}}
	}
	tickets := []*cache.Ticket{redis.TakeFromUser(r.Key().Owner, w.UserRate)}
	if r.Address != "" {
		tickets = append(tickets, redis.TakeFromAddress(r.Address, w.AddressRate))
	}
	if r.VisitorsPerAddress > 0 {
		tickets = append(tickets, redis.TakeVisitorPlace(r.Key(), r.Address, r.VisitorsPerAddress))
	}
	return tickets
}

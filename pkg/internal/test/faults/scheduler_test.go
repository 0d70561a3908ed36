package faults

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/likes/likes/pkg/internal/model"
)

var errCrashed = errors.New("the function has crashed")

// actor is one invocation of a function.
type actor struct {
	name             string
	isWrite          bool
	wakeAt, deadline time.Time
	// A dead actor runs to its end, but none of its calls is made and nobody hears its answer.
	dead   bool
	resume chan struct{}
	// sent is the changes that it queued or stored, and asked is its request, until that is stored.
	sent  []model.Change
	asked *model.Message
}

type actorKey struct{}

// actorOf is nil for the test's own checks, which meet no faults.
func actorOf(ctx context.Context) *actor {
	a, _ := ctx.Value(actorKey{}).(*actor)
	return a
}

// scheduler lets one actor run at a time, so that a seed fixes the order of all calls.
type scheduler struct {
	rng     *rand.Rand
	now     time.Time
	actors  []*actor
	yielded chan struct{}
}

func (s *scheduler) chance(p float64) bool { return s.rng.Float64() < p }

func (s *scheduler) upTo(d time.Duration) time.Duration {
	return time.Duration(s.rng.Int64N(d.Microseconds())+1) * time.Microsecond
}

func pick[T any](s *scheduler, from []T) T { return from[s.rng.IntN(len(from))] }

func (s *scheduler) spawn(name string, timeout time.Duration, run func(context.Context, *actor)) *actor {
	a := &actor{name: name, wakeAt: s.now, deadline: s.now.Add(timeout), resume: make(chan struct{})}
	s.actors = append(s.actors, a)
	go func() {
		<-a.resume
		run(context.WithValue(context.Background(), actorKey{}, a), a)
		s.actors = slices.DeleteFunc(s.actors, func(other *actor) bool { return other == a })
		s.yielded <- struct{}{}
	}()
	return a
}

// step runs the actor that is due first, up to its next call.
func (s *scheduler) step() {
	a := slices.MinFunc(s.actors, func(a, b *actor) int { return a.wakeAt.Compare(b.wakeAt) })
	if a.wakeAt.After(s.now) {
		s.now = a.wakeAt
	}
	a.dead = a.dead || s.now.After(a.deadline)
	a.resume <- struct{}{}
	<-s.yielded
}

func (s *scheduler) finishAll() {
	for len(s.actors) > 0 {
		s.step()
	}
}

func (s *scheduler) sleep(ctx context.Context, d time.Duration) error {
	a := actorOf(ctx)
	if a == nil {
		s.now = s.now.Add(d)
		return nil
	}
	if !a.dead {
		a.wakeAt = s.now.Add(d)
		s.yielded <- struct{}{}
		<-a.resume
	}
	if a.dead {
		return errCrashed
	}
	return nil
}

// skewedClock is one function instance's.
type skewedClock struct {
	s    *scheduler
	skew time.Duration
}

func (c skewedClock) Now() time.Time                                   { return c.s.now.Add(c.skew) }
func (c skewedClock) Jitter(n int) int                                 { return c.s.rng.IntN(n) }
func (c skewedClock) NewID() string                                    { return fmt.Sprintf("%016X", c.s.rng.Uint64()) }
func (c skewedClock) Sleep(ctx context.Context, d time.Duration) error { return c.s.sleep(ctx, d) }

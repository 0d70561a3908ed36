// Package cache keeps counts and lists in Redis. It holds no like that the store or the queue does not, so
// any of it may be lost at any time. Limits then start again.
//
// An item and a user's list are each one hash. Go reads some of its fields, decides, and has
// swap.lua store the result unless one of those fields has changed: see hash.go.
package cache

import (
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/likes/likes/pkg/internal/clock"
)

const (
	// SettledLife is how long an entry is kept once its change is stored. It outlasts the like
	// function, so a request that is slower than its own settle finds that there is nothing to add.
	SettledLife = 30 * time.Second
	// unsureLife is the life of what was read from a global index within model.IndexLag of a change.
	unsureLife = time.Second
	// clockSkew is how far the clocks of two functions may differ.
	clockSkew = 100 * time.Millisecond
)

// Bounds cap every key. Tests lower them to reach the caps quickly.
type Bounds struct {
	// MaxAge is how long what was read from the store is trusted without asking it again.
	MaxAge time.Duration
	// PendingLife is how long a change is sure to be shown while it waits to be stored.
	PendingLife time.Duration
	// MaxPending and MaxSettled cap the entries of one hash.
	MaxPending, MaxSettled int
	// MaxListed is how many of a user's newest likes are kept, per type.
	MaxListed int
}

// DefaultBounds suit a consumer that gathers changes for window.
func DefaultBounds(window, maxAge time.Duration) Bounds {
	return Bounds{MaxAge: maxAge, PendingLife: 30*time.Second + window, MaxPending: 2000, MaxSettled: 2000, MaxListed: 500}
}

// Client is the part of a Redis client that the cache uses.
type Client interface{ Pipeline() redis.Pipeliner }

// Cache is one stack's keys on one Redis.
type Cache struct {
	Bounds
	redis Client
	stack string
	clock clock.Clock
}

// New makes no call. The stack's name keeps its keys apart from any other's.
func New(client Client, stack string, bounds Bounds, c clock.Clock) *Cache {
	return &Cache{Bounds: bounds, redis: client, stack: stack, clock: c}
}

func (c *Cache) now() int64 { return c.clock.Now().UnixMicro() }

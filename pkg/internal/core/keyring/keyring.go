// Package keyring gives a request the keys that the relay has fetched, and asks the relay for one that is missing.
package keyring

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/jwks"
	"github.com/likes/likes/pkg/internal/telemetry"
)

const (
	// heldFor is how long an instance uses keys before it reads them again, and retryAfter the same after a failed read.
	heldFor    = 5 * time.Minute
	retryAfter = 30 * time.Second
	// readPause bounds the reads that unknown key ids can cause.
	readPause = time.Second
	// askAgainAfter allows for an errand that was lost.
	askAgainAfter = time.Minute
)

// Source gives the keys that the relay has stored. With an error it may still give a copy of them.
type Source interface {
	LoadIssuerKeys(ctx context.Context, issuer string) (store.IssuerKeys, error)
}

// Keyring holds what one instance needs to reach the keys.
type Keyring struct {
	Source Source
	Relay  queue.Queue
	Clock  clock.Clock
}

// Keys is one issuer's keys, as one instance holds them.
type Keys struct {
	Keyring
	issuer string

	mu              sync.Mutex
	text            string
	set             jwks.Set
	readAt, staleAt time.Time
	askedAt         time.Time
	askedRev        int64
}

// Of makes no call.
func (k Keyring) Of(issuer string) *Keys { return &Keys{Keyring: k, issuer: issuer} }

// Current returns the issuer's keys, or none if they are not known yet. If they lack the key id,
// the relay is asked to fetch them, and the caller does not wait for that.
func (k *Keys) Current(ctx context.Context, id string) jwks.Set {
	k.mu.Lock()
	defer k.mu.Unlock()
	lacking := func() bool { return len(k.set.Matching(id)) == 0 }
	if now := k.Clock.Now(); now.Before(k.staleAt) && (!lacking() || now.Sub(k.readAt) < readPause) {
		return k.set
	}
	rev, err := k.read(ctx)
	k.readAt = k.Clock.Now()
	if k.staleAt = k.readAt.Add(heldFor); err != nil {
		k.staleAt = k.readAt.Add(retryAfter)
		telemetry.Log(ctx).Warn("an issuer's stored keys could not be read", "issuer", k.issuer, "error", err)
	} else if lacking() {
		k.ask(ctx, rev)
	}
	return k.set
}

func (k *Keys) read(ctx context.Context) (rev int64, err error) {
	stored, err := k.Source.LoadIssuerKeys(ctx, k.issuer)
	if stored.JWKS != "" && stored.JWKS != k.text {
		set, unreadable := jwks.Parse([]byte(stored.JWKS))
		if unreadable != nil {
			return stored.Rev, errors.Join(err, unreadable)
		}
		k.text, k.set = stored.JWKS, set
	}
	return stored.Rev, err
}

func (k *Keys) ask(ctx context.Context, rev int64) {
	if rev == k.askedRev && k.readAt.Sub(k.askedAt) < askAgainAfter {
		return
	}
	if err := k.Relay.SendErrand(ctx, queue.Errand{Fetch: &queue.Fetch{Issuer: k.issuer, Rev: rev}}, 0); err != nil {
		telemetry.Log(ctx).Warn("the relay could not be asked for an issuer's keys", "issuer", k.issuer, "error", err)
		return
	}
	k.askedAt, k.askedRev = k.readAt, rev
}

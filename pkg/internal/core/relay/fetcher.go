package relay

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/jwks"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

const (
	// promptPause is the least time between two fetches that unknown key ids cause.
	promptPause = time.Minute
	// maxStoredBytes keeps a key set within a DynamoDB row.
	maxStoredBytes = 256 << 10
	saveAttempts   = 5
)

// fetcher keeps the issuers' keys in the store. Only a good fetch replaces them.
type fetcher struct {
	issuers []config.Issuer
	store   *store.Store
	client  *http.Client
	timeout time.Duration
	clock   clock.Clock
}

// prompt fetches for an unknown key id, or says how long the errand must wait.
func (f fetcher) prompt(ctx context.Context, asked queue.Fetch) (wait time.Duration, err error) {
	i := slices.IndexFunc(f.issuers, func(issuer config.Issuer) bool { return issuer.Name == asked.Issuer })
	if i < 0 {
		return 0, nil
	}
	stored, err := f.store.LoadIssuerKeys(ctx, asked.Issuer)
	// After a newer row, an instance that still lacks its key asks again.
	if err != nil || stored.Rev != asked.Rev {
		return 0, err
	}
	now := f.clock.Now()
	if wait := model.Time(stored.PromptedAt).Add(promptPause).Sub(now); wait > 0 {
		return min(wait, promptPause), nil
	}
	// Of all the instances that were asked, only the one whose write wins goes on.
	stored.PromptedAt = now.UnixMicro()
	if err := f.store.SaveIssuerKeys(ctx, asked.Issuer, stored); store.Contended(err) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	// A failure is logged, and the schedule tries again.
	_ = f.refresh(ctx, f.issuers[i])
	return 0, nil
}

// ensureAll fails only for an issuer that is left with no keys, so that a provider's outage stops no upgrade.
func (f fetcher) ensureAll(ctx context.Context) (keyless error) {
	for name, err := range f.refreshAll(ctx) {
		if stored, _ := f.store.LoadIssuerKeys(ctx, name); stored.JWKS == "" {
			keyless = errors.Join(keyless, fmt.Errorf("the issuer %q has no keys: %w", name, err))
		}
	}
	return keyless
}

// refreshAll returns the failures by issuer. It counts them even if there are none, as the alarm takes silence for failure.
func (f fetcher) refreshAll(ctx context.Context) map[string]error {
	failures := map[string]error{}
	for i, err := range each(f.issuers, func(issuer config.Issuer) error { return f.refresh(ctx, issuer) }) {
		if err != nil {
			failures[f.issuers[i].Name] = err
		}
	}
	telemetry.Count(ctx, telemetry.KeyFetchesFailed, len(failures))
	return failures
}

// refresh logs its own failure.
func (f fetcher) refresh(ctx context.Context, issuer config.Issuer) error {
	began := f.clock.Now()
	set, err := f.fetch(ctx, issuer)
	if err == nil {
		err = f.save(ctx, issuer.Name, set, began)
	}
	if err != nil {
		telemetry.Log(ctx).Error("an issuer's keys could not be fetched", "issuer", issuer.Name, "error", err)
	}
	return err
}

func (f fetcher) fetch(ctx context.Context, issuer config.Issuer) (jwks.Set, error) {
	ctx, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	return fetchKeys(ctx, f.client, issuer)
}

// TryIssuers names each issuer whose keys the relay could not fetch now. It stores nothing.
func TryIssuers(ctx context.Context, issuers []config.Issuer) error {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	return errors.Join(each(issuers, func(issuer config.Issuer) error {
		if _, err := fetchKeys(ctx, newClient(), issuer); err != nil {
			return fmt.Errorf("the keys of the issuer %q cannot be fetched: %w", issuer.Name, err)
		}
		return nil
	})...)
}

func fetchKeys(ctx context.Context, client *http.Client, issuer config.Issuer) (jwks.Set, error) {
	if issuer.KeysURL != "" {
		return jwks.Fetch(ctx, client, issuer.KeysURL)
	}
	address, err := jwks.Discover(ctx, client, issuer.Name)
	if err != nil {
		return nil, err
	}
	if err := config.CheckAddress(address); err != nil {
		return nil, fmt.Errorf("its jwks_uri %.200q %w", address, err)
	}
	// Lambda's own API is on loopback.
	if config.IsLoopback(address) && !config.IsLoopback(issuer.Name) {
		return nil, fmt.Errorf("its jwks_uri %.200q is on loopback, and the issuer is not", address)
	}
	return jwks.Fetch(ctx, client, address)
}

// save leaves the keys of a fetch that began later.
func (f fetcher) save(ctx context.Context, issuer string, set jwks.Set, began time.Time) error {
	text, err := set.Text()
	if err != nil {
		return err
	}
	if len(text) > maxStoredBytes {
		return fmt.Errorf("its %d keys take more than %d bytes", len(set), maxStoredBytes)
	}
	for attempt := 1; ; attempt++ {
		stored, err := f.store.LoadIssuerKeys(ctx, issuer)
		if err != nil || stored.FetchedAt > began.UnixMicro() {
			return err
		}
		stored.JWKS, stored.FetchedAt = text, began.UnixMicro()
		if err := f.store.SaveIssuerKeys(ctx, issuer, stored); !store.Contended(err) || attempt == saveAttempts {
			return err
		}
		if err := clock.Backoff(ctx, f.clock, attempt); err != nil {
			return err
		}
	}
}

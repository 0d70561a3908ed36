package faults

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/test/testkit"
)

var (
	firstSeed  = flag.Uint64("seed", 1, "the first seed")
	seeds      = flag.Uint64("seeds", 8, "how many seeds to run")
	operations = flag.Int("operations", 400, "requests per seed")
	history    = flag.Int("history", historyShown, "lines of history that a failure prints")
)

const roundOperations = 100

func TestMain(m *testing.M) { testkit.MainInEachSize(m, func() error { return nil }) }

func TestGuaranteesHoldUnderFaults(t *testing.T) {
	var mu sync.Mutex
	stats := map[string]int{}
	t.Run("seed", func(t *testing.T) {
		for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				w := newWorld(t, seed)
				if seed%2 == 1 {
					// A claim has one right outcome only before any lock, block or removal, and a calm round has none.
					w.runRound(calm)
				}
				for w.stats["operations"] < *operations && len(w.failures) == 0 {
					w.runRound(pick(w.scheduler, []weather{calm, forgetful, storm}))
				}
				if len(w.failures) == 0 {
					w.runMerges()
				}
				if len(w.failures) == 0 {
					w.checkEvents()
				}
				if len(w.failures) > 0 {
					t.Errorf("%s\nreplay with: LIKES_TEST_SIZE=%s go test ./pkg/internal/test/faults -seed %d -seeds 1 -operations %d", w.report(*history), testkit.Size, seed, *operations)
				}
				mu.Lock()
				defer mu.Unlock()
				for name, n := range w.stats {
					stats[name] += n
				}
			})
		}
	})
	for _, name := range slices.Sorted(maps.Keys(stats)) {
		t.Logf("%9d %s", stats[name], name)
	}
	if *seeds < 8 {
		return
	}
	reached := []string{
		"message duplicated", "message delayed", "crash before a call", "crash after a call", "reply lost", "call made twice",
		"transaction conflict", "throttle", "unprocessed keys", "stale index",
		"jobs: block", "jobs: unblock", "jobs: erase", "jobs: delete", "checks of an own change", "checks of a count with one right answer",
		"jobs: remove", "jobs: restore", "checks of a removed like", "refused: blocked", "refused: locked", "refused: self",
		"writes over a limit", "change events", "checks of a claim", "checks of a ranking", "checks of the authors", "writes of one reaction among several",
		"writes to a type with any emoji", "changes of who may see an item", "checks of an outsider's answer", "refused: unknown_item", "checks of a merged like",
	}
	if testkit.Size == config.Full {
		reached = append(reached, "Redis flushed", "key evicted", "failover")
	}
	for _, name := range reached {
		assert.Positive(t, stats[name], "these seeds never reach: %s", name)
	}
}

func TestSeedPlaysOutTheSameEachTime(t *testing.T) {
	play := func() []string {
		w := newWorld(t, *firstSeed)
		w.runRound(storm)
		return w.history
	}
	first, second := play(), play()
	for i := range min(len(first), len(second)) {
		require.Equal(t, first[i], second[i], "after\n%s", strings.Join(first[max(i-10, 0):i], "\n"))
	}
	assert.Len(t, second, len(first))
}

func (w *world) runRound(weather weather) {
	// A pause lets settled entries expire, and cached entries come near their maximum age.
	w.now = w.now.Add(pick(w.scheduler, []time.Duration{indexLag, indexLag, 29 * time.Second, 56 * time.Second, 5 * time.Minute}))
	w.weather, w.replica = weather, nil
	if w.chance(0.3) {
		// With nothing queued this loses nothing, and makes every first like a cold one.
		w.stores.Flush()
	}
	w.logf("== a %s round", weather)
	w.rankingMayLag = w.rankingMayLag || weather == storm
	isPrivate := weather != calm && w.chance(0.3)
	if isPrivate {
		w.beginPrivacy()
	}
	w.play(roundOperations, w.operate)
	if weather == calm {
		w.checkQueuedShows()
	}
	if w.drain(); len(w.failures) > 0 {
		return
	}
	if isPrivate {
		w.endPrivacy()
	}
	w.checkStored()
	switch {
	case weather != storm:
		w.checkReads("at once")
	case w.chance(0.5):
		w.now = w.now.Add(w.bounds.MaxAge + 2*maxSkew)
		w.checkReads("after the maximum age")
	default:
		if w.truth.fencedSince(w.round.began) {
			// A dropped change leaves nothing in the store for reconcile to settle it by. It expires.
			w.now = w.now.Add(w.bounds.PendingLife + 2*maxSkew)
		}
		_, err := w.observer.Reconciler.RunToEnd(context.Background(), false)
		w.expect("reconcile", "its error", err, nil, nil)
		w.rankingMayLag = false
		w.checkReads("after reconcile")
		// What reconcile had no cause to look at has aged out before the next round counts on the cache.
		w.now = w.now.Add(w.bounds.MaxAge + 2*maxSkew)
	}
}

package abuse

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/model"
)

func tapsAt(n int, gap func() time.Duration) []time.Time {
	taps := []time.Time{time.Unix(1e9, 0)}
	for len(taps) < n {
		taps = append(taps, taps[len(taps)-1].Add(gap()))
	}
	return taps
}

func every(d time.Duration) func() time.Duration { return func() time.Duration { return d } }

// caughtAt is the number of the tap that first trips a rule, or 0.
func caughtAt(e Engine, taps []time.Time) int {
	for n := range taps {
		if e.Judge(taps[:n+1]) != "" {
			return n + 1
		}
	}
	return 0
}

func TestThresholds(t *testing.T) {
	burst, rhythm := Engine{Burst(200, 5*time.Minute)}, Engine{Rhythm(20, 5)}
	assert.Equal(t, 201, caughtAt(burst, tapsAt(500, every(1500*time.Millisecond))))
	assert.Zero(t, caughtAt(burst, tapsAt(500, every(1501*time.Millisecond))))
	assert.Equal(t, 21, caughtAt(rhythm, tapsAt(50, every(time.Minute))))
	assert.Zero(t, caughtAt(rhythm, tapsAt(50, every(0))), "taps of one instant are a batch")
	for off, want := range map[time.Duration]int{49: 21, 51: 0} {
		assert.Equal(t, want, caughtAt(rhythm, tapsAt(50, func() time.Duration { off = -off; return (1000 + off) * time.Millisecond })))
	}
}

func TestScriptedBots(t *testing.T) {
	const bots, likes = 101, 1000
	rng := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		gap    time.Duration
		jitter float64
		want   int
	}{
		{1200 * time.Millisecond, 0, 21}, {1200 * time.Millisecond, 0.05, 21}, {1200 * time.Millisecond, 0.2, 201},
		{10 * time.Second, 0, 21}, {10 * time.Second, 0.05, 21}, {10 * time.Second, 0.2, 0},
	} {
		caught := make([]int, bots)
		for i := range caught {
			caught[i] = caughtAt(New(config.Defaults()), tapsAt(likes, func() time.Duration {
				return time.Duration(float64(c.gap) * (1 + c.jitter*(2*rng.Float64()-1)))
			}))
		}
		slices.Sort(caught)
		t.Logf("a like every %s ± %.0f%%: the median bot is caught at like %d (0 is never in %d)", c.gap, 100*c.jitter, caught[bots/2], likes)
		assert.Equal(t, c.want, caught[bots/2])
	}
}

func TestHistoryIsJudgedAlikeInAnyOrderAndStaysSmall(t *testing.T) {
	engine, rng := New(config.Defaults()), rand.New(rand.NewPCG(2, 2))
	watch := func(taps []time.Time, order []int) (history []byte, hit string) {
		for _, i := range order {
			if history, hit = engine.Watch(history, model.Ref{Item: strconv.Itoa(i)}, taps[i]); hit != "" {
				break
			}
		}
		return history, hit
	}
	for range 20 {
		order := rng.Perm(21)
		_, hit := watch(tapsAt(21, every(3*time.Second)), slices.Concat(order[:10], order))
		assert.Equal(t, "rhythm: 20 gaps in a row of 3.000s, varying by 0.0%", hit)
	}
	inOrder := slices.Sorted(slices.Values(rng.Perm(300)))
	history, hit := watch(tapsAt(300, every(24*time.Hour)), inOrder)
	assert.Empty(t, hit, "a like each day is no rhythm")
	assert.Len(t, decode(history), 1)
	history, hit = watch(tapsAt(300, func() time.Duration { return time.Duration(10+rng.IntN(100)) * time.Second }), inOrder)
	assert.Empty(t, hit)
	assert.Less(t, len(history), 150, "a person's history leaves their row within one write unit")
}

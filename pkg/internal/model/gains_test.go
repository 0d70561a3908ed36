package model

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Likes come and go, some of them backdated, while time passes at every scale.
func TestGainsEqualASumOverTheLikesInEachWindow(t *testing.T) {
	for seed := range uint64(50) {
		rng, now := rand.New(rand.NewPCG(seed, 0)), time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
		span := func() time.Duration { return time.Duration(math.Pow(rng.Float64(), 6) * float64(40*24*time.Hour)) }
		var gains Gains
		var likes []time.Time
		for range 400 {
			if now = now.Add(span() / 50); len(likes) > 0 && rng.IntN(4) == 0 {
				i := rng.IntN(len(likes))
				gains, likes = gains.With(likes[i].UnixMicro(), -3, now.UnixMicro()), slices.Delete(likes, i, i+1)
			} else {
				likes = append(likes, now.Add(-span()))
				gains = gains.With(likes[len(likes)-1].UnixMicro(), 3, now.UnixMicro())
			}
			readAt := now.Add(span())
			for _, w := range Windows {
				start := readAt.Add(-w.Length).Truncate(w.Step)
				want := len(slices.DeleteFunc(slices.Clone(likes), start.After))
				got, _ := gains.Since(w.Start(readAt.UnixMicro()))
				require.EqualValues(t, 3*want, got, "seed %d, %s", seed, w.Name)
			}
		}
	}
}

func TestGainsOfAPostThatIsViralForAMonthFillUnderHalfAWriteUnit(t *testing.T) {
	var gains Gains
	for at := time.Unix(1e9, 0); at.Before(time.Unix(1e9, 0).AddDate(0, 0, 35)); at = at.Add(5 * time.Minute) {
		gains = gains.With(at.UnixMicro(), 1000, at.UnixMicro())
		require.Less(t, len(gains), 512)
	}
}

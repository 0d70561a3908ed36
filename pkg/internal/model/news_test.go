package model

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestNewsIsNeverLaterThanALikeThatStands(t *testing.T) {
	const start = int64(1_800_000_000_000_000)
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 1))
		var news News
		var standing, gone []int64
		now := start
		count := func(at, likes int64) { news = news.CountIn(Edge{NewsAt: at, InInbox: true}, likes, now) }
		move := func(from, to *[]int64, likes int64) {
			i := rng.IntN(len(*from))
			count((*from)[i], likes)
			*to = append(*to, (*from)[i])
			*from = slices.Delete(*from, i, i+1)
		}
		for range 120 {
			switch choice := rng.IntN(10); {
			case choice < 4 && len(standing) > 0:
				move(&standing, &gone, -1)
			case choice == 4 && len(gone) > 0:
				move(&gone, &standing, 1)
			default:
				now += 1000 * (1 + rng.Int64N(1<<rng.IntN(26)))
				standing = append(standing, now)
				count(now, 1)
				require.Equal(t, now, news.Latest(), "seed %d: a new like has its exact time", seed)
			}
			require.Equal(t, len(standing) == 0, news.Latest() == 0, "seed %d", seed)
			require.LessOrEqual(t, news.Latest(), slices.Max(append([]int64{0}, standing...)), "seed %d", seed)
			require.LessOrEqual(t, len(news), 100, "seed %d", seed)
		}
	}
}

func TestNewsFallsBackToTheLikeBeforeARing(t *testing.T) {
	honest := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	var news News
	count := func(at time.Time, likes int64) {
		news = news.CountIn(Edge{NewsAt: at.UnixMicro(), InInbox: true}, likes, honest.Add(2*time.Hour).UnixMicro())
	}
	for days := 20; days >= 0; days-- {
		count(honest.AddDate(0, 0, -days), 1)
	}
	for _, likes := range []int64{1, -1} {
		for second := range 150 {
			count(honest.Add(time.Hour+time.Duration(second)*time.Second), likes)
		}
	}
	require.Equal(t, honest, Time(news.Latest()))
}

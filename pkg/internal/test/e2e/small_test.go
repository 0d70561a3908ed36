package e2e

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/tool/tap"
	"github.com/stretchr/testify/assert"
)

func TestSmallStackStoresALikeBeforeItAnswers(t *testing.T) {
	t.Parallel()
	s := startSmall(t, defaultLimits, takesVisitors)
	s.down(tap.SQS, tap.Redis)
	assert.EqualValues(t, 1, *must(s.User("A").Like(ctx, x)).Count)
	assert.EqualValues(t, 2, *must(s.visitor(secret).Like(ctx, x)).Count)
	assert.Len(t, s.Rows(s.Config.EdgesTable), 2)
	s.shows("A", x, true, 2)
	s.Intercept(nil)
	assert.Equal(t, client.SizeSmall, must(s.Admin.Status(ctx)).Size)
	s.Service.API.Sink.Flush()
	assert.NotContains(t, s.Log.String(), "_aws", "that would make custom metrics")
	assert.Empty(t, s.Keys())
}

func TestSmallStackQueuesWhileDynamoDBIsDown(t *testing.T) {
	t.Parallel()
	s := startSmall(t, defaultLimits, takesVisitors)
	s.down(tap.DynamoDB)
	assert.Equal(t, 202, s.send(s.Token("A", auth.User), "PUT /v1/likes/post?item=X", "").Code)
	for _, method := range []string{"PUT", "DELETE"} {
		s.refuses(s.send("", method+" /v1/likes/post?item=X", "", asVisitor(secret)), 503, "cannot be checked")
	}
	s.refuses(s.send("", "GET /v1/counts/post?item=X", ""), 503, "unavailable")
	s.Intercept(nil)
	s.onceStored(func() { s.shows("A", x, true, 1) })
}

func TestSmallLikeFunctionDiesAtEachStep(t *testing.T) {
	t.Parallel()
	for survives, finished := 0, false; !finished; survives++ {
		s, calls := startSmall(t, defaultLimits), 0
		s.Intercept(func(_ context.Context, call tap.Call) (any, error) {
			if calls++; calls > survives && call.Service == tap.DynamoDB {
				// The call is made, and only its reply is lost.
				_, _ = call.Do()
				return nil, errDown
			}
			return call.Do()
		})
		must(s.User("A").Like(ctx, x))
		s.Intercept(nil)
		finished = calls <= survives
		s.onceStored(func() { s.shows("A", x, true, 1) })
	}
}

func TestViralPostOnASmallStackLosesNothingAndKeepsItsLimits(t *testing.T) {
	t.Parallel()
	s := startSmall(t, defaultLimits)
	s.Clock.Stop()
	var transactions atomic.Int64
	s.Intercept(func(_ context.Context, call tap.Call) (any, error) {
		if call.Operation == "TransactWriteItems" {
			transactions.Add(1)
			return nil, cancelledBy("TransactionConflict", 0)
		}
		return call.Do()
	})
	var statuses []int
	for i := range 112 {
		statuses = append(statuses, s.send(s.Token(fmt.Sprint(min(i, 100)), auth.User), "PUT /v1/likes/post?item=X", "").Code)
	}
	assert.Equal(t, append(slices.Repeat([]int{202}, 110), 429, 429), statuses)
	assert.EqualValues(t, 2, transactions.Load(), "the instance then leaves the item to the consumer")
	s.Intercept(nil)
	s.Clock.Advance(time.Second)
	together(100, func(i int) { s.like(fmt.Sprint("later", i), x) })
	s.onceStored(func() { assert.EqualValues(t, 201, s.count(x)) })
}

func TestChangingTheSizeLosesNothingWhileBothSizesRun(t *testing.T) {
	t.Parallel()
	s := startFull(t)
	s.Clock.Stop()
	rng, want := rand.New(rand.NewPCG(1, 1)), map[string]bool{}
	for range 150 {
		s.redeploy(with(func(c *config.Config) { c.Size = []string{config.Full, config.Small}[rng.IntN(2)] }))
		s.Clock.Advance(10 * time.Millisecond)
		switch user := fmt.Sprint(rng.IntN(8)); rng.IntN(6) {
		case 0:
			s.Drain()
		case 1, 2:
			s.unlike(user, x)
			delete(want, user)
		default:
			s.like(user, x)
			want[user] = true
		}
	}
	s.Drain()
	s.ageOut()
	for _, size := range []string{config.Small, config.Full} {
		s.redeploy(with(func(c *config.Config) { c.Size = size }))
		assert.ElementsMatch(t, slices.Collect(maps.Keys(want)), s.likers(x))
		for user := range want {
			s.shows(user, x, true, int64(len(want)))
		}
	}
	s.RequireExact()
}

func TestWriteFromBeforeAnErasureDeletesTheEdgeThatTheSweepHasNotReached(t *testing.T) {
	t.Parallel()
	s := startSmall(t)
	s.like("A", x)
	must(s.Admin.Erase(ctx, "A"))
	assert.False(t, s.like("A", x, client.At(time.Now().Add(-time.Hour))).Liked)
	assert.Empty(t, s.Rows(s.Config.EdgesTable))
}

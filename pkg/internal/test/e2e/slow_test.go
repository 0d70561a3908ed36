package e2e

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/tool/tap"
)

// betweenCommitAndSettle stores what is queued, and runs between while the transaction's reply is on its way.
func (s *stack) betweenCommitAndSettle(between func()) {
	s.around(operation("TransactWriteItems"), between)
	s.Drain()
}

func TestFillThatMeetsAnUnsettledCommitCountsItOnce(t *testing.T) {
	t.Parallel()
	s := startFull(t)
	s.Clock.Stop()
	s.count(x)
	s.Clock.Advance(50 * time.Second)
	s.like("A", x)
	s.betweenCommitAndSettle(func() {
		s.Clock.Advance(11 * time.Second)
		s.shows("A", x, true, 1)
	})
	s.atEveryStage(func() { s.shows("A", x, true, 1) })
}

func TestFirstLikeCountsOnceWhileDynamoDBIsSlow(t *testing.T) {
	t.Parallel()
	s := startFull(t)
	committed, answered, stored := make(chan struct{}), make(chan struct{}), make(chan struct{})
	s.Intercept(func(_ context.Context, call tap.Call) (any, error) {
		output, err := call.Do()
		switch call.Operation {
		case "SendMessage":
			go func() { s.Drain(); close(stored) }()
			s.await(committed)
		case "TransactWriteItems":
			close(committed)
			s.await(answered)
		}
		return output, err
	})
	assert.EqualValues(t, 1, *s.like("A", x).Count)
	assert.EqualValues(t, 1, s.count(x))
	close(answered)
	s.await(stored)
	s.atEveryStage(func() { s.shows("A", x, true, 1) })
}

func TestCommitsThatSettleOutOfOrderCountEachUserOnce(t *testing.T) {
	t.Parallel()
	s := startFull(t)
	var messages []queue.Delivery
	for _, user := range []string{"A", "B", "C"} {
		s.like(user, x)
		messages = append(messages, s.queued()...)
	}
	s.around(operation("TransactWriteItems"), func() {
		s.around(operation("TransactWriteItems"), func() {
			s.Deliver(messages[2])
			assert.EqualValues(t, 3, s.count(x))
		})
		s.Deliver(messages[1])
	})
	s.Deliver(messages[0])
	s.atEveryStage(func() { assert.EqualValues(t, 3, s.count(x)) })
}

func TestLikeThatRepeatsAnUnsettledImportCountsOnce(t *testing.T) {
	t.Parallel()
	for name, warm := range map[string]func(*stack){"user": func(s *stack) { s.likes("A") }, "item": func(s *stack) { s.count(x) }} {
		t.Run("only the "+name+" is cached", func(t *testing.T) {
			s := start(t)
			warm(s)
			must(s.Admin.Import(ctx, []client.Row{{Type: "post", Item: "X", User: "A"}}))
			s.betweenCommitAndSettle(func() {
				assert.EqualValues(t, 1, *s.like("A", x).Count)
				assert.EqualValues(t, 1, s.count(x))
			})
			s.atEveryStage(func() { s.shows("A", x, true, 1) })
		})
	}
}

func TestLikerNeverSeesZero(t *testing.T) {
	t.Parallel()
	s := startFull(t)
	s.like("A", x)
	s.Evict(s.Service.Cache.ItemKey(model.Ref(x)))
	assert.EqualValues(t, 1, must(s.User("A").Count(ctx, x)).Count)
}

// An item of several shards is counted after the commit, by when the liker's other device can have unliked it.
func TestLikeIsNotAnsweredWithTheZeroOfALaterUnlike(t *testing.T) {
	t.Parallel()
	s := startSmall(t)
	s.like("A", x)
	s.unlike("A", x)
	require.NoError(t, s.Service.Store.Widen(ctx, model.Ref(x), 2))
	s.around(operation("TransactWriteItems"), func() { s.unlike("A", x) })
	answer := s.like("A", x)
	assert.True(t, answer.Liked)
	assert.EqualValues(t, 1, *answer.Count)
	s.shows("A", x, false, 0)
}

func TestSlowUnlikeDoesNotBringItsLikeBack(t *testing.T) {
	t.Parallel()
	s := startFull(t)
	s.like("A", x)
	s.Drain()
	s.around(operation("SendMessage"), func() {
		s.Clock.Advance(s.Config.CacheMaxAge())
		// The reader has copied the list when the unlike settles, so it reads all the likes again.
		s.around(operation("pipeline"), s.Drain)
		s.likes("A")
	})
	assert.False(t, s.unlike("A", x).Liked)
	s.shows("A", x, false, 0)
}

func TestUnlikeBeforeAnUnblockIsSweptTakesNobodyElsesLike(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.like("A", x)
	s.like("B", x)
	must(s.Admin.Block(ctx, "A", client.BlockOpts{}))
	s.Drain()
	s.Flush()
	must(s.Admin.Unblock(ctx, "A"))
	assert.EqualValues(t, 1, *s.unlike("A", x).Count)
	s.atEveryStage(func() { s.shows("A", x, false, 1) })
}

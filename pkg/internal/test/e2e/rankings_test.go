package e2e

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/reconcile"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/tool/tap"
)

var votes = postsAre("reactions: {up: 1, down: -1}")

func (s *stack) standings(parent string) []string {
	return collect(s.Admin.AllRanking(ctx, "post", parent), func(e client.Standing) string { return fmt.Sprint(e.Item, " ", e.Score) })
}

// ranking spells a ranking of all time as "item score, item score".
func (s *stack) ranking(parent string) string { return strings.Join(s.standings(parent), ", ") }

// putHead writes an item's counter as the first release would have, with whatever more is given.
func (s *stack) putHead(item string, more map[string]any) {
	row := map[string]any{"pk": "item#post#0#" + item, "sk": "-", "v": 1, "type": "post", "item": item, "shard": 0, "rev": 1, "updatedAt": 1}
	for name, value := range more {
		row[name] = value
	}
	s.Put(s.Config.CountersTable, must(attributevalue.MarshalMap(row)))
}

func TestRankingFollowsEveryRiseAndFall(t *testing.T) {
	t.Parallel()
	s := start(t, votes)
	s.Clock.Stop()
	s.setParent("P", x, y, z)
	s.Drain()
	require.NoError(t, s.Service.Store.Widen(ctx, model.Ref(y), 4))
	for _, step := range []struct {
		do                func()
		allTime, children string
	}{
		{func() {}, "", "X 0, Y 0, Z 0"},
		{func() { s.react("A", y, "up"); s.react("B", y, "up"); s.react("A", x, "up") }, "Y 2, X 1", "Y 2, X 1, Z 0"},
		{func() { s.unlike("B", y) }, "X 1, Y 1", "X 1, Y 1, Z 0"},
		{func() { s.react("A", x, "down") }, "Y 1", "Y 1, Z 0, X -1"},
		{func() { s.react("B", z, "up"); must(s.Admin.Block(ctx, "A", "")) }, "Z 1", "Z 1, X 0, Y 0"},
		{func() { must(s.Admin.Unblock(ctx, "A")) }, "Y 1, Z 1", "Y 1, Z 1, X -1"},
		{func() { s.setParent("Q", z) }, "Y 1, Z 1", "Y 1, X -1"},
		{func() { must(s.Admin.DeleteItem(ctx, y)) }, "Z 1", "X -1"},
		{s.Flush, "Z 1", "X -1"},
	} {
		s.Clock.Advance(time.Second)
		step.do()
		s.Drain()
		assert.Equal(t, step.allTime, s.ranking(""))
		assert.Equal(t, step.children, s.ranking("P"))
	}
	assert.Equal(t, "Z 1", s.ranking("Q"))
}

func TestSettleFromBeforeAFlushDoesNotKeepAnItemUnderItsFormerParent(t *testing.T) {
	t.Parallel()
	s := startQueuing(t)
	s.Clock.Stop()
	s.setParent("P", x, y)
	s.Drain()
	s.Clock.Advance(time.Second)
	s.like("A", x)
	s.betweenCommitAndSettle(func() {
		s.setParent("Q", x)
		s.Deliver(append(s.queued(), s.Take(s.Config.BulkQueue)...)...)
		s.Flush()
		require.Equal(t, "Y 0", s.ranking("P"))
	})
	s.Clock.Advance(10 * time.Second)
	assert.Equal(t, "Y 0", s.ranking("P"))
	s.Clock.Advance(30 * time.Second)
	assert.Equal(t, map[string]int{tap.Redis: 1}, s.Calls(func() { s.ranking("P") }), "the second rebuild lasts")
}

func TestWindowsCountWeights(t *testing.T) {
	t.Parallel()
	s := start(t, postsAre("reactions: {up: 1, super: 5, down: -1}"))
	s.react("A", x, "super")
	s.react("B", x, "down")
	s.react("A", y, "up")
	s.Drain()
	assert.Equal(t, "X 4, Y 1", s.top(client.Day))
}

func TestWalkReturnsEachItemOnceAndEndsAtTheBestThousand(t *testing.T) {
	t.Parallel()
	s := start(t)
	var rows []client.Row
	var want []string
	for i, ref := range posts("", 1100) {
		score := int64(3 - i/400)
		rows = append(rows, totalOf(ref.Item, score), client.Row{Kind: client.KindParent, Type: "post", Item: ref.Item, Parent: "P"})
		want = append(want, fmt.Sprint(ref.Item, " ", score))
	}
	s.load(rows...)
	assert.Equal(t, want, s.standings("P"))
	assert.Equal(t, want[:1000], s.standings(""))

	must(s.Admin.DeleteItem(ctx, post("00000")))
	s.Drain()
	assert.Equal(t, want[1:1001], s.standings(""), "the next best moves up")
}

func TestWarmRankingTakesOneRoundTripAndAColdOneOneRebuild(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.Clock.Stop()
	s.like("A", x)
	s.setParent("P", x)
	s.Drain()
	for parent, rebuildCall := range map[string]string{"": "Scan", "P": "Query"} {
		s.Flush()
		var rebuilds atomic.Int64
		s.Intercept(func(_ context.Context, call tap.Call) (any, error) {
			if call.Operation == rebuildCall {
				rebuilds.Add(1)
			}
			return call.Do()
		})
		together(20, func(int) { assert.Equal(t, "X 1", s.ranking(parent)) })
		assert.EqualValues(t, 1, rebuilds.Load())
		assert.Equal(t, map[string]int{tap.Redis: 1}, s.Calls(func() { s.ranking(parent) }))
	}
}

func TestDroppedItemComesBackWhenAllAboveItFall(t *testing.T) {
	t.Parallel()
	s := start(t)
	ring := func(score int64) (rows []client.Row) {
		for _, ref := range posts("", 2000) {
			rows = append(rows, totalOf(ref.Item, score))
		}
		return rows
	}
	s.load(append(ring(5), totalOf("honest", 3))...)
	require.NotContains(t, s.standings(""), "honest 3")
	s.load(ring(1)...)
	assert.Equal(t, []string{"honest 3", "00000 1"}, s.standings("")[:2])
}

func TestUpgradedStackGetsItsRankingFromItsFirstPassEvenIfThatOnlyReports(t *testing.T) {
	t.Parallel()
	s := start(t, with(func(c *config.Config) { c.ReconcileMode = config.Report }))
	s.like("A", x)
	s.like("B", x)
	s.like("A", y)
	s.Drain()
	s.Flush()
	// A large stack's best items lie beyond the rows that a reader's rebuild scans.
	s.Service.API.Rankings.ScanRows = 0
	require.Empty(t, s.ranking(""))
	must(s.Service.Reconciler.Handle(asReconcile, reconcile.Event{Mode: reconcile.Full}))
	assert.Equal(t, "X 2, Y 1", s.ranking(""))

	s.Flush()
	assert.Equal(t, "X 2, Y 1", s.ranking(""), "the shortlist brings it back")
}

func TestParentWithTooManyItemsIsRefused(t *testing.T) {
	t.Parallel()
	s := start(t)
	refs := posts("", 5001)
	inParallel(t, 5000, func(i int) error {
		s.putHead(refs[i].Item, map[string]any{"v": 2, "parent": "P", "parentAt": 1, "parentKey": "post#P"})
		return nil
	})
	assert.Len(t, s.standings("P"), 5000)
	s.setParent("P", refs[5000])
	s.Drain()
	s.refuses(s.send(s.Admin.Token, "GET /v1/top/post?window=all&parent=P", ""), 422, "more than 5000 items")
	s.setParent("Q", refs[0])
	s.Drain()
	assert.Equal(t, "00001", must(s.Admin.Ranking(ctx, "post", "P", client.Page{})).Items[0].Item)
	s.refuses(s.send(s.Admin.Token, "GET /v1/top/post?parent=P", ""), 400, "window=all")
}

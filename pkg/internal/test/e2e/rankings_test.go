package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/reconcile"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/test/testkit"
	"github.com/likes/likes/pkg/internal/tool/tap"
)

var (
	votes      = postsAre("reactions: {up: 1, down: -1}")
	forumVotes = postsAre("reactions: {up: 1, down: -1}, sorts: [hot, best, controversial]")
)

// pass runs reconcile over every row.
func (s *stack) pass() { must(s.Service.Reconciler.RunToEnd(asReconcile, false)) }

func (s *stack) standings(parent string) []string {
	return collect(s.Admin.AllRanks(ctx, "post", client.Order{Parent: parent}), func(e client.Rank) string { return fmt.Sprint(e.Item, " ", e.Score) })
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
		{func() { s.react("B", z, "up"); must(s.Admin.Block(ctx, "A", client.BlockOpts{})) }, "Z 1", "Z 1, X 0, Y 0"},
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
	s := startFull(t)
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
	s.followed()
	assert.Equal(t, want[1:1001], s.standings(""), "the next best moves up")
}

func TestWarmRankingTakesFewCallsAndAColdOneOneRebuild(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.Clock.Stop()
	refs := posts("", 30)
	s.like("A", refs[7])
	s.setParent("P", refs...)
	s.Drain()
	for _, parent := range []string{"", "P"} {
		s.Flush()
		var rebuilds atomic.Int64
		s.Intercept(func(_ context.Context, call tap.Call) (any, error) {
			// A reader of a small stack first looks whether a parent has only a few items.
			if query, is := call.Input.(*dynamodb.QueryInput); call.Operation == "Scan" || is && query.IndexName != nil && aws.ToInt32(query.Limit) > 100 {
				rebuilds.Add(1)
			}
			return call.Do()
		})
		together(20, func(int) { assert.Equal(t, "00007 1", s.standings(parent)[0]) })
		assert.EqualValues(t, 1, rebuilds.Load())
		warm := map[string]map[string]int{config.Full: {tap.Redis: 1}, config.Small: {tap.DynamoDB: 3}}[s.Config.Size]
		assert.Equal(t, warm, s.Calls(func() { s.ranking(parent) }))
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
	s.followed()
	assert.Equal(t, []string{"honest 3", "00000 1"}, s.standings("")[:2])
	assert.NotContains(t, s.Log.String(), "Redis failed", "the store would have given the same answer")
}

func TestUpgradedStackGetsItsRankingFromItsFirstPassEvenIfThatOnlyReports(t *testing.T) {
	t.Parallel()
	s := start(t, with(func(c *config.Config) { c.ReconcileMode = config.Report }))
	s.like("A", x)
	s.like("B", x)
	s.like("A", y)
	s.Drain()
	s.Flush()
	s.Clock.Advance(time.Minute)
	// A large stack's best items lie beyond the rows that a reader's rebuild scans.
	s.Service.Ranker.ScanRows = 0
	if s.Config.Size == config.Full {
		// A small stack finds these in the notices of their commits.
		require.Empty(t, s.ranking(""))
	}
	must(s.Service.Reconciler.Handle(asReconcile, reconcile.Event{Mode: reconcile.Full}))
	assert.Equal(t, "X 2, Y 1", s.ranking(""))

	s.Flush()
	assert.Equal(t, "X 2, Y 1", s.ranking(""), "the shortlist brings it back")
}

func TestParentWithOver5000ItemsGivesItsBest1000(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.Clock.Stop()
	refs := posts("", 5001)
	inParallel(t, 5000, func(i int) error {
		s.putHead(refs[i].Item, map[string]any{"v": 2, "parent": "P", "parentAt": 1, "parentKey": "post#P"})
		return nil
	})
	assert.Len(t, s.standings("P"), 5000)
	s.setParent("P", refs[5000])
	s.like("A", refs[5000])
	s.followed()
	best := s.standings("P")
	assert.Equal(t, []string{"05000 1", "00000 0"}, best[:2])
	assert.Len(t, best, 1000)
	s.setParent("Q", refs[:3]...)
	s.followed()
	assert.Len(t, s.standings("P"), 4998)
}

// followed waits until the rankings must show what has been sent.
func (s *stack) followed() {
	s.Drain()
	s.Clock.Advance(map[string]time.Duration{config.Full: 10 * time.Second, config.Small: time.Minute}[s.Config.Size])
}

func TestPagingSkipsAndRepeatsNoItemWhoseRankStays(t *testing.T) {
	t.Parallel()
	for _, window := range []client.Window{client.AllTime, client.Day} {
		s := start(t)
		for _, item := range []string{"a", "b", "c", "d"} {
			s.like("A", post(item))
		}
		s.followed()
		first := must(s.Admin.Ranks(ctx, "post", client.Order{Window: window}, client.Page{Limit: 2}))
		s.unlike("A", post("a"))
		s.followed()
		second := must(s.Admin.Ranks(ctx, "post", client.Order{Window: window}, client.Page{Limit: 2, Cursor: first.Next}))
		var items []string
		for _, r := range append(first.Items, second.Items...) {
			items = append(items, r.Item)
		}
		assert.Equal(t, []string{"a", "b", "c", "d"}, items)
		assert.Empty(t, second.Next)
	}
}

func TestWindowsOutliveRedisAndLoseWhatIsDeletedOrBlocked(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.Clock.Stop()
	s.like("A", x)
	s.like("B", x)
	s.like("A", y)
	s.like("B", z)
	for _, step := range []struct {
		do          func()
		hour, month string
	}{
		{func() {}, "X 2, Y 1, Z 1", "X 2, Y 1, Z 1"},
		{s.Flush, "X 2, Y 1, Z 1", "X 2, Y 1, Z 1"},
		{func() { must(s.Admin.DeleteItem(ctx, y)) }, "X 2, Z 1", "X 2, Z 1"},
		{func() { must(s.Admin.Block(ctx, "B", client.BlockOpts{})) }, "X 1", "X 1"},
		{func() { s.Clock.Advance(66 * time.Minute); must(s.Admin.Unblock(ctx, "B")); s.like("C", z) }, "Z 1", "X 2, Z 2"},
		{func() { s.Clock.Advance(32 * 24 * time.Hour) }, "", ""},
	} {
		step.do()
		s.followed()
		assert.Equal(t, step.hour, s.top(client.Hour))
		assert.Equal(t, step.month, s.top(client.Month))
	}
}

// The ranks were worked out with a calculator.
func TestSortsOfAContestedAndAWellLikedPost(t *testing.T) {
	t.Parallel()
	s := start(t, forumVotes)
	total := func(item, reaction string, n int64) client.Row {
		return client.Row{Kind: client.KindTotal, Type: "post", Item: item, Reaction: reaction, Count: n, Author: "by " + item, ItemCreatedAt: time.Unix(45_000*30_000, 0)}
	}
	s.load(total("X", "up", 130), total("X", "down", 100), total("Y", "up", 20))
	must(s.Admin.Describe(ctx, y, client.ItemOpts{Created: time.Unix(45_000*30_001, 0)}))
	s.followed()
	for sort, want := range map[client.Sort][]string{
		client.ByScore: {"X 30.000", "Y 20.000"}, client.ByHot: {"Y 30002.301", "X 30001.477"},
		client.ByBest: {"Y 0.924", "X 0.523"}, client.ByControversial: {"X 65.571", "Y 0.000"},
	} {
		assert.Equal(t, want, collect(s.Admin.AllRanks(ctx, "post", client.Order{Sort: sort}), func(r client.Rank) string { return fmt.Sprintf("%s %.3f", r.Item, r.Rank) }))
	}
	received := must(s.User("by X").Received(ctx, "post", client.Page{}))
	assert.Equal(t, []int64{230, 30}, []int64{received.Total, received.Score})

	assert.Zero(t, must(s.Admin.Authors(ctx, "post", client.Page{})).MadeAt)
	s.pass()
	assert.Equal(t, []client.Author{{Author: "by X", Score: 30, Count: 230}, {Author: "by Y", Score: 20, Count: 20}}, s.authors())
	assert.WithinDuration(t, s.Clock.Now(), must(s.Admin.Authors(ctx, "post", client.Page{})).MadeAt, time.Minute)
	must(s.Admin.Erase(ctx, "by X"))
	s.Drain()
	assert.Len(t, s.authors(), 1)
	for _, row := range s.Rows(s.Config.CountersTable) {
		assert.NotContains(t, string(must(json.Marshal(row))), "by X")
	}
}

func TestRankingThatATypeDoesNotHaveIsRefused(t *testing.T) {
	t.Parallel()
	s := startOnce(t, postsAre("sorts: [hot]"))
	s.refuses(s.send(s.Admin.Token, "GET /v1/top/post?sort=best", ""), 400, "not one of score, hot")
	s.refuses(s.send(s.Admin.Token, "GET /v1/top/post?sort=hot&window=day", ""), 400, "needs window=all")
	s.refuses(s.send(s.Admin.Token, "PUT /v1/items/post?item=X&created=2999-01-01T00:00:00Z", ""), 400, "created")
}

func TestDatesAndNamesSurviveAnExport(t *testing.T) {
	t.Parallel()
	from, to := start(t, forumVotes), start(t, forumVotes)
	must(from.Admin.Describe(ctx, x, client.ItemOpts{}))
	must(from.Admin.Describe(ctx, y, client.ItemOpts{Created: time.Unix(45_000, 0)}))
	from.react("A", z, "up")
	from.followed()
	to.load(collect(from.Admin.Export(ctx, client.ExportOpts{}), func(r client.Row) client.Row { return r })...)
	to.followed()
	hot := func(s *stack) []string {
		return collect(s.Admin.AllRanks(ctx, "post", client.Order{Sort: client.ByHot}), testkit.RankLine)
	}
	assert.Equal(t, hot(from), hot(to))
	assert.Equal(t, "Y score 0 count 0 rank 1.000000", hot(to)[2])
}

func TestFirstPassGivesAnUpgradedStackItsWindowsAndAges(t *testing.T) {
	t.Parallel()
	s := start(t, forumVotes)
	s.Clock.Stop()
	forum, rows := forumOf(realEvents()[:300], s.Clock.Now())
	s.load(rows...)
	for _, row := range s.Rows(s.Config.CountersTable) {
		for _, added := range []string{"gains", "firstAt", "weights", "namedAt"} {
			delete(row, added)
		}
		s.Put(s.Config.CountersTable, row)
	}
	s.Flush()
	s.Clock.Advance(time.Minute)
	require.Empty(t, s.top(client.Month))
	s.pass()
	s.followed()
	s.requireRankings(forum, "after the first pass", "", "club0")
}

// The cursor was written by the last release, for the same three items.
func TestRankingCursorOfTheLastReleaseGoesOn(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.load(totalOf("a", 3), totalOf("b", 2), totalOf("c", 1))
	second := must(s.Admin.Ranks(ctx, "post", client.Order{}, client.Page{Limit: 1, Cursor: "cEphX1FxdFhIT1hkMQ"}))
	third := must(s.Admin.Ranks(ctx, "post", client.Order{}, client.Page{Limit: 1, Cursor: second.Next}))
	want := []client.Rank{{Item: "b", Score: 2, Count: 2, Rank: 2}, {Item: "c", Score: 1, Count: 1, Rank: 1}}
	assert.Equal(t, want, append(second.Items, third.Items...))
}

func TestSmallStacksRankingCatchesUpBeforeItAnswers(t *testing.T) {
	t.Parallel()
	s := startSmall(t)
	s.like("A", x)
	require.Equal(t, "X 1", s.ranking(""))
	inParallel(t, 2100, func(i int) error {
		return s.Service.Store.PutNotice(ctx, "post", store.Notice{Position: model.At(s.Clock.Now().UnixMicro(), fmt.Sprint(i)), Items: []store.ChangedItem{{Item: "X"}}})
	})
	s.like("A", y)
	s.followed()
	assert.Equal(t, "X 1, Y 1", s.ranking(""))
}

func TestItemWithATotalAndNoDateStaysOld(t *testing.T) {
	t.Parallel()
	s := start(t, forumVotes)
	s.load(client.Row{Kind: client.KindTotal, Type: "post", Item: "X", Count: 300})
	s.react("A", y, "up")
	for name, touch := range map[string]func(){
		"a like":    func() { s.react("A", x, "up") },
		"an author": func() { must(s.Admin.Describe(ctx, x, client.ItemOpts{Author: "W"})) },
		"a parent":  func() { s.setParent("P", x) },
	} {
		touch()
		s.Drain()
		s.Clock.Advance(time.Second)
		hot := collect(s.Admin.AllRanks(ctx, "post", client.Order{Sort: client.ByHot}), func(r client.Rank) string { return r.Item })
		assert.Equal(t, []string{"Y", "X"}, hot, "after %s", name)
	}
}

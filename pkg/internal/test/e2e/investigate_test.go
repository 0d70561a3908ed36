package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/core/reconcile"
	"github.com/likes/likes/pkg/internal/test/testkit"
	"github.com/likes/likes/pkg/internal/tool/planted"
	"github.com/likes/likes/pkg/internal/tool/tap"
)

// likeInStep has each of eight accounts like X and seven other items.
func (s *stack) likeInStep(kind string, options func() []client.WriteOption) (users []string) {
	for i := range 8 {
		users = append(users, fmt.Sprint("sock", i))
		for _, item := range []string{"X", "a", "b", "c", "d", "e", "f", "é"} {
			s.like(users[i], client.Ref{Type: kind, Item: item}, options()...)
		}
	}
	s.Drain()
	return users
}

func now() []client.WriteOption { return nil }

func TestInvestigationGoesByArrivalWhateverTheLikesSay(t *testing.T) {
	t.Parallel()
	s := start(t, withFile("types: {post: {visitors: true, networks: true}, video: {}, saved: {private: true}}"))
	s.Clock.Stop()
	random := rand.New(rand.NewPCG(1, 1))
	ring := s.likeInStep("post", func() []client.WriteOption {
		return []client.WriteOption{client.At(s.Clock.Now().Add(-time.Duration(1+random.IntN(160)) * time.Hour))}
	})
	s.like("new", x)
	s.like("saver", x)
	s.like("saver", client.Ref{Type: "saved", Item: "secret"})
	s.like("viewer", x)
	s.like("viewer", client.Ref{Type: "video", Item: "V"})
	for i, address := range []string{"192.0.2.1", "198.51.100.1", "198.51.100.2"} {
		s.send("", "PUT /v1/likes/post?item=X", "", func(r *http.Request) {
			r.RemoteAddr = address
			r.Header.Set("Authorization", fmt.Sprint("Visitor ", secret, i))
		})
	}
	s.load(client.Row{Type: "post", Item: "X", User: "undated"}, client.Row{Type: "post", Item: "X", User: "old", At: s.Clock.Now().Add(-3 * time.Hour)})

	found := must(s.moderator("M").Investigate(ctx, x))
	assert.Equal(t, []int{16, 3, 4, 8}, []int{found.LookedAt, found.Visitors, found.Newcomers, found.Backdated})
	assert.Equal(t, []client.Group{{
		Users: ring, Items: []string{"X", "a", "b", "c", "d", "e", "f", "é"}, Reason: "8 accounts liked 8 of the same items, each within a minute",
	}}, found.Groups)
	require.Len(t, found.Networks, 2)
	assert.Equal(t, []int{2, 1}, []int{found.Networks[0].Likes, found.Networks[1].Likes})
	assert.Equal(t, 2, must(s.Admin.Remove(ctx, client.Removal{DryRun: true, Ref: x, Network: found.Networks[0].Network})).Matched)

	assert.EqualValues(t, 300, found.StepSeconds)
	require.Len(t, found.Timeline, 37)
	first, last := found.Timeline[0], found.Timeline[36]
	assert.Equal(t, []int{1, 14}, []int{first.Likes, last.Likes})
	assert.Equal(t, 1, must(s.Admin.Remove(ctx, client.Removal{DryRun: true, Ref: x, Since: first.From, Until: first.From.Add(5 * time.Minute)})).Matched)
	assert.Equal(t, client.InvestigatedLike{User: "undated", Reaction: "like", Held: []string{"like"}, Newcomer: true}, found.Likes[15])
	assert.Equal(t, 14, must(s.Admin.Remove(ctx, client.Removal{DryRun: true, Ref: x, Since: last.From})).Matched, "a stretch of the chart is what a removal takes")
}

func TestBurstBehindNewerLikesIsChartedAndCanBeInvestigated(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.Clock.Stop()
	burstAt := s.Clock.Now()
	ring := s.likeInStep("post", func() []client.WriteOption { return []client.WriteOption{client.At(burstAt.Add(-150 * time.Hour))} })
	s.Clock.Advance(25 * time.Hour)
	var rows []client.Row
	for i := range 600 {
		rows = append(rows, client.Row{Type: "post", Item: "X", User: fmt.Sprint("u", i), At: burstAt.Add(2*time.Hour + time.Duration(i)*2*time.Minute)})
	}
	s.load(rows...)

	whole := must(s.Admin.Investigate(ctx, x))
	charted := 0
	for _, stretch := range whole.Timeline {
		charted += stretch.Likes
	}
	assert.Equal(t, []any{608, 8, 500, true, false}, []any{charted, whole.Timeline[0].Likes, whole.LookedAt, whole.More, whole.TimelineCut})
	assert.Empty(t, whole.Groups)

	burst := must(s.Admin.InvestigateBetween(ctx, x, whole.Timeline[0].From, whole.Timeline[1].From))
	assert.Equal(t, []any{8, 8, false}, []any{burst.LookedAt, burst.Backdated, burst.More})
	require.Len(t, burst.Groups, 1)
	assert.Equal(t, ring, burst.Groups[0].Users)
	s.refuses(s.send(s.Admin.Token, "GET /v1/investigate/post?item=X&since=2030-01-02T00:00:00Z&until=2030-01-01T00:00:00Z", ""), 400, "until must be later")
}

func TestBackdatedLikesAreAmongTheLastToArrive(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.honestLikes(0, 520)
	s.Clock.Advance(time.Hour)
	s.likeInStep("post", func() []client.WriteOption {
		return []client.WriteOption{client.At(s.Clock.Now().Add(-150 * time.Hour))}
	})
	assert.Len(t, must(s.Admin.Investigate(ctx, x)).Groups, 1)
}

func TestInvestigationOfAnItemThatNobodyLikes(t *testing.T) {
	t.Parallel()
	s := start(t)
	assert.JSONEq(t, `{"item":"X","looked_at":0,"visitors":0,"newcomers":0,"backdated":0,"step_seconds":60,"timeline":[],"networks":[],"groups":[],"likes":[]}`,
		s.send(s.Admin.Token, "GET /v1/investigate/post?item=X", "").Body.String())
}

func TestUserIsToldOfTheLeastScopeThatMayInvestigate(t *testing.T) {
	t.Parallel()
	s := startOnce(t)
	s.refuses(s.send(s.Token("A", auth.User), "GET /v1/investigate/post?item=X", ""), 403, "likes/moderate or likes/admin")
}

func TestInvestigationReadsABoundedNumberOfRows(t *testing.T) {
	t.Parallel()
	s := start(t)
	var rows []client.Row
	for i := range 620 {
		rows = append(rows, client.Row{Type: "post", Item: "X", User: fmt.Sprint("u", i), At: time.Unix(1e9+int64(i), 0)})
	}
	for i := range 260 {
		rows = append(rows, client.Row{Type: "post", Item: fmt.Sprint("i", i), User: "u619", At: time.Unix(1e9+int64(i), 0)})
	}
	s.load(rows...)
	var read atomic.Int64
	s.Intercept(func(_ context.Context, call tap.Call) (any, error) {
		output, err := call.Do()
		if page, is := output.(*dynamodb.QueryOutput); is {
			read.Add(int64(len(page.Items)))
		}
		return output, err
	})
	found := must(s.Admin.Investigate(ctx, x))
	assert.Equal(t, []any{500, true, "u619", "u120"}, []any{found.LookedAt, found.More, found.Likes[0].User, found.Likes[499].User})
	assert.LessOrEqual(t, read.Load(), int64(500+620+201), "a page for visitors, the likers, and the one account that likes anything else")
}

func (s *stack) suspects() (items []string) {
	for _, suspect := range must(s.moderator("M").Suspects(ctx)) {
		items = append(items, suspect.Type+" "+suspect.Item)
	}
	return items
}

func (s *stack) runReconcile() { must(s.Service.Reconciler.Handle(asReconcile, reconcile.Event{})) }

func TestRingAmongRealReadersIsASuspectUntilItIsRemoved(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.load(planted.Story(x, "like", s.Clock.Now())...)
	s.runReconcile()
	assert.Equal(t, "post X", s.suspects()[0])
	assert.NotContains(t, fmt.Sprint(s.suspects()), "all-about", "the ring's camouflage is innocent")
	assert.Empty(t, must(s.Admin.Blocks(ctx, client.Page{})).Users, "a suspicion blocks nobody")
	assert.EqualValues(t, 400, s.count(x))

	found := must(s.moderator("M").Investigate(ctx, x))
	assert.Equal(t, []int{400, 100, 50, 100}, []int{found.LookedAt, found.Visitors, found.Newcomers, found.Networks[0].Likes})
	require.Len(t, found.Groups, 1)
	assert.Regexp(t, `^25 accounts liked 12 of the same items, each within 2 hours; \d\d% of them took part`, found.Groups[0].Reason)
	assert.ElementsMatch(t, found.Groups[0].Users, slices.Compact(slices.Sorted(func(yield func(string) bool) {
		for _, row := range planted.Story(x, "like", s.Clock.Now()) {
			_ = strings.HasPrefix(row.Item, "miracle") && yield(row.User)
		}
	})))

	must(s.moderator("M").Remove(ctx, client.Removal{Ref: x, Visitors: true, Reason: "bought"}))
	s.Drain()
	assert.Contains(t, s.suspects(), "post X", "the ring's likes still count")

	must(s.moderator("M").Remove(ctx, client.Removal{Ref: x, Users: found.Groups[0].Users, Reason: "ring"}))
	s.Drain()
	assert.NotContains(t, s.suspects(), "post X")
	after := must(s.Admin.Investigate(ctx, x))
	assert.Equal(t, 275, after.LookedAt)
	assert.Empty(t, after.Groups)
}

func TestScoutGoesRoundHourlyAndLooksAgainOnlyAtWhatHasChanged(t *testing.T) {
	t.Parallel()
	s := start(t, withFile("types: {post: {}, saved: {private: true}}"))
	investigations := func() (n int) {
		s.Intercept(func(_ context.Context, call tap.Call) (any, error) {
			if q, is := call.Input.(*dynamodb.QueryInput); is && q.IndexName != nil && *q.IndexName == "likers" {
				n++
			}
			return call.Do()
		})
		defer s.Intercept(nil)
		s.runReconcile()
		return n / 2
	}
	assert.Zero(t, investigations())
	ring := s.likeInStep("post", now)
	s.likeInStep("saved", now)
	s.Clock.Advance(30 * time.Minute)
	assert.Zero(t, investigations())
	s.Clock.Advance(30 * time.Minute)
	assert.Equal(t, 8, investigations())
	assert.Len(t, s.suspects(), 8)
	assert.NotContains(t, s.suspects(), "saved X")
	s.Clock.Advance(time.Hour)
	assert.Zero(t, investigations())

	must(s.Admin.DeleteItem(ctx, post("a")))
	s.Drain()
	assert.Len(t, s.suspects(), 7)
	for _, user := range ring {
		must(s.Admin.Block(ctx, user, client.BlockOpts{Reason: "ring"}))
	}
	s.Drain()
	assert.Empty(t, s.suspects(), "their likes no longer count")
}

// honestLikes gives X likes by people who like nothing else.
func (s *stack) honestLikes(from, to int) (users []string) {
	var rows []client.Row
	for i := from; i < to; i++ {
		users = append(users, fmt.Sprint("reader", i))
		rows = append(rows, client.Row{Type: "post", Item: "X", User: users[i-from], At: s.Clock.Now()})
	}
	s.load(rows...)
	return users
}

func (s *stack) suspectsAnHourLater() []string {
	s.Clock.Advance(time.Hour)
	s.runReconcile()
	return s.suspects()
}

func TestSmallRingOnALargeItemIsASuspectForAsLongAsItStands(t *testing.T) {
	t.Parallel()
	s := start(t)
	readers := s.honestLikes(0, 120)
	assert.Empty(t, s.suspectsAnHourLater())
	ring := s.likeInStep("post", now)
	assert.Contains(t, s.suspectsAnHourLater(), "post X", "the count has moved by under a tenth")

	s.Clock.Advance(time.Second)
	s.honestLikes(120, 620)
	assert.Contains(t, s.suspectsAnHourLater(), "post X", "the ring is no longer among the newest likes")

	must(s.Admin.Remove(ctx, client.Removal{Ref: x, Users: readers[:4], Reason: "others"}))
	s.Drain()
	assert.Contains(t, s.suspects(), "post X", "the likes that were removed are not the ring's")

	for _, user := range ring {
		must(s.Admin.Erase(ctx, user))
	}
	s.Drain()
	assert.NotContains(t, s.suspectsAnHourLater(), "post X")
}

func TestRingsFirstItemIsLookedAtAgainOnceThereIsAGroup(t *testing.T) {
	t.Parallel()
	s := start(t)
	for i := range 8 {
		s.like(fmt.Sprint("sock", i), x)
	}
	s.Drain()
	assert.Empty(t, s.suspectsAnHourLater())
	s.likeInStep("post", now)
	s.suspectsAnHourLater()
	assert.Contains(t, s.suspectsAnHourLater(), "post X")
}

func TestSuspectIsForgottenAfterAWeek(t *testing.T) {
	t.Parallel()
	s := start(t)
	// An account with more likes than are read whole is read from the index.
	var rows []client.Row
	for i := range 201 {
		rows = append(rows, client.Row{Type: "post", Item: fmt.Sprint("old", i), User: "sock0", At: time.Unix(1e9+86400*int64(i), 0)})
	}
	s.load(rows...)
	s.likeInStep("post", now)
	s.pass()
	assert.Contains(t, must(s.Admin.Suspects(ctx))[0].Reason, "8 accounts")
	s.Clock.Advance(7*24*time.Hour + time.Minute)
	assert.Empty(t, must(s.Admin.Suspects(ctx)))
}

func TestBlockOfOneUser(t *testing.T) {
	t.Parallel()
	s := start(t)
	must(s.Admin.Block(ctx, "A", client.BlockOpts{Reason: "spam"}))
	must(s.Admin.Block(ctx, "B", client.BlockOpts{Reason: "rude"}))
	must(s.Admin.Unblock(ctx, "B"))
	s.Drain()
	of := func(user string) string {
		return s.send(s.moderator("M").Token, "GET /v1/blocks?of="+user, "").Body.String()
	}
	assert.Contains(t, of("A"), `"user":"A","reason":"spam"`)
	assert.JSONEq(t, `{"users":[]}`, of("B"))
	assert.JSONEq(t, `{"users":[]}`, of("C"))
}

func TestConsoleIsServedUnderAStrictPolicy(t *testing.T) {
	t.Parallel()
	page := startOnce(t).send("", "GET /console", "")
	assert.Equal(t, http.StatusOK, page.Code)
	assert.Contains(t, page.Header().Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';")
	assert.NotContains(t, page.Header().Get("Content-Security-Policy"), "unsafe")
}

func TestUnreadableLikeHidesNoRing(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.likeInStep("post", now)
	for _, row := range s.Rows(s.Config.EdgesTable) {
		if testkit.Text(row, "user") == "sock0" && testkit.Text(row, "item") == "a" {
			row["v"] = &types.AttributeValueMemberN{Value: "99"}
			must(s.DynamoDB.PutItem(ctx, &dynamodb.PutItemInput{TableName: &s.Config.EdgesTable, Item: row}))
		}
	}
	assert.Contains(t, must(s.Admin.Investigate(ctx, x)).Groups[0].Reason, "8 accounts liked 8 of the same items, each within a minute; 98%")
}

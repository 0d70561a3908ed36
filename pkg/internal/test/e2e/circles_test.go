package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/api"
	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/tool/tap"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// listsAll lets anyone read every list, so that only a circle stands in the way.
const listsAll = "likers: anyone, top: anyone, lists: anyone, sorts: [hot]"

func (s *stack) join(circle string, users ...string) {
	for _, user := range users {
		must(s.Admin.AddMember(ctx, circle, user))
	}
}

func (s *stack) putIn(circle string, refs ...client.Ref) {
	for _, ref := range refs {
		must(s.Admin.Describe(ctx, ref, client.ItemOpts{Circle: &circle}))
	}
}

func (s *stack) hide(ref client.Ref) {
	must(s.Admin.Describe(ctx, ref, client.ItemOpts{Hidden: new(true)}))
}

func (s *stack) circles(user string) []string {
	return slices.Sorted(slices.Values(collect(s.Admin.AllCircles(ctx, user), func(name string) string { return name })))
}

func rankedFor(c *client.Client, order client.Order) []string {
	return collect(c.AllRanks(ctx, "post", order), func(r client.Rank) string { return r.Item })
}

func TestByDefaultAStrangerListsNothing(t *testing.T) {
	t.Parallel()
	s := startAsWritten(t)
	s.like("A", x, client.WithAuthor("W"))
	s.Drain()
	stranger := s.User("stranger").Token
	s.refuses(s.send(stranger, "GET /v1/top/post", ""), 403, "top: backend")
	s.refuses(s.send(stranger, "GET /v1/authors/post", ""), 403, "top: backend")
	s.refuses(s.send(stranger, "GET /v1/likers/post?item=X", ""), 403, "likers: author")
	assert.Nil(t, must(s.User("stranger").Feed(ctx, client.Feed{Items: []client.Ref{x}, Likers: 1}))[0].Likers)
	assert.Len(t, must(s.User("W").Likers(ctx, x, client.LikersOpts{})).Users, 1)
}

func TestCircleAndAuthorSeeAnItemAndNobodyElse(t *testing.T) {
	t.Parallel()
	s := start(t, postsAre(listsAll+", visitors: true"), with(func(c *config.Config) { c.ChangeQueue = "on" }))
	must(s.Admin.Describe(ctx, x, client.ItemOpts{Author: "W", Parent: "P", Circle: new("team")}))
	s.join("team", "A", "leaver")
	for _, user := range []string{"A", "W", "leaver"} {
		must(s.User(user).Like(ctx, x))
	}
	must(s.Admin.RemoveMember(ctx, "team", "leaver"))
	s.onceStored(func() {
		assert.Equal(t, "3 3 map[like:3] [like]", s.seenBy("A", x))
		assert.Equal(t, "3 3 map[like:3] [like]", s.seenBy("W", x))
		assert.Equal(t, "0 0 map[] []", s.seenBy("leaver", x))
		assert.Equal(t, []string{"X"}, s.likes("leaver"))
		assert.EqualValues(t, 3, must(s.moderator("M").Count(ctx, x)).Count)
		assert.EqualValues(t, 3, must(s.Admin.Count(ctx, x)).Count)
		assert.EqualValues(t, 3, s.received("W").Total)
		assert.Equal(t, []string{"X"}, rankedFor(s.User("A"), client.Order{Parent: "P"}))
		assert.Empty(t, rankedFor(s.Admin, client.Order{}))
		assert.Equal(t, "404 unknown_item", refusedAs(s.User("leaver").Like(ctx, x)))
		assert.Equal(t, "404 unknown_item", refusedAs(s.visitor(secret).Like(ctx, x)))
	})
	assert.Equal(t, "team", s.events()[0]["circle"])
	assert.Equal(t, client.Item{Item: "X", Author: "W", Parent: "P", Circle: "team"}, must(s.moderator("M").Item(ctx, x)))
	assert.Contains(t, fmt.Sprint(s.audit(client.AuditFilter{})), "circles")

	withdrawn := must(s.User("leaver").Unlike(ctx, x))
	assert.True(t, *withdrawn.Changed)
	assert.Zero(t, *withdrawn.Count)
	s.putIn("", x)
	s.onceStored(func() { assert.EqualValues(t, 2, s.count(x)) })
}

// The same requests go to a stack that has the item, and to one that has never heard of it.
func TestNoRouteTellsAnOutsiderOfAnItem(t *testing.T) {
	t.Parallel()
	for name, conceal := range map[string]func(*stack, client.Ref){
		"in a circle": func(s *stack, ref client.Ref) { s.putIn("team", ref) },
		"hidden":      func(s *stack, ref client.Ref) { s.hide(ref) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			settings := withFile("types: {post: {visitors: true, " + listsAll + "}, video: {top: users, reactions: any, several: true}}")
			holds, lacks, at := startAsWritten(t, settings), startAsWritten(t, settings), time.Now().Add(-time.Minute)
			for _, kind := range holds.Config.Types {
				for item, stacks := range map[string][]*stack{"A": {holds, lacks}, "public": {holds, lacks}, "X": {holds}} {
					for _, s := range stacks {
						s.load(
							client.Row{Kind: client.KindItem, Type: kind, Item: item, Author: "author", Parent: "P", ItemCreatedAt: at, At: at},
							client.Row{Type: kind, Item: item, User: "W", At: at}, client.Row{Type: kind, Item: item, User: "of " + item, At: at},
						)
					}
				}
				must(holds.Admin.Describe(ctx, client.Ref{Type: kind, Item: "X"}, client.ItemOpts{Locked: new(true)}))
			}
			for _, s := range []*stack{holds, lacks} {
				s.join("team", "W")
				s.join("another team", "U")
				must(s.Admin.Block(ctx, "blocked", client.BlockOpts{}))
				s.Drain()
				s.pass()
			}
			require.NotEqual(t, lacks.toldToOutsiders(), holds.toldToOutsiders(), "while it is public, which also fills every cache")
			for _, kind := range holds.Config.Types {
				conceal(holds, client.Ref{Type: kind, Item: "X"})
			}
			for _, s := range []*stack{holds, lacks} {
				s.Clock.Advance(2 * time.Second)
			}
			assert.Equal(t, lacks.toldToOutsiders(), holds.toldToOutsiders())
			if holds.hasRedis() {
				holds.down(tap.Redis)
				lacks.down(tap.Redis)
				assert.Equal(t, lacks.toldToOutsiders(), holds.toldToOutsiders(), "without Redis")
			}
		})
	}
}

// alsoAsked adds to whoMay the forms of a route that read in other ways.
var alsoAsked = map[string][]asked{
	"POST /v1/counts":       {{body: `{"items":[{"type":"{type}","item":"X"}],"likers":2}`}},
	"GET /v1/likes/{type}":  {{query: "of=W&limit=1"}, {query: "of=W&limit=2"}},
	"GET /v1/likers/{type}": {{query: "item=X&among=W"}, {query: "item=X&reaction=like"}, {query: "item=X&reaction=👍"}, {query: "item=X&limit=50"}},
	"GET /v1/top/{type}":    {{query: "window=all"}, {query: "sort=hot"}, {query: "window=all&parent=P&limit=1"}, {query: "window=all&parent=P&limit=2"}, {query: "window=hour&parent=P"}},
}

var (
	madeUpAnew = regexp.MustCompile(`"(job|made_at|as_of)":"[^"]*"`)
	anyItem    = regexp.MustCompile(`item=[YZ]`)
	listTotal  = regexp.MustCompile(`"total":\d+`)
)

// toldToOutsiders makes every request of whoMay about the item X. Two things may differ: the refusal of a like, and the total of another's list.
func (s *stack) toldToOutsiders() (told []string) {
	headers := []string{"", "Visitor " + secret, "Bearer " + s.User("U").Token, "Bearer " + s.moderator("blocked").Token, "Bearer " + s.viewer("W").Token}
	for _, route := range api.Routes {
		name := route.Method + " " + route.Path
		if _, isFile := servedFiles[route.Path]; isFile || name == "PUT /v1/likes/{type}" {
			continue
		}
		require.NotEmpty(s.t, whoMay[name], name)
		for _, request := range slices.Concat(whoMay[name], alsoAsked[name]) {
			if name == "GET /v1/history/{type}" && request.query == "" {
				// Until the next pass, it has the likes from when the item was public.
				continue
			}
			for _, kind := range s.Config.Types {
				fill := strings.NewReplacer("{type}", kind, "{id}", "none").Replace
				line := fill(name + "?" + anyItem.ReplaceAllString(request.query, "item=X"))
				ask := func(caller int, line, header string) {
					got := s.send("", line, fill(request.body), func(r *http.Request) {
						if header != "" {
							r.Header.Set("Authorization", header)
						}
					})
					body := madeUpAnew.ReplaceAllString(got.Body.String(), "")
					if name == "GET /v1/likes/{type}" {
						body = listTotal.ReplaceAllString(body, "")
					}
					told = append(told, fmt.Sprintln(caller, line, got.Code, got.Header().Get("Cache-Control"), body))
				}
				for caller, header := range headers {
					ask(caller, line, header)
				}
				if actsAs(route) {
					ask(len(headers), line+"&user=U", "Bearer "+s.Token("", auth.Backend))
				}
			}
		}
	}
	return told
}

func TestHidingTakesAllAwayAndUnhidingPutsAllBack(t *testing.T) {
	t.Parallel()
	s := start(t, postsAre(listsAll), with(func(c *config.Config) { c.HotReadsPerSecond = 1 }))
	// So many that a saved ranking rests for long between two looks at what has changed.
	var rows []client.Row
	for i := range 200 {
		rows = append(rows, client.Row{Kind: client.KindTotal, Type: "post", Item: fmt.Sprint("other ", i), Count: 1})
	}
	s.load(rows...)
	for _, user := range []string{"A", "B", "C"} {
		s.like(user, x, client.WithAuthor("W"))
	}
	s.like("A", y, client.WithAuthor("W"))
	s.Drain()
	s.pass()
	shown := func() string {
		received := s.received("W")
		return fmt.Sprint(s.count(x), rankedFor(s.Admin, client.Order{})[0] == "X", received.Total, len(received.Items), s.authors())
	}
	require.Equal(t, "3 true 4 2 [{W 4 4}]", shown())
	require.Equal(t, "3 true 4 2 [{W 4 4}]", shown())

	act := must(s.moderator("M").Describe(ctx, x, client.ItemOpts{Hidden: new(true), Reason: "binned"})).Job
	s.Clock.Advance(time.Second)
	assert.Equal(t, "0 false 1 1 [{W 1 1}]", shown(), "with its job still queued")
	assert.Equal(t, "404 unknown_item", refusedAs(s.User("W").Like(ctx, x)))
	assert.Equal(t, "403", fmt.Sprint(s.send(s.User("A").Token, "GET /v1/items/post?item=X", "").Code))
	s.Drain()
	s.pass()
	assert.Equal(t, "0 false 1 1 [{W 1 1}]", shown())
	assert.EqualValues(t, 1, must(s.Admin.Count(ctx, y)).Count)
	assert.EqualValues(t, 3, must(s.Admin.Count(ctx, x)).Count)

	must(s.moderator("M").Undo(ctx, act, client.UndoOpts{}))
	s.Clock.Advance(time.Second)
	assert.Equal(t, "3 true 4 2 [{W 4 4}]", shown())
	s.hide(x)
	assert.Equal(t, "403 admins_decision", refusedAs(s.moderator("M").Describe(ctx, x, client.ItemOpts{Hidden: new(false)})))
}

func TestRedisThatMissesAHidingIsToldAgain(t *testing.T) {
	t.Parallel()
	for _, conceal := range []func(*stack){func(s *stack) { s.hide(x) }, func(s *stack) { s.putIn("team", x) }} {
		s := startFull(t, postsAre(listsAll))
		s.like("A", x)
		s.Drain()
		require.Equal(t, "X 1", s.top(client.AllTime))
		s.down(tap.Redis)
		conceal(s)
		assert.Zero(t, s.count(x))
		assert.Empty(t, s.top(client.AllTime))
		queued := append(s.queued(), s.Take(s.Config.BulkQueue)...)
		assert.Len(t, s.Deliver(queued...), 1, "it is to come again")
		s.Intercept(nil)
		assert.Empty(t, s.Deliver(queued...))
		assert.Zero(t, s.count(x))
		assert.Empty(t, s.top(client.AllTime))
	}
}

func TestMembershipThatCannotBeCheckedShowsNothing(t *testing.T) {
	t.Parallel()
	s := startFull(t)
	s.join("team", "A")
	s.putIn("team", x)
	s.warm("A", x)
	s.down(tap.DynamoDB)
	assert.Equal(t, "503 ", refusedAs(s.User("A").Count(ctx, x)))
	assert.Equal(t, "503 ", refusedAs(s.User("A").Like(ctx, x)))
	assert.Equal(t, "503 ", refusedAs(s.Admin.Describe(ctx, y, client.ItemOpts{Circle: new("team")})))
}

func TestQueuedLikesAndClaimsMeetTheCircleToo(t *testing.T) {
	t.Parallel()
	s := start(t, postsAre("visitors: true"))
	must(s.visitor(secret).Like(ctx, x))
	s.Drain()
	s.join("team", "member")
	s.putIn("team", x)
	s.Drain()
	s.Flush()
	s.Clock.Advance(time.Second)
	s.down(tap.DynamoDB)
	for _, user := range []string{"member", "outsider"} {
		assert.Nil(t, must(s.User(user).Like(ctx, x)).Count)
	}
	s.Intercept(nil)
	s.claim("outsider", secret)
	s.RequireExact()
	assert.Equal(t, []string{"member"}, s.likers(x))
	assert.Empty(t, s.likes("outsider"))
}

func TestFeedOfManyCirclesTakesOneMoreCall(t *testing.T) {
	t.Parallel()
	s := start(t)
	var public, private []client.Ref
	var rows []client.Row
	for i := range 50 {
		circle := fmt.Sprint("circle ", i)
		public, private = append(public, post(fmt.Sprint("public ", i))), append(private, post(circle))
		rows = append(rows, client.Row{Kind: client.KindItem, Type: "post", Item: circle, Circle: circle}, client.Row{Kind: client.KindMember, Circle: circle, User: "A"})
	}
	s.load(rows...)
	calls := func(refs []client.Ref) map[string]int {
		must(s.User("A").Counts(ctx, refs...))
		return s.Calls(func() { must(s.User("A").Counts(ctx, refs...)) })
	}
	want := calls(public)
	want[tap.DynamoDB]++
	assert.Equal(t, want, calls(private))
	assert.Len(t, s.circles("A"), 50)
}

func TestAnothersListHasNoGapAndNoCursorThatTells(t *testing.T) {
	t.Parallel()
	s := start(t, postsAre(listsAll))
	var rows []client.Row
	var want []string
	for i := range 330 {
		item := fmt.Sprint("secret ", i)
		if i < 3 || i > 320 && i%2 == 0 {
			item = fmt.Sprint("open ", i)
			want = append([]string{item}, want...)
		} else {
			rows = append(rows, client.Row{Kind: client.KindCircle, Type: "post", Item: item, Circle: "team"})
		}
		rows = append(rows, client.Row{Type: "post", Item: item, User: "A", At: time.Unix(1e9+int64(i/3), 0)})
	}
	s.load(rows...)
	var got []string
	for cursor, more := "", true; more; more = cursor != "" {
		page := must(s.User("B").Likes(ctx, "post", client.LikesOpts{Of: "A", Page: client.Page{Limit: 3, Cursor: cursor}}))
		assert.True(t, cursor != "" || len(page.Items) == 3, "the first page is full")
		for _, like := range page.Items {
			got = append(got, like.Item)
		}
		cursor = page.Next
		assert.NotContains(t, string(must(base64.RawURLEncoding.DecodeString(cursor))), "secret")
	}
	assert.Equal(t, want, got)
}

func TestCirclesAreExportedImportedAndErased(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.join("team", "A", "B", "gone")
	s.join("other", "A")
	must(s.Admin.RemoveMember(ctx, "team", "B"))
	s.putIn("team", x)
	s.like("A", x)
	s.like("A", y)
	s.hide(y)
	s.Drain()
	earlier := s.export()
	assert.Contains(t, collect(s.Admin.As("A").Export(ctx, client.ExportOpts{}), func(r client.Row) string { return r.Circle }), "other")
	must(s.Admin.Erase(ctx, "gone"))
	s.load(append(earlier, client.Row{Kind: client.KindMember, Circle: "team", User: "B"})...)

	other := start(t)
	assert.Empty(t, must(other.Admin.Import(ctx, s.export())).Refused)
	assert.Equal(t, "team", must(other.Admin.Item(ctx, x)).Circle, "before any like is stored")
	other.Drain()
	for _, s := range []*stack{s, other} {
		assert.Equal(t, [][]string{{"other", "team"}, nil, nil}, [][]string{s.circles("A"), s.circles("B"), s.circles("gone")})
		assert.Equal(t, "1 1 map[like:1] [like]", s.seenBy("A", x))
		assert.Equal(t, "0 0 map[] []", s.seenBy("A", y))
	}
	assert.Contains(t, s.importText(`{"kind":"circle","type":"post","item":"X"}`).Refused[0].Detail, "circle is missing")
}

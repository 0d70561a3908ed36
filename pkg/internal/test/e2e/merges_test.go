package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (s *stack) merge(merge client.Merge) client.Job {
	id := must(s.Admin.Merge(ctx, merge))
	s.Drain()
	return must(s.Admin.Job(ctx, id))
}

func (s *stack) likedAt(user string) []string {
	return collect(s.Admin.As(user).AllLikes(ctx, "post"), func(l client.Like) string { return fmt.Sprint(l.Item, " ", l.LikedAt.Unix()) })
}

func likeAt(user, item string, second int64) client.Row {
	return client.Row{Type: "post", Item: item, User: user, At: time.Unix(second, 0)}
}

func TestMergedUserBringsAllThatTheyHave(t *testing.T) {
	t.Parallel()
	s := start(t, postsAre("self: false"))
	unliked := likeAt("old", "kept", 90)
	unliked.Unlike = true
	s.load(likeAt("old", "both", 10), likeAt("new", "both", 20), likeAt("old", "only old", 30), likeAt("new", "kept", 40), unliked,
		likeAt("old", "by new", 50), likeAt("new", "by old", 60), likeAt("fan", "by old", 70))
	for item, author := range map[string]string{"by old": "old", "by new": "new", "by victim": "victim"} {
		must(s.Admin.Describe(ctx, post(item), client.ItemOpts{Author: author}))
	}
	must(s.Admin.BlockForAuthor(ctx, "old", "harasser"))
	must(s.Admin.BlockForAuthor(ctx, "victim", "old"))
	s.join("team", "old")
	for range 2 {
		assert.True(t, s.merge(client.Merge{From: "old", Into: "new", Reason: "one person"}).Done)
		s.onceStored(func() {
			assert.Equal(t, []string{"kept 40", "only old 30", "both 20"}, s.likedAt("new"))
			assert.Empty(t, s.likes("old"))
			assert.EqualValues(t, 1, s.count(post("both")))
			assert.Equal(t, []client.Received{{Item: "by new"}, {Item: "by old", Count: 1, Score: 1}},
				slices.SortedFunc(slices.Values(s.received("new").Items), func(a, b client.Received) int { return strings.Compare(a.Item, b.Item) }))
			assert.Empty(t, s.received("old").Items)
			assert.Equal(t, "403 blocked_by_author", refusedAs(s.User("harasser").Like(ctx, post("by new"))))
			assert.Equal(t, "403 blocked_by_author", refusedAs(s.User("new").Like(ctx, post("by victim"))))
			assert.Equal(t, "403 self", refusedAs(s.User("old").Like(ctx, post("by new"))))
			assert.Equal(t, [][]string{{"team"}, nil}, [][]string{s.circles("new"), s.circles("old")})
		})
	}
	entry := must(s.Admin.Audit(ctx, client.AuditFilter{User: "new"}, client.Page{})).Entries[0]
	assert.Equal(t, "user_merge old new one person false", fmt.Sprint(entry.Action, " ", entry.User, " ", entry.Into, " ", entry.Reason, " ", entry.CanUndo))

	s.like("old", z)
	s.unlike("old", post("both"))
	s.Drain()
	must(s.Admin.Erase(ctx, "old"))
	s.onceStored(func() { assert.Equal(t, []string{"Z", "kept", "only old"}, s.likes("new")) })
}

func TestBlockFollowsAMergedUser(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.like("old", x)
	s.like("new", y)
	must(s.Admin.Block(ctx, "old", client.BlockOpts{Reason: "spam"}))
	s.merge(client.Merge{From: "old", Into: "new"})
	assert.Equal(t, "403 blocked", refusedAs(s.User("new").Like(ctx, z)))
	assert.Zero(t, s.count(x)+s.count(y))
	must(s.Admin.Unblock(ctx, "new"))
	s.merge(client.Merge{From: "old", Into: "new"})
	s.onceStored(func() { assert.EqualValues(t, 2, s.count(x)+s.count(y), "a repeat does not block them again") })
}

func TestAuthorThatWasStillQueuedAtAMergeGoesToTheNewItem(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.like("A", x)
	s.merge(client.Merge{Type: "post", From: "X", Into: "Y"})
	s.load(client.Row{Kind: client.KindAuthor, Type: "post", Item: "X", Author: "W", At: s.Clock.Now().Add(-time.Minute)})
	assert.Contains(t, s.received("W").Items, client.Received{Item: "Y", Count: 1, Score: 1})
}

func TestOldIDOfAMergedItemCannotSeemToBeHiddenOrLocked(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.like("A", x)
	must(s.Admin.Merge(ctx, client.Merge{Type: "post", From: "X", Into: "Y"}))
	s.Drain()
	for _, change := range []string{"hidden=true", "locked=true", "circle=team"} {
		s.refuses(s.send(s.Admin.Token, "PUT /v1/items/post?item=X&"+change, ""), 409, "merged into")
	}
}

func TestMergedItemAddsItsTotalsOnceAndKeepsItsRemovals(t *testing.T) {
	t.Parallel()
	s := start(t, postsAre("sorts: [hot], visitors: true"))
	s.Service.Jobs.PageSize = 2
	total := func(item string, n int64) client.Row {
		return client.Row{Kind: client.KindTotal, Type: "post", Item: item, Count: n, At: time.Unix(5, 0)}
	}
	rows := []client.Row{total("X", 100), total("Y", 1000), likeAt("both", "X", 10), likeAt("both", "Y", 20), likeAt("removed", "X", 30)}
	for i := range 40 {
		rows = append(rows, likeAt(fmt.Sprint("user", i), "X", 40))
	}
	s.load(rows...)
	must(s.Admin.Describe(ctx, x, client.ItemOpts{Author: "W", Parent: "P"}))
	must(s.visitor(secret).Like(ctx, x))
	must(s.visitor(otherSecret).Like(ctx, y))
	s.Drain()
	removals := []string{s.remove(client.Removal{Ref: x, Users: []string{"removed"}}), s.remove(client.Removal{Ref: x, Visitors: true})}
	for range 2 {
		s.merge(client.Merge{Type: "post", From: "X", Into: "Y"})
		s.load(rows...)
		s.onceStored(func() { assert.Equal(t, []int64{0, 1100 + 42}, []int64{s.count(x), s.count(y)}) })
	}
	assert.Equal(t, []string{"Y 20"}, s.likedAt("both"))
	assert.Equal(t, []string{"Y"}, rankedFor(s.Admin, client.Order{Sort: client.ByHot, Parent: "P"}))
	assert.Equal(t, []client.Received{{Item: "Y", Count: 1142, Score: 1142}}, s.received("W").Items)
	assert.Equal(t, "Y", must(s.Admin.Item(ctx, x)).MergedInto)

	imported := start(t, postsAre("visitors: true"))
	imported.load(s.export()...)
	for _, s := range []*stack{s, imported} {
		for _, job := range removals {
			s.restore(job)
		}
		s.like("late", x)
		s.onceStored(func() { assert.Equal(t, []int64{0, 1145}, []int64{s.count(x), s.count(y)}) })
	}
}

func TestMergesThatWouldLoseOrShowLikesAreRefused(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.putIn("team", post("private"), post("private too"))
	s.putIn("other", post("other's"))
	s.hide(post("hidden"))
	must(s.Admin.DeleteItem(ctx, post("deleted")))
	must(s.Admin.Erase(ctx, "erased"))
	s.merge(client.Merge{From: "A", Into: "B"})
	s.merge(client.Merge{From: "B", Into: "C"})
	for body, cause := range map[string]string{
		`{"type":"post","from":"private","into":"X"}`:       "in a circle",
		`{"type":"post","from":"private","into":"other's"}`: "in a circle",
		`{"type":"post","from":"hidden","into":"X"}`:        "is hidden",
		`{"type":"post","from":"X","into":"deleted"}`:       "has been deleted",
		`{"from":"D","into":"erased"}`:                      "has been erased",
		`{"from":"C","into":"A"}`:                           "into has been merged into from",
		`{"from":"A","into":"D"}`:                           "merged into another",
	} {
		s.refuses(s.send(s.Admin.Token, "POST /v1/merges", body), 409, cause)
	}
	s.refuses(s.send(s.Admin.Token, "POST /v1/merges", `{"type":"","from":"X","into":"Y"}`), 400, "type")
	s.refuses(s.send(s.Admin.Token, "POST /v1/merges", `{"from":"D","into":"D"}`), 400, "the same")
	assert.Empty(t, s.Take(s.Config.BulkQueue), "so none can go through later")
	assert.True(t, s.merge(client.Merge{Type: "post", From: "private", Into: "private too"}).Done)
	s.like("A", x)
	s.onceStored(func() { assert.Equal(t, []string{"C"}, s.likers(x)) })
}

func TestMergeRacesWithLikesOfBothIDs(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.Consume()
	const people = 24
	together(2*people, func(i int) {
		s.like(fmt.Sprint("user", i/2), []client.Ref{x, y}[i%2])
		if i == people {
			must(s.Admin.Merge(ctx, client.Merge{Type: "post", From: "X", Into: "Y"}))
			must(s.Admin.Merge(ctx, client.Merge{From: "user0", Into: "user1"}))
		}
	})
	s.RequireExact()
	s.Flush()
	assert.Equal(t, []int64{0, people - 1}, []int64{s.count(x), s.count(y)})
}

func TestOldIDMayBeErasedOrDeletedBeforeItsMergeHasRun(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.like("old", z, client.WithAuthor("old"))
	s.like("A", x)
	s.join("team", "old")
	s.Drain()
	must(s.Admin.Merge(ctx, client.Merge{From: "old", Into: "new"}))
	must(s.Admin.Merge(ctx, client.Merge{Type: "post", From: "X", Into: "Y"}))
	merges := s.Take(s.Config.BulkQueue)
	must(s.Admin.Erase(ctx, "old"))
	must(s.Admin.DeleteItem(ctx, x))
	s.Drain()
	assert.Empty(t, s.DeliverFrom(s.Config.BulkQueue, merges...))
	s.onceStored(func() {
		assert.Equal(t, [][]string{{"new"}, {"A"}, nil}, [][]string{s.likers(z), s.likers(y), s.circles("old")})
		assert.Equal(t, []string{"team"}, s.circles("new"))
		assert.EqualValues(t, 1, s.received("new").Total)
	})
}

func TestWhatWentBeforeAMergeStaysGoneWhenTheOldIDIsClearedAgain(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.like("old", z)
	s.like("A", x)
	s.Drain()
	older := s.export()
	clearOldIDs := func() {
		must(s.Admin.Erase(ctx, "old"))
		must(s.Admin.DeleteItem(ctx, x))
		s.Drain()
	}
	clearOldIDs()
	s.merge(client.Merge{From: "old", Into: "new"})
	s.merge(client.Merge{Type: "post", From: "X", Into: "Y"})
	clearOldIDs()

	moved := start(t)
	moved.load(s.export()...)
	for _, s := range []*stack{s, moved} {
		s.load(older...)
		assert.Empty(t, s.likers(z))
		assert.Empty(t, s.likers(y))
	}
}

func TestImportedMergeCannotHaveBeenClearedAfterItWasMade(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.like("A", x)
	merge := client.Row{Kind: client.KindItemMerge, Type: "post", Item: "X", Into: "Y", At: time.Unix(100, 0), ClearedAt: time.Unix(101, 0)}
	refused := must(s.Admin.Import(ctx, []client.Row{merge})).Refused
	require.Len(t, refused, 1)
	assert.Contains(t, refused[0].Detail, "cleared_at is later than at")
	s.onceStored(func() { assert.Equal(t, []string{"A"}, s.likers(x)) })
}

func TestDeletingAnOldIDLetsNoRepeatedImportAddToItsHeir(t *testing.T) {
	t.Parallel()
	s := start(t)
	total := func(item string, count int64) client.Row {
		return client.Row{Kind: client.KindTotal, Type: "post", Item: item, Count: count, At: time.Unix(100, 0)}
	}
	file := []client.Row{total("X", 5), total("Z", 30), {Kind: client.KindAuthor, Type: "post", Item: "Z", Author: "W", At: time.Unix(100, 0)}}
	s.load(file...)
	must(s.Admin.DeleteItem(ctx, z))
	s.Drain()
	s.merge(client.Merge{Type: "post", From: "X", Into: "Y"})
	s.merge(client.Merge{Type: "post", From: "Z", Into: "Y"})
	must(s.Admin.DeleteItem(ctx, x))
	s.Drain()

	s.load(file...)
	assert.EqualValues(t, 5, s.count(y))
	assert.Empty(t, must(s.Admin.Item(ctx, y)).Author)
	s.RequireExact()
}

func TestWhatIsSaidOfAnOldIDReachesItsHeir(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.like("old", z)
	s.like("A", y, client.WithAuthor("old"))
	s.join("team", "old")
	s.merge(client.Merge{From: "old", Into: "new"})
	s.merge(client.Merge{Type: "post", From: "X", Into: "Y"})
	must(s.Admin.RemoveMember(ctx, "team", "old"))
	must(s.Admin.BlockForAuthor(ctx, "old", "harasser"))
	must(s.Admin.Block(ctx, "old", client.BlockOpts{}))
	for range 2 {
		s.load(client.Row{Kind: client.KindTotal, Type: "post", Item: "X", Count: 500})
	}
	assert.Empty(t, s.circles("new"))
	assert.Equal(t, "403 blocked_by_author", refusedAs(s.User("harasser").Like(ctx, y)))
	assert.Equal(t, []int64{0, 501, 0}, []int64{s.count(x), s.count(y), s.count(z)})
}

func TestMergeTakesNothingFromAGoodLikeAndGivesAnOutsiderNothing(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.like("A", y)
	s.like("A", x, client.WithReaction("love"), client.WithAuthor("outsider"))
	s.Drain()
	s.remove(client.Removal{Ref: x, Users: []string{"A"}})
	s.putIn("team", y, z)
	s.merge(client.Merge{Type: "post", From: "X", Into: "Y"})
	s.merge(client.Merge{Type: "post", From: "Z", Into: "Y"})
	assert.Equal(t, map[string]int64{"like": 1}, must(s.Admin.Count(ctx, y)).Reactions)
	assert.Equal(t, "0 0 map[] []", s.seenBy("outsider", y))
	unliked := must(s.User("outsider").Unlike(ctx, post("made up")))
	unliked.Item = "Z"
	assert.Equal(t, unliked, must(s.User("outsider").Unlike(ctx, z)))
}

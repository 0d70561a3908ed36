package e2e

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (s *stack) viewer(name string) *client.Client {
	return s.Client(must(s.Signer.Sign(auth.Grant{User: name, Views: true, Expires: time.Now().Add(1000 * 24 * time.Hour)})))
}

// plainHistory adds up, by the calendar alone, the votes that pass a test.
func plainHistory(votes []client.Row, now time.Time, days int, passes func(client.Row) bool) (history []client.DayScore) {
	scores := map[string]int64{}
	for _, vote := range votes {
		if passes(vote) {
			scores[vote.At.UTC().Format(time.DateOnly)] += map[string]int64{"up": 1, "down": -1}[vote.Reaction]
		}
	}
	for ago := days - 1; ago >= 0; ago-- {
		day := now.UTC().AddDate(0, 0, -ago).Format(time.DateOnly)
		history = append(history, client.DayScore{Day: day, Score: scores[day]})
	}
	return history
}

// commonest lists the values that most votes have.
func commonest(votes []client.Row, n int, of func(client.Row) string) []string {
	counts := map[string]int{}
	for _, vote := range votes {
		counts[of(vote)]++
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })[:n]
}

func TestReplayHistory(t *testing.T) {
	t.Parallel()
	s := start(t, forumVotes)
	s.Clock.Stop()
	forum, votes := forumOf(realEvents(), s.Clock.Now())
	authorOf := map[string]string{}
	for _, p := range forum.Posts {
		authorOf[p.ID] = p.Author
	}
	items := commonest(votes, 10, func(v client.Row) string { return v.Item })
	check := func(when string) {
		s.store()
		now := s.Clock.Now()
		for _, item := range items {
			want := plainHistory(votes, now, 30, func(v client.Row) bool { return v.Item == item })
			require.Equal(t, want, must(s.Admin.History(ctx, "post", client.HistoryOpts{Item: item})).Days, "item %s, %s", item, when)
			author := authorOf[item]
			want = plainHistory(votes, now, 30, func(v client.Row) bool { return authorOf[v.Item] == author })
			require.Equal(t, want, must(s.User(author).History(ctx, "post", client.HistoryOpts{Author: author})).Days, "%s, %s", author, when)
		}
		s.pass()
		whole := must(s.Admin.History(ctx, "post", client.HistoryOpts{Days: 365}))
		require.Equal(t, plainHistory(votes, s.Clock.Now(), 365, func(client.Row) bool { return true }), whole.Days, when)
		assert.WithinDuration(t, now, whole.AsOf, time.Minute)
		s.Clock.Advance(time.Minute)
	}

	assert.Zero(t, must(s.Admin.History(ctx, "post", client.HistoryOpts{})).AsOf)
	for stretch := range slices.Chunk(votes, 2000) {
		s.load(stretch...)
	}
	s.load(client.Row{Type: "post", Item: items[0], User: "undated"}, client.Row{Kind: client.KindTotal, Type: "post", Item: items[0], Count: 9})
	check("after the import")

	for _, user := range commonest(votes, 3, func(v client.Row) string { return v.User }) {
		must(s.Admin.Block(ctx, user, client.BlockOpts{}))
		votes = slices.DeleteFunc(votes, func(v client.Row) bool { return v.User == user })
	}
	check("after the blocks")

	// Of a user's two votes the later reaction stands, with the time of the one on the new item. The votes are in order of time.
	must(s.Admin.Merge(ctx, client.Merge{Type: "post", From: items[1], Into: items[0]}))
	last := map[[2]string]client.Row{}
	for _, vote := range votes {
		if vote.Item == items[1] {
			vote.Item = items[0]
			if own, both := last[[2]string{vote.User, vote.Item}]; both {
				vote.At = own.At
			}
		}
		last[[2]string{vote.User, vote.Item}] = vote
	}
	votes = slices.Collect(maps.Values(last))
	check("after the merge")
}

func TestViewerSeesFiguresOfPublicItemsOnly(t *testing.T) {
	t.Parallel()
	s := startAsWritten(t, postsAre("likers: anyone"))
	for _, ref := range []client.Ref{x, y, z} {
		s.like("A", ref, client.WithAuthor("W"))
	}
	s.store()
	s.putIn("team", y)
	s.hide(z)
	s.join("team", "V")
	s.store()
	s.pass()
	sum := func(c *client.Client, opts client.HistoryOpts) (score int64) {
		for _, day := range must(c.History(ctx, "post", opts)).Days {
			score += day.Score
		}
		return score
	}
	viewer := s.viewer("V")
	for opts, want := range map[client.HistoryOpts][2]int64{
		{}: {1, 2}, {Author: "W"}: {1, 2}, {Item: "X"}: {1, 1}, {Item: "Y"}: {0, 1}, {Item: "Z"}: {0, 1},
	} {
		assert.Equal(t, want, [2]int64{sum(viewer, opts), sum(s.Admin, opts)}, "the viewer's and the admin's of %+v", opts)
	}
	assert.EqualValues(t, 2, sum(s.User("W"), client.HistoryOpts{Author: "W"}))
	feed := s.send(viewer.Token, "POST /v1/counts", `{"items":[{"type":"post","item":"X"},{"type":"post","item":"Y"}],"likers":3}`)
	assert.NotContains(t, feed.Body.String(), `"A"`)
	assert.Equal(t, 1, strings.Count(feed.Body.String(), `"count":1`))
	assert.Regexp(t, `^\{"budget":\{[^{}]*\}\}\s*$`, s.send(viewer.Token, "GET /v1/status", "").Body.String())
	assert.Equal(t, "view", must(viewer.Config(ctx)).Grant)

	for query, cause := range map[string]string{
		"item=X&days=31": "1 to 30", "author=W&days=31": "1 to 30", "days=366": "365", "days=0": "1 to 30", "item=X&author=W": "not both",
	} {
		assert.Contains(t, s.send(viewer.Token, "GET /v1/history/post?"+query, "").Problem.Detail, cause)
	}
}

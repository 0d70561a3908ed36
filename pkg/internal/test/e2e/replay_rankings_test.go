package e2e

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/test/testkit"
	"github.com/stretchr/testify/require"
)

// forumOf makes votes of the real events. A seeded rule gives each its direction, and each item an author, a parent and perhaps a date.
// The times keep their order, and are drawn together towards now so that every window has some.
func forumOf(events [][]string, now time.Time) (testkit.Forum, []client.Row) {
	rng, byID, seen := rand.New(rand.NewPCG(20, 1)), map[string]*testkit.ForumPost{}, map[[2]string]bool{}
	slices.SortStableFunc(events, func(a, b []string) int { return cmp.Compare(a[2], b[2]) })
	var rows []client.Row
	for i, e := range events {
		if seen[[2]string{e[0], e[1]}] {
			continue
		}
		seen[[2]string{e[0], e[1]}] = true
		age := math.Pow(1-float64(i)/float64(len(events)), 3) * float64(60*24*time.Hour)
		row := client.Row{Type: "post", Item: e[1], User: e[0], Reaction: "up", At: now.Add(-time.Duration(age) - time.Second).Truncate(time.Microsecond)}
		p := byID[row.Item]
		if p == nil {
			// Over half of the items share one parent, which on the whole file is too large to be shown whole.
			p = &testkit.ForumPost{ID: row.Item, Author: fmt.Sprint("author", rng.IntN(1+len(events)/40)), Parent: fmt.Sprint("club", max(rng.IntN(10)-5, 0)), Created: row.At}
			if byID[row.Item], row.Author, row.Parent = p, p.Author, p.Parent; rng.IntN(2) == 0 {
				p.Created = row.At.Add(-time.Duration(rng.IntN(100_000)) * time.Second)
				row.ItemCreatedAt = p.Created
			}
		}
		vote := testkit.Vote{Weights: []int64{1}, At: row.At}
		if rng.IntN(10) < 3 {
			row.Reaction, vote.Weights[0] = "down", -1
		}
		p.Votes, rows = append(p.Votes, vote), append(rows, row)
	}
	forum := testkit.Forum{Least: -1, Greatest: 1}
	for _, p := range byID {
		forum.Posts = append(forum.Posts, *p)
	}
	return forum, rows
}

func (s *stack) requireRankings(forum testkit.Forum, when string, parents ...string) {
	for _, parent := range parents {
		for _, order := range testkit.Orders(parent) {
			want := forum.Ranking(order, s.Clock.Now())
			require.NotEmpty(s.t, want, order)
			require.Equal(s.t, want, collect(s.Admin.AllRanks(ctx, "post", order), testkit.RankLine), "%v, %s", order, when)
		}
	}
}

func TestReplayRankings(t *testing.T) {
	t.Parallel()
	s := start(t, forumVotes)
	s.Clock.Stop()
	forum, rows := forumOf(realEvents(), s.Clock.Now())
	for stretch := range slices.Chunk(rows, 2000) {
		s.load(stretch...)
	}
	s.pass()
	s.requireRankings(forum, "after a pass", "", "club0", "club1")
	require.Equal(t, forum.Authors(), s.authors())
	s.Clock.Advance(25 * time.Minute)
	s.requireRankings(forum, "25 minutes later", "", "club0", "club1")
	s.Flush()
	s.requireRankings(forum, "after the flush", "", "club0", "club1")
	require.NotContains(t, s.Log.String(), "Redis failed")
	t.Logf("every ranking of %d posts with %d votes is exact", len(forum.Posts), len(rows))
}

package testkit

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/likes/likes/pkg/client"
)

// Forum works out rankings from a list of posts by the manual's formulas, with no code of the product's.
type Forum struct {
	Posts []ForumPost
	// Least and Greatest are the type's extreme weights.
	Least, Greatest int64
}

// ForumPost is an item that is named or liked.
type ForumPost struct {
	ID, Parent, Author string
	Created            time.Time
	Votes              []Vote
}

// Vote is one person's like: the weight of each reaction held, and when it began. An opening total's votes have no time.
type Vote struct {
	Weights []int64
	At      time.Time
}

// Orders lists every sort and window, among all items or under a parent.
func Orders(parent string) (orders []client.Order) {
	for _, sort := range []client.Sort{"score", "hot", "best", "controversial"} {
		orders = append(orders, client.Order{Window: "all", Sort: sort, Parent: parent})
	}
	for _, window := range []client.Window{"hour", "day", "week", "month"} {
		orders = append(orders, client.Order{Window: window, Sort: "score", Parent: parent})
	}
	return orders
}

// Ranking is what a walk should give at a time, spelled by RankLine.
func (f Forum) Ranking(order client.Order, now time.Time) (lines []string) {
	const day = 24 * time.Hour
	since := map[client.Window]time.Time{
		"hour": now.Add(-time.Hour).Truncate(5 * time.Minute), "day": now.Add(-day).Truncate(time.Hour),
		"week": now.Add(-7 * day).Truncate(6 * time.Hour), "month": now.Add(-30 * day).Truncate(day),
	}[order.Window]
	var ranks []client.Rank
	for _, p := range f.Posts {
		r := f.rank(p, order.Sort, since)
		if order.Parent != "" && p.Parent == order.Parent || order.Parent == "" && (r.Score > 0 || order.Sort != "score") {
			ranks = append(ranks, r)
		}
	}
	slices.SortFunc(ranks, func(a, b client.Rank) int { return cmp.Or(cmp.Compare(b.Rank, a.Rank), cmp.Compare(a.Item, b.Item)) })
	if order.Parent == "" || len(ranks) > 5000 {
		ranks = ranks[:min(len(ranks), 1000)]
	}
	for _, r := range ranks {
		if order.Window != "all" {
			r.Count, r.Rank = 0, 0
		}
		lines = append(lines, RankLine(r))
	}
	return lines
}

func (f Forum) rank(p ForumPost, sort client.Sort, since time.Time) client.Rank {
	r := client.Rank{Item: p.ID}
	var n, ups, downs, scaled float64
	for _, vote := range p.Votes {
		if vote.At.Before(since) {
			continue
		}
		r.Count++
		for _, weight := range vote.Weights {
			r.Score, n, scaled = r.Score+weight, n+1, scaled+float64(weight-f.Least)
			ups, downs = ups+float64(max(cmp.Compare(weight, 0), 0)), downs+float64(max(cmp.Compare(0, weight), 0))
		}
	}
	switch score := float64(r.Score); {
	case sort == "score":
		r.Rank = score
	case sort == "hot":
		r.Rank = float64(cmp.Compare(score, 0))*math.Log10(max(math.Abs(score), 1)) + float64(p.Created.Unix())/45000
	case sort == "best" && scaled > 0:
		const z = 1.281551565545
		mean := scaled / (n * float64(f.Greatest-f.Least))
		r.Rank = (2*n*mean + z*z - z*math.Sqrt(z*z+4*n*mean*(1-mean))) / (2 * (n + z*z))
	case sort == "controversial" && ups*downs > 0:
		r.Rank = math.Pow(ups+downs, min(ups, downs)/max(ups, downs))
	}
	return r
}

// RankLine spells an entry, with its rank rounded.
func RankLine(r client.Rank) string {
	return fmt.Sprintf("%s score %d count %d rank %.6f", r.Item, r.Score, r.Count, r.Rank)
}

// Authors is what a walk of the authors should give.
func (f Forum) Authors() []client.Author {
	sums := map[string]client.Author{}
	for _, p := range f.Posts {
		if r, sum := f.rank(p, "score", time.Time{}), sums[p.Author]; p.Author != "" {
			sums[p.Author] = client.Author{Author: p.Author, Score: sum.Score + r.Score, Count: sum.Count + r.Count}
		}
	}
	best := slices.SortedFunc(maps.Values(sums), func(a, b client.Author) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Author, b.Author))
	})
	return best[:min(len(best), 1000)]
}

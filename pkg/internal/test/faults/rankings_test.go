package faults

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/test/testkit"
)

// forum is the stored posts, with the likes that their edges count.
func (w *world) forum(edges map[edgeID]model.Edge) testkit.Forum {
	weights, items := map[string]int64{"like": 1, "love": -2}, map[model.Ref]model.Item{}
	for _, shard := range rowsOf[model.Shard](w) {
		items[shard.Ref] = append(items[shard.Ref], shard)
	}
	forum := testkit.Forum{Least: -2, Greatest: 1}
	for ref, item := range items {
		slices.SortFunc(item, func(a, b model.Shard) int { return a.Number - b.Number })
		p := testkit.ForumPost{ID: ref.Item, Parent: item[0].Parent(), Author: item[0].Author(), Created: time.UnixMicro(item.Created())}
		for _, e := range edges {
			vote := testkit.Vote{At: time.UnixMicro(e.Began())}
			for _, reaction := range e.Counted() {
				vote.Weights = append(vote.Weights, weights[reaction])
			}
			if e.Ref == ref && len(vote.Weights) > 0 {
				p.Votes = append(p.Votes, vote)
			}
		}
		if ref.Type == "post" && (len(p.Votes) > 0 || item[0].Registered()) {
			forum.Posts = append(forum.Posts, p)
		}
	}
	return forum
}

// checkRankings holds every ranking of posts to the edges. A change that a fault kept from them shows after the next pass.
func (w *world) checkRankings(when string, edges map[edgeID]model.Edge) {
	if w.rankingMayLag {
		return
	}
	// A ranking has 10 seconds to follow, and just around a step of the windows the instances' clocks disagree.
	if w.now = w.now.Add(10*time.Second + 2*maxSkew); w.now.Add(15 * time.Second).Truncate(5 * time.Minute).After(w.now.Add(-15 * time.Second)) {
		w.now = w.now.Add(30 * time.Second)
	}
	forum, ctx := w.forum(edges), context.Background()
	for _, parent := range parents {
		for _, order := range testkit.Orders(parent) {
			w.stats["checks of a ranking"]++
			page, err := w.observer.admin.Ranks(ctx, "post", order, client.Page{})
			var got []string
			for _, r := range page.Items {
				got = append(got, testkit.RankLine(r))
			}
			w.expect(when, fmt.Sprint("the ranking ", order), got, forum.Ranking(order, w.now), err)
		}
	}
	if when == "after reconcile" {
		w.stats["checks of the authors"]++
		page, err := w.observer.admin.Authors(ctx, "post", client.Page{})
		unblocked := slices.DeleteFunc(forum.Authors(), func(a client.Author) bool { return w.truth.blocked(a.Author) })
		w.expect(when, "the authors' ranking", page.Authors, unblocked, err)
	}
}

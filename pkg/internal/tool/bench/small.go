package bench

import (
	"slices"

	vegeta "github.com/tsenart/vegeta/v12/lib"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/config"
)

// smallSample is how many of the real events a small stack is measured on.
const smallSample = 200

// smallMeasures is what a small stack's bill is worked out from. It has no cache, so nothing misses.
type smallMeasures struct {
	measures
	like, visitorsLike usage
	// dearestFeed is the most read units that any user's feed took.
	dearestFeed float64
}

func inSmallSize(c *config.Config) error {
	c.Size = config.Small
	return c.ParseFile([]byte("types: {post: {visitors: true, visitors_per_address: 1000}}"))
}

// spacedOut picks n events at even steps, so that a user is met as often as they are active. It also returns all other events of their users.
func spacedOut(events []client.Row, n int) (picked, earlier []client.Row) {
	step, users := max(len(events)/n, 1), map[string]bool{}
	for i := 0; i < len(events); i += step {
		picked, users[events[i].User] = append(picked, events[i]), true
	}
	for i, e := range events {
		if i%step != 0 && users[e.User] {
			earlier = append(earlier, e)
		}
	}
	return picked, earlier
}

// measureSmall has real users, with all their other likes stored, each like an item that has an author, and then read a feed.
func (b *bench) measureSmall() (m smallMeasures, err error) {
	r, err := b.newRig(inSmallSize, withoutMisses)
	if err != nil {
		return m, err
	}
	defer r.close()
	events, earlier := spacedOut(b.Events, smallSample)
	items, users := idsOf(events)
	if err := b.seed(r, len(earlier), func(i int) (string, string) { return earlier[i].User, earlier[i].Item }); err != nil {
		return m, err
	}
	if err := b.nameAuthors(r, items); err != nil {
		return m, err
	}
	var likes, visitorsLikes, feeds []vegeta.Target
	page := r.feedBody(pageOf(items))
	for _, e := range events {
		visitor := "visitor-" + e.User
		likes, feeds = append(likes, r.like(e.User, e.Item)), append(feeds, r.feed(e.User, page))
		visitorsLikes = append(visitorsLikes, asVisitor(visitor, r.like(visitor, e.Item)))
	}
	if m.like, err = b.meanOf(r, likes); err != nil {
		return m, err
	}
	if m.visitorsLike, err = b.meanOf(r, visitorsLikes); err != nil {
		return m, err
	}
	if m.feed, err = b.meanOf(r, feeds); err != nil {
		return m, err
	}
	for feed := range slices.Chunk(feeds, 1) {
		used, err := b.meanOf(r, feed)
		if m.dearestFeed = max(m.dearestFeed, used.readUnits); err != nil {
			return m, err
		}
	}
	if err := b.checkCounts(r.audience, r.client); err != nil {
		return m, err
	}
	if m.upkeep, err = b.measureUpkeep(r, len(earlier)+2*len(events)); err != nil {
		return m, err
	}
	return m, b.measureBytes(r, &m.measures, users[0], items)
}

// pageOf is a whole feed, also where the data has too few items.
func pageOf(items []string) []string {
	page := slices.Clone(items[:min(len(items), feedItems)])
	for len(page) < feedItems {
		page = append(page, itemName(len(page)))
	}
	return page
}

func (b *bench) meanOf(r *rig, requests []vegeta.Target) (usage, error) {
	used, err := b.metered(r, func() error { return b.send(r, requests) })
	return used.per(len(requests)), err
}

func (m smallMeasures) bills(likesPerSecond float64) (likes, feeds bill) {
	return m.bill(stream{m.like, likesPerSecond, smallLikeSeconds, 1, m.likeReplyBytes}, 0, 0),
		m.bill(stream{m.feed, feedsPerLike * likesPerSecond, smallFeedSeconds, feedItems, m.feedReplyBytes}, 0, 0)
}

func (b *bench) smallVerdicts(m smallMeasures) {
	b.atMost("dollars for an idle month", Footprints[config.Small].idleMonth(m.upkeep).total(), 1)
	b.atMost("write units for a signed-in like", m.like.writeUnits-m.like.rankingUnits, 10)
	b.atMost("write units for a visitor's like", m.visitorsLike.writeUnits-m.visitorsLike.rankingUnits, 11)
	b.atMost("read units for a signed-in feed of 50", m.feed.readUnits, 60)
	b.printf("  The rankings add %.3g write units to a like, which the bill includes. The dearest feed took %g read units.", m.like.rankingUnits, m.dearestFeed)
	passes := daysPerMonth * Footprints[config.Small].runDollars(m.upkeep.pass)
	b.printf("  Reconcile's daily pass adds $%.2f a month for each million likes that are stored.", passes*1e6/float64(m.upkeep.likes))
}

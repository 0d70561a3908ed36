package bench

import (
	"encoding/json"
	"maps"
	"slices"

	vegeta "github.com/tsenart/vegeta/v12/lib"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/config"
)

// measures is what a bill is worked out from, beside the likes.
type measures struct {
	// feed is a warm one. A miss is what one item, or one user's list, adds when Redis has none of it.
	feed, itemMiss, listMiss usage
	upkeep                   upkeep
	// lineBytes is the log line of a request that has one to itself.
	lineBytes                      float64
	likeReplyBytes, feedReplyBytes float64
}

// withoutMisses keeps what is warm so, and has every read reach Redis.
func withoutMisses(c *config.Config) error {
	c.CacheMaxAgeSeconds, c.HotReadsPerSecond = 3600, 0
	return nil
}

func (b *bench) measure() (m measures, err error) {
	r, err := b.newRig(withoutMisses)
	if err != nil {
		return m, err
	}
	defer r.close()
	events := b.Events[:min(len(b.Events), 3000)]
	if err = b.seed(r, len(events), func(i int) (string, string) { return events[i].User, events[i].Item }); err != nil {
		return m, err
	}
	if err = r.emptyCache(); err != nil {
		return m, err
	}
	items, users := idsOf(events)
	var passes [4]usage
	for i, feeds := range [][]vegeta.Target{r.itemFeeds(users[0], items), r.userFeeds(users, items)} {
		for _, pass := range []*usage{&passes[2*i], &passes[2*i+1]} {
			if *pass, err = b.metered(r, func() error { return b.send(r, feeds) }); err != nil {
				return m, err
			}
		}
	}
	m.itemMiss = passes[0].less(passes[1]).per(len(items))
	m.listMiss = passes[2].less(passes[3]).per(len(users))
	m.feed = passes[3].per(len(users))
	if m.upkeep, err = b.measureUpkeep(r, len(events)); err != nil {
		return m, err
	}
	return m, b.measureBytes(r, &m, users[0], items)
}

// measureBytes relies on the first request of an instance having a line to itself.
func (b *bench) measureBytes(r *rig, m *measures, user string, items []string) error {
	if err := r.emptyCache(); err != nil {
		return err
	}
	var feed []client.Ref
	for _, item := range items[:min(len(items), feedItems)] {
		feed = append(feed, r.ref(item))
	}
	r.meter.take()
	counts, err := r.client.As(user).Counts(b.ctx, feed...)
	if err != nil {
		return err
	}
	m.lineBytes = r.meter.take().logBytes
	result, err := r.client.As(user).Like(b.ctx, feed[0])
	m.feedReplyBytes, m.likeReplyBytes = jsonBytes(client.Counts{Items: counts}), jsonBytes(result)
	return err
}

func jsonBytes(answer any) float64 {
	// It has just been decoded.
	body, _ := json.Marshal(answer)
	return float64(len(body))
}

// measureLike is what a warm like of the real data uses, on an item with an author, from its request until it is settled in a batch of the given size.
func (b *bench) measureLike(batch int) (usage, error) {
	r, err := b.newRig(withoutMisses)
	if err != nil {
		return usage{}, err
	}
	defer r.close()
	events := b.Events[:min(len(b.Events), max(40*batch, 200))]
	items, users := idsOf(events)
	if err := b.nameAuthors(r, items); err != nil {
		return usage{}, err
	}
	if err := b.send(r, slices.Concat(r.itemFeeds(users[0], items), r.userFeeds(users, items))); err != nil {
		return usage{}, err
	}
	used, err := b.metered(r, func() error {
		_, err := b.replayInBatches(r, events, batch)
		return err
	})
	return used.per(len(events)), err
}

func idsOf(events []client.Row) (items, users []string) {
	p := popularityOf(events)
	return slices.Sorted(maps.Keys(p.items)), slices.Sorted(maps.Keys(p.users))
}

// itemFeeds has one user read every item.
func (a *audience) itemFeeds(user string, items []string) (feeds []vegeta.Target) {
	for chunk := range slices.Chunk(items, feedItems) {
		feeds = append(feeds, a.feed(user, a.feedBody(chunk)))
	}
	return feeds
}

// userFeeds has every user read the first items.
func (a *audience) userFeeds(users, items []string) (feeds []vegeta.Target) {
	body := a.feedBody(items[:min(len(items), feedItems)])
	for _, user := range users {
		feeds = append(feeds, a.feed(user, body))
	}
	return feeds
}

// send makes one request at a time, so that none waits for another's fill.
func (b *bench) send(r *rig, requests []vegeta.Target) error {
	_, err := b.offer("counting", r.system, load{workers: 1, requests: len(requests), next: counting(func(i int) vegeta.Target { return requests[i] })})
	return err
}

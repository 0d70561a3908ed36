package main

import (
	"fmt"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/inbox"
	"github.com/likes/likes/pkg/internal/price"
	"github.com/likes/likes/pkg/internal/tool/load"
)

// inbox measures what an inbox adds to a like. It then reads the inbox and the history of an author
// who has ten times as many items as another, one of which has ten times as many likes.
func (b *bench) inbox() {
	const pageSize = 20
	sizes := map[string]int{"light": max(b.many/250, 2*inbox.MostUnseen), "heavy": max(b.many/25, 4*inbox.MostUnseen)}
	for _, size := range []string{config.Full, config.Small} {
		r := b.newRig(size, "types: {told: {inbox: true}, quiet: {}}")
		like := func(kind, item, user, author string) {
			must(r.client.As(user).Like(ctx, client.Ref{Type: kind, Item: item}, client.WithAuthor(author)))
		}
		units := map[string]float64{}
		for _, kind := range []string{"told", "quiet"} {
			like(kind, "one", "first", "somebody")
			r.drain()
			units[kind] = r.metered(func() {
				like(kind, "one", "second", "somebody")
				r.drain()
			}).billed[price.WriteUnit]
		}
		b.atMost(size+", write units that an inbox adds to a like", units["told"]-units["quiet"], 2)

		r.meter.inner = r.inBatches
		for author, n := range sizes {
			for i := range n {
				like("told", fmt.Sprint(author, i), load.User(i), author)
			}
			r.drain()
			for i := range n {
				like("told", author, load.User(i), author)
			}
			r.drain()
		}
		r.meter.inner = nil
		r.skip(time.Minute)
		must(r.service.Reconciler.RunToEnd(ctx, false))

		for _, author := range []string{"light", "heavy"} {
			page := func() {
				if got := must(r.client.As(author).Inbox(ctx, client.Page{Limit: pageSize})).Entries; got[0].Count != int64(sizes[author]) {
					panic(fmt.Sprint("the inbox begins with ", got[0]))
				}
			}
			history := func(opts client.HistoryOpts) usage {
				return r.metered(func() { must(r.client.History(ctx, "told", opts)) })
			}
			b.printf("  %s, %d items, and as many likes of one", size, sizes[author])
			b.printf("    a page of %d, with 50 unseen: %s", pageSize, r.metered(page))
			check(r.client.As(author).MarkSeen(ctx, r.parts.Clock.Now()))
			b.printf("    a page of %d, all seen: %s", pageSize, r.metered(page))
			b.printf("    an item's history: %s", history(client.HistoryOpts{Item: author}))
			b.printf("    the author's, first: %s", history(client.HistoryOpts{Author: author}))
			b.printf("    the author's, again: %s", history(client.HistoryOpts{Author: author}))
			b.printf("    the type's, for a year: %s", history(client.HistoryOpts{Days: 365}))
		}
		r.close()
	}
}

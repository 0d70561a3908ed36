package bench

import (
	"fmt"
	"math"
	"sort"

	"github.com/likes/likes/pkg/internal/config"
)

// traffics are the likes a month that are billed, from a blog's up. The full size's targets are for the last.
var traffics = []float64{1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// tariff is what one size costs: its idle month, and the bills of likes and of feeds at so many likes a month.
type tariff struct {
	size  string
	idle  idleMonth
	bills func(traffic float64) (likes, feeds bill)
}

// month leaves out traces.
func (t tariff) month(traffic float64) float64 {
	likes, feeds := t.bills(traffic)
	return t.idle.total() + traffic/1e6*(likes.total()+feedsPerLike*feeds.total())
}

func (t tariff) traces(traffic float64) float64 {
	likes, feeds := t.bills(traffic)
	return traffic / 1e6 * (likes.tracing + feedsPerLike*feeds.tracing)
}

// breakEven is the least traffic, in steps of 10,000 likes a month, at which the full size costs no more than the small one.
func breakEven(small, full tariff) float64 {
	const step, steps = 10_000, 10_000
	traffic := func(i int) float64 { return float64((i + 1) * step) }
	return traffic(sort.Search(steps, func(i int) bool { return full.month(traffic(i)) <= small.month(traffic(i)) }))
}

// batchAt is how many likes arrive in one batch window.
func batchAt(traffic float64) int {
	return int(math.Ceil(traffic / secondsPerMonth * config.Defaults().BatchWindow().Seconds()))
}

// batchedLikes is what a full stack's like uses, by the size of its batch.
type batchedLikes map[int]usage

// at takes the largest batch that was measured and that the traffic fills.
func (l batchedLikes) at(traffic float64) usage {
	batch := batchAt(traffic)
	for ; batch > 1; batch-- {
		if _, measured := l[batch]; measured {
			break
		}
	}
	return l[batch]
}

// wholeBill prices what each size is seen to use, at each traffic.
func (b *bench) wholeBill() error {
	b.printf("\nThe bill at list prices, with no free tier and an author named for each item")
	ofSmall, err := b.measureSmall()
	if err != nil {
		return err
	}
	ofFull, err := b.measure()
	if err != nil {
		return err
	}
	like := batchedLikes{}
	for _, traffic := range traffics {
		if _, measured := like[batchAt(traffic)]; !measured {
			if like[batchAt(traffic)], err = b.measureLike(batchAt(traffic)); err != nil {
				return err
			}
		}
	}
	p := popularityOf(b.Events)
	small := tariff{config.Small, Footprints[config.Small].idleMonth(ofSmall.upkeep), func(traffic float64) (bill, bill) {
		return ofSmall.bills(traffic / secondsPerMonth)
	}}
	full := tariff{config.Full, Footprints[config.Full].idleMonth(ofFull.upkeep), func(traffic float64) (bill, bill) {
		return ofFull.bills(traffic/secondsPerMonth, like.at(traffic), p, config.Defaults().CacheMaxAge().Seconds())
	}}

	b.printf("\nAn idle month in dollars\n  %-6s %6s %9s %11s %8s %10s %6s | measured with", "", "cache", "endpoint", "monitoring", "polling", "reconcile", "total")
	b.idleRow(config.Small, ofSmall.upkeep)
	b.idleRow(config.Full, ofFull.upkeep)

	b.printf("\nDollars per million, with %d feeds of %d for each like, on %d items and %d users", feedsPerLike, feedItems, len(p.items), len(p.users))
	b.printf("  %-26s %8s %6s %5s %8s %5s %6s %5s %6s | %7s %10s %8s", "", "requests", "Lambda", "SQS", "DynamoDB", "Redis", "misses", "logs", "total", "tracing", "access log", "data out")
	b.billRows(small, 1e5)
	b.smallVerdicts(ofSmall)
	b.billRows(full, 1e5, 1e6, 1e8)
	b.fullVerdicts(full.bills(traffics[len(traffics)-1]))
	for _, life := range []float64{10, 600} {
		_, feeds := ofFull.bills(1e6/secondsPerMonth, like.at(1e6), p, life)
		b.printf("  With CacheMaxAgeSeconds=%g, a million feeds cost $%.2f at 1 M likes.", life, feeds.total())
	}
	b.monthTable(small, full)
	return nil
}

func (b *bench) fullVerdicts(likes, feeds bill) {
	b.atMost("dollars per million likes, at the most traffic", likes.total(), 7)
	b.atMost("dollars per million feeds, at the most traffic", feeds.total(), 1.55)
	b.atMost("bytes of log a like, at the most traffic", likes.logs/logBytePrice, 150)
	b.atMost("bytes of log a feed, at the most traffic", feeds.logs/logBytePrice, 150)
}

func (b *bench) monthTable(small, full tariff) {
	b.printf("\nA month in dollars\n  %13s %9s %9s | %10s", "likes a month", small.size, full.size, "traces add")
	b.printf("  %13d %9.2f %9.2f |", 0, small.idle.total(), full.idle.total())
	for _, traffic := range traffics {
		b.printf("  %13.0f %9.2f %9.2f | %10.2f", traffic, small.month(traffic), full.month(traffic), full.traces(traffic))
	}
	overIPv6 := full
	overIPv6.idle.endpoint = 0
	b.printf("  Switch to the full size at %.0f likes a month, or at %.0f with SqsRoute=ipv6.", breakEven(small, full), breakEven(small, overIPv6))
}

func (b *bench) billRows(t tariff, traffics ...float64) {
	for _, traffic := range traffics {
		likes, feeds := t.bills(traffic)
		b.billRow(fmt.Sprintf("%s, %g M likes", t.size, traffic/1e6), likes)
		b.billRow("  their feeds", feeds)
	}
}

func (b *bench) billRow(name string, l bill) {
	b.printf("  %-26s %8.2f %6.2f %5.2f %8.2f %5.2f %6.2f %5.2f %6.2f | %7.2f %10.2f %8.2f", name,
		l.requests, l.lambdaTime, l.sqs, l.dynamo, l.redis, l.misses, l.logs, l.total(), l.tracing, l.accessLog, l.sent)
}

package bench

import (
	"math"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/telemetry"
)

// What a bill assumes, where only a site or AWS could measure it.
const (
	feedsPerLike    = 20
	secondsPerMonth = 30 * 24 * 3600
	// A like's time includes its share of the consumer's.
	likeSeconds, feedSeconds = 0.030, 0.010
	// A small stack waits for DynamoDB: three calls in a row for a like, of which one is a transaction, and three for a feed.
	smallLikeSeconds, smallFeedSeconds = 0.050, 0.030
	functionGigabytes                  = 0.25
	// busyShare is how much of its time an instance spends on requests.
	busyShare      = 0.25
	accessLogBytes = 270
)

// popularity is each item's share of the real events, and each user's.
type popularity struct{ items, users map[string]float64 }

func popularityOf(events []client.Row) popularity {
	p, share := popularity{map[string]float64{}, map[string]float64{}}, 1/float64(len(events))
	for _, e := range events {
		p.items[e.Item] += share
		p.users[e.User] += share
	}
	return p
}

// renewals is how often a second something that lasts for life must be made anew, if it is asked for at random at a rate.
func renewals(rate, life float64) float64 { return rate / (1 + rate*life) }

// missShare is the share of reads that miss a cache, where they fall on its keys by the given shares.
func missShare(shares map[string]float64, readsPerSecond, life float64) (missed float64) {
	for _, share := range shares {
		missed += renewals(share*readsPerSecond, life) / readsPerSecond
	}
	return missed
}

// bill is the dollars that a million requests of one kind cost.
type bill struct {
	requests, lambdaTime, sqs, dynamo, redis, misses, logs float64
	// The rest is not in the total.
	tracing, accessLog, sent float64
}

func (b bill) total() float64 {
	return b.requests + b.lambdaTime + b.sqs + b.dynamo + b.redis + b.misses + b.logs
}

// stream is the requests of one kind.
type stream struct {
	warm                  usage
	perSecond, seconds    float64
	itemsRead, replyBytes float64
}

func (m measures) bill(s stream, itemMisses, listMisses float64) bill {
	// Every few seconds an instance writes one request's line, and another for those that it pooled.
	instances := math.Ceil(s.perSecond * s.seconds / busyShare)
	ownLines := instances * renewals(s.perSecond/instances, telemetry.PoolFor.Seconds()) / s.perSecond
	// Lambda traces one call a second, and 5% of the rest.
	traced := 0.05 + 0.95*renewals(s.perSecond, 1)/s.perSecond
	return bill{
		requests: gatewayPrice + lambdaPrice, lambdaTime: s.seconds * functionGigabytes * gbSecondPrice,
		sqs: s.warm.sqsDollars(), dynamo: s.warm.dynamoDollars(), redis: s.warm.ecpu * ecpuPrice,
		misses:  s.itemsRead*itemMisses*m.itemMiss.storeDollars() + listMisses*m.listMiss.storeDollars(),
		logs:    (s.warm.logBytes + min(2*ownLines, 1)*m.lineBytes) * logBytePrice,
		tracing: traced * tracePrice, accessLog: accessLogBytes * logBytePrice, sent: s.replyBytes * sentBytePrice,
	}
}

// bills are those of likes and of feeds, on a site with so many likes a second.
func (m measures) bills(likesPerSecond float64, like usage, p popularity, cacheLife float64) (likes, feeds bill) {
	feedsPerSecond := feedsPerLike * likesPerSecond
	itemMisses := missShare(p.items, likesPerSecond+feedItems*feedsPerSecond, cacheLife)
	listMisses := missShare(p.users, likesPerSecond+feedsPerSecond, cacheLife)
	return m.bill(stream{like, likesPerSecond, likeSeconds, 1, m.likeReplyBytes}, itemMisses, listMisses),
		m.bill(stream{m.feed, feedsPerSecond, feedSeconds, feedItems, m.feedReplyBytes}, itemMisses, listMisses)
}

package faults

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/tool/local"
)

const maxDrainRounds = 2000

// message was sent and is not yet acknowledged.
type message struct {
	queue.Delivery
	url     string
	visible time.Time
}

func (w *world) enqueue(url, body string, delay time.Duration) {
	if url == w.stores.Config.ChangeQueue {
		w.hear(body)
		return
	}
	m, err := queue.Decode(body)
	if c := w.stores.Config; err != nil || url != c.LiveQueue && url != c.BulkQueue {
		w.failf("a message was dead-lettered, or is unreadable (%v): %s", err, body)
		return
	}
	w.truth.add(m)
	if w.fault(0.15, "message delayed", "queue") {
		delay += w.upTo(2 * time.Second)
	}
	w.sent++
	w.queued = append(w.queued, &message{queue.Delivery{ID: strconv.Itoa(w.sent), Body: body}, url, w.now.Add(delay)})
	w.logf("queued #%d %s", w.sent, body)
}

// takeBatch draws visible messages of one queue, in any order.
func (w *world) takeBatch(hide time.Duration) (batch []*message) {
	size := 1 + w.rng.IntN(12)
	for _, i := range w.rng.Perm(len(w.queued)) {
		m := w.queued[i]
		if len(batch) == size || m.visible.After(w.now) || len(batch) > 0 && m.url != batch[0].url {
			continue
		}
		m.Attempt, m.visible = m.Attempt+1, w.now.Add(hide)
		if w.fault(0.08, "message duplicated", "#"+m.ID) {
			twin := *m
			twin.ID, twin.visible = m.ID+"'", w.now.Add(w.upTo(2*time.Second))
			w.queued = append(w.queued, &twin)
		}
		batch = append(batch, m)
	}
	return batch
}

// consume starts a consumer, and reports whether there was anything for it.
func (w *world) consume() bool {
	const timeout = time.Minute
	batch := w.takeBatch(timeout)
	if len(batch) == 0 {
		return false
	}
	var deliveries []queue.Delivery
	var ids []string
	for _, m := range batch {
		deliveries, ids = append(deliveries, m.Delivery), append(ids, m.ID)
	}
	consumer := pick(w.scheduler, w.instances).Consumer
	w.spawn(fmt.Sprint("consumer", ids), timeout, func(ctx context.Context, a *actor) {
		response, err := consumer.Handle(ctx, local.Event(batch[0].url, deliveries))
		for _, m := range batch {
			m.visible = w.now.Add(retryWait(m.Attempt))
			if err == nil && !a.dead && !slices.Contains(response.BatchItemFailures, events.SQSBatchItemFailure{ItemIdentifier: m.ID}) {
				w.queued = slices.DeleteFunc(w.queued, func(other *message) bool { return other == m })
			}
		}
	})
	return true
}

// retryWait lets the first retries come at once, which makes for more races. The later ones wait, if far less
// than the consumer asks for, or the lease of a function that has crashed would outlast them all.
func retryWait(attempt int) time.Duration {
	if attempt < queue.MaxAttempts/2 {
		return 0
	}
	return 10 * time.Second
}

// drain runs consumers, two at a time, until the queues are empty.
func (w *world) drain() {
	for round := 0; len(w.queued) > 0 && len(w.failures) == 0; round++ {
		if round == maxDrainRounds {
			w.failf("the queues do not empty: %s", w.queued[0].Body)
		}
		if first, second := w.consume(), w.consume(); !first && !second {
			w.now = w.now.Add(200 * time.Millisecond)
		}
		w.finishAll()
	}
}

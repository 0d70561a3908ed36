// Package consumer turns a batch of queued messages into stored rows.
package consumer

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/core/jobs"
	"github.com/likes/likes/pkg/internal/core/ledger"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

const (
	reportMargin      = 8 * time.Second
	maxBackoffSeconds = 900
	lagSamples        = 50
)

// Filters builds the Bloom filters that readers order.
type Filters interface {
	BuildFilter(context.Context, model.FilterOrder) error
}

// Consumer handles batches from the live and the bulk queue.
type Consumer struct {
	Ledger     *ledger.Ledger
	Jobs       *jobs.Jobs
	Filters    Filters
	Clock      clock.Clock
	Live, Bulk queue.Lane
	Sink       *telemetry.Sink
}

type delivery struct {
	queue.Delivery
	message    model.Message
	tasks      []ledger.Task
	err        error
	unreadable bool
}

// Handle stores a batch, and lists the messages that must come again.
func (c *Consumer) Handle(ctx context.Context, event events.SQSEvent) (events.SQSEventResponse, error) {
	response := events.SQSEventResponse{BatchItemFailures: []events.SQSBatchItemFailure{}}
	if len(event.Records) == 0 {
		return response, nil
	}
	ctx, invocation := c.Sink.Begin(ctx)
	lane := c.Live
	if strings.HasSuffix(event.Records[0].EventSourceARN, ":"+path.Base(c.Bulk.URL)) {
		lane = c.Bulk
	}
	deliveries := decode(event.Records)
	work, cancel := clock.Before(ctx, reportMargin)
	defer cancel()
	c.storeChanges(work, deliveries)
	c.runJobs(work, deliveries)
	for _, d := range c.giveBack(ctx, lane, deliveries) {
		response.BatchItemFailures = append(response.BatchItemFailures, events.SQSBatchItemFailure{ItemIdentifier: d.ID})
	}
	invocation.End(ctx, "batch", slog.String("queue", lane.Name), slog.Int("messages", len(deliveries)))
	return response, nil
}

func decode(records []events.SQSMessage) []*delivery {
	deliveries := make([]*delivery, len(records))
	for i, r := range records {
		attempt, _ := strconv.Atoi(r.Attributes[queue.ReceiveCount])
		d := &delivery{Delivery: queue.Delivery{ID: r.MessageId, Receipt: r.ReceiptHandle, Body: r.Body, Attempt: attempt}}
		if d.message, d.err = queue.Decode(r.Body); d.err != nil {
			d.message, d.unreadable = model.Message{}, true
		}
		deliveries[i] = d
	}
	return deliveries
}

// storeChanges merges the batch into one task per edge and one per item.
func (c *Consumer) storeChanges(ctx context.Context, deliveries []*delivery) {
	var tasks ledger.Tasks
	for _, d := range deliveries {
		d.tasks = tasks.Add(d.message)
	}
	// Each task holds its own error.
	_ = c.Ledger.Apply(ctx, tasks.All)

	now := c.Clock.Now()
	for i, d := range deliveries {
		for _, task := range d.tasks {
			d.err = cmp.Or(task.Err(), d.err)
		}
		if changes := d.message.Changes; d.err == nil && len(changes) > 0 {
			telemetry.Count(ctx, telemetry.ChangesStored, len(changes))
			if changes[0].Cause == model.CauseLive && i%(len(deliveries)/lagSamples+1) == 0 {
				telemetry.Time(ctx, telemetry.StoreLag, now.Sub(model.Time(changes[0].Received)))
			}
		}
	}
}

func (c *Consumer) runJobs(ctx context.Context, deliveries []*delivery) {
	for _, d := range deliveries {
		if d.err == nil && d.message.Job != nil {
			d.err = c.Jobs.Step(ctx, *d.message.Job)
		}
		if d.err == nil && d.message.Filter != nil {
			d.err = c.Filters.BuildFilter(ctx, *d.message.Filter)
		}
	}
}

// giveBack buries the hopeless messages, and returns the other failed ones with a growing delay.
func (c *Consumer) giveBack(ctx context.Context, lane queue.Lane, deliveries []*delivery) []queue.Delivery {
	var again []queue.Delivery
	var lastErr error
	for _, d := range deliveries {
		if d.err == nil {
			continue
		}
		telemetry.Count(ctx, telemetry.MessagesFailed, 1)
		if d.unreadable || d.Attempt >= queue.MaxAttempts {
			cause := fmt.Errorf("delivery %d failed: %w", d.Attempt, d.err)
			err := lane.Bury(ctx, d.Delivery, cause)
			if err == nil {
				telemetry.Log(ctx).Error("dead letter", "message_id", d.ID, "error", cause)
				continue
			}
			telemetry.Log(ctx).Error("a message could not be buried", "message_id", d.ID, "error", err)
		}
		again, lastErr = append(again, d.Delivery), d.err
	}
	if len(again) > 0 {
		telemetry.Log(ctx).Error("messages will come again", "messages", len(again), "error", lastErr)
		if err := lane.Postpone(ctx, again, func(d queue.Delivery) int32 { return BackoffSeconds(d.Attempt) }); err != nil {
			telemetry.Log(ctx).Error("messages will come again only after the queue's visibility timeout", "error", err)
		}
	}
	return again
}

// BackoffSeconds is the wait after a failed delivery. The waits add up to far more
// than an hour, so an outage that long dead-letters nothing.
func BackoffSeconds(attempt int) int32 {
	return min(int32(1)<<min(max(attempt-1, 0), 10), maxBackoffSeconds)
}

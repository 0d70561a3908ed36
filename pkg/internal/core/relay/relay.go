// Package relay does the work that needs the internet: it fetches issuers' keys and calls webhooks.
// Every address comes from likes.yaml or from an issuer's discovery document.
package relay

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/telemetry"
)

const (
	// Timeout bounds one fetch with its discovery, and one post with its reply.
	Timeout = 10 * time.Second
	// Every is the schedule's period.
	Every = 5 * time.Minute

	maxReplyBytes = 64 << 10
)

// Parts is what a relay is made from.
type Parts struct {
	Config   config.Config
	DynamoDB store.API
	SQS      queue.API
	Clock    clock.Clock
	Log      *slog.Logger
	// Secret reads a webhook's secret.
	Secret func(context.Context, config.Secret) (string, error)
	// Timeout, if zero, is the package's.
	Timeout time.Duration
}

// Relay is one instance of the function.
type Relay struct {
	lane      queue.Lane
	sink      *telemetry.Sink
	clock     clock.Clock
	fetcher   fetcher
	receivers map[string]*receiver
}

// New makes no call.
func New(p Parts) *Relay {
	c := p.Config
	if p.Timeout == 0 {
		p.Timeout = Timeout
	}
	client := newClient()
	r := &Relay{
		lane: queue.RelayLane(p.SQS, c), sink: &telemetry.Sink{Log: p.Log, Stack: c.Stack, Now: p.Clock.Now, LogOnly: !c.CustomMetrics()}, receivers: map[string]*receiver{},
		clock: p.Clock,
		fetcher: fetcher{
			issuers: c.File.FetchedIssuers(), client: client, timeout: p.Timeout, clock: p.Clock,
			store: &store.Store{DB: p.DynamoDB, CountersTable: c.CountersTable, Clock: p.Clock},
		},
	}
	for _, hook := range c.File.Webhooks {
		r.receivers[hook.Name] = newReceiver(hook, client, p)
	}
	return r
}

// newClient follows no redirect.
func newClient() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost, transport.MaxResponseHeaderBytes = queue.MaxBatch, maxReplyBytes
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// Refresh is the scheduled run: it fetches every issuer's keys. A failure is logged and counted.
func (r *Relay) Refresh(ctx context.Context) {
	ctx, invocation := r.sink.Begin(ctx)
	r.fetcher.refreshAll(ctx)
	invocation.End(ctx, "keys", slog.Int("issuers", len(r.fetcher.issuers)))
}

// Prepare is the run at a deploy. It fetches every issuer's keys, and names each issuer
// that is left with none and each webhook whose secret cannot be used.
func (r *Relay) Prepare(ctx context.Context) error {
	ctx, invocation := r.sink.Begin(ctx)
	defer invocation.End(ctx, "prepare")
	return errors.Join(r.fetcher.ensureAll(ctx), r.CheckSecrets(ctx))
}

// CheckSecrets names each webhook's secret that cannot be used.
func (r *Relay) CheckSecrets(ctx context.Context) error {
	return errors.Join(each(slices.Collect(maps.Values(r.receivers)), func(receiver *receiver) error {
		_, err := receiver.signer(ctx)
		return err
	})...)
}

// Handle runs a batch's errands side by side, and lists those that SQS must deliver again.
func (r *Relay) Handle(ctx context.Context, event events.SQSEvent) (events.SQSEventResponse, error) {
	ctx, invocation := r.sink.Begin(ctx)
	response := events.SQSEventResponse{BatchItemFailures: []events.SQSBatchItemFailure{}}
	for i, err := range each(event.Records, func(m events.SQSMessage) error { return r.run(ctx, m.Body) }) {
		if err != nil {
			id := event.Records[i].MessageId
			telemetry.Log(ctx).Error("an errand will come again", "message_id", id, "error", err)
			response.BatchItemFailures = append(response.BatchItemFailures, events.SQSBatchItemFailure{ItemIdentifier: id})
		}
	}
	invocation.End(ctx, "batch", slog.String("queue", r.lane.Name), slog.Int("messages", len(event.Records)))
	return response, nil
}

// run fails only if DynamoDB or SQS does. An errand that must wait is sent anew with a delay, not hidden:
// a hidden message counts against SQS's limit on those in flight, which one dead receiver could use up for all.
func (r *Relay) run(ctx context.Context, body string) error {
	errand, err := queue.DecodeErrand(body)
	switch {
	case err != nil:
		return r.bury(ctx, body, err)
	case errand.Post != nil:
		return r.post(ctx, *errand.Post)
	}
	wait, err := r.fetcher.prompt(ctx, *errand.Fetch)
	if wait > 0 {
		return r.lane.SendErrand(ctx, errand, int32((wait+time.Second-1)/time.Second))
	}
	return err
}

func (r *Relay) bury(ctx context.Context, body string, cause error) error {
	if err := r.lane.Bury(ctx, queue.Delivery{Body: body}, cause); err != nil {
		return fmt.Errorf("%w; and it could not be buried: %w", cause, err)
	}
	telemetry.Log(ctx).Error("dead letter", "error", cause)
	return nil
}

// each works on all items at once, and returns their errors in order.
func each[T any](items []T, work func(T) error) []error {
	results := make([]error, len(items))
	var running sync.WaitGroup
	for i, item := range items {
		running.Go(func() { results[i] = work(item) })
	}
	running.Wait()
	return results
}

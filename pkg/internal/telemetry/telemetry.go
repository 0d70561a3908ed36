// Package telemetry writes JSON log lines, which also carry the metrics in CloudWatch's embedded format.
package telemetry

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"time"

	"github.com/aws/aws-lambda-go/lambdacontext"
)

// Invocation gathers the metrics of one request, batch or run.
type Invocation struct {
	// ID is Lambda's request id, where there is one.
	ID   string
	sink *Sink

	mu sync.Mutex
	figures
}

type invocationKey struct{}

// Begin starts an invocation, which the returned context carries.
func (s *Sink) Begin(ctx context.Context) (context.Context, *Invocation) {
	inv := &Invocation{sink: s}
	if lambda, ok := lambdacontext.FromContext(ctx); ok {
		inv.ID = lambda.AwsRequestID
	} else {
		inv.ID = rand.Text()
	}
	return context.WithValue(ctx, invocationKey{}, inv), inv
}

// Log returns a logger that names the invocation.
func Log(ctx context.Context) *slog.Logger {
	if inv, ok := ctx.Value(invocationKey{}).(*Invocation); ok {
		return inv.sink.Log.With("request_id", inv.ID)
	}
	return slog.New(slog.DiscardHandler)
}

// Count adds n to a metric.
func Count(ctx context.Context, m Metric, n int) { Sample(ctx, m, float64(n)) }

// Time records a duration.
func Time(ctx context.Context, m Metric, d time.Duration) {
	Sample(ctx, m, float64(d.Microseconds())/1000)
}

// Sample records one value of a metric.
func Sample(ctx context.Context, m Metric, value float64) {
	if inv, ok := ctx.Value(invocationKey{}).(*Invocation); ok {
		inv.mu.Lock()
		defer inv.mu.Unlock()
		inv.add(m, value)
	}
}

// End writes the invocation's line, with its metrics.
func (inv *Invocation) End(ctx context.Context, message string, attrs ...slog.Attr) {
	inv.mu.Lock()
	defer inv.mu.Unlock()
	inv.write(ctx, message, append(attrs, inv.embedded(inv.sink, inv.sink.Now())...))
}

// EndRoutine is End for an invocation of which there may be thousands a second. Its metrics
// may be pooled with those of others, and it then has a line only if it is notable.
func (inv *Invocation) EndRoutine(ctx context.Context, notable bool, message string, attrs ...slog.Attr) {
	inv.mu.Lock()
	pooled := inv.sink.pool(inv.figures)
	inv.mu.Unlock()
	if !pooled {
		inv.End(ctx, message, attrs...)
	} else if notable {
		inv.write(ctx, message, attrs)
	}
}

func (inv *Invocation) write(ctx context.Context, message string, attrs []slog.Attr) {
	inv.sink.Log.LogAttrs(ctx, slog.LevelInfo, message, append(attrs, slog.String("request_id", inv.ID))...)
}

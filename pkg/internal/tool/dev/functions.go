package dev

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/core/reconcile"
	"github.com/likes/likes/pkg/internal/service"
	"github.com/likes/likes/pkg/internal/tool/local"
)

const (
	reconcileEvery = 5 * time.Minute
	// lastBatchGrace is how long an abort lets the consumer go on with its batch.
	lastBatchGrace = time.Second
)

// functions is one instance of the service, with the triggers and the schedule that drive it.
type functions struct {
	service *service.Service
	handler http.Handler
	// stop waits for the consumer's last batches, and cutBatches makes those fail.
	stop, cutBatches func()
}

func (s *Server) startFunctions() (*functions, error) {
	o, parts := s.options, s.stack.Parts(s.options.Log)
	parts.DynamoDB, parts.SQS = s.tables, s.queues
	instance, err := service.New(parts)
	if err != nil {
		return nil, err
	}
	instance.Verifier.Trust(s.Signer)
	for _, signer := range o.Trusted {
		instance.Verifier.Trust(signer)
	}

	stopRelay, err := s.startRelay(parts)
	if err != nil {
		return nil, err
	}

	batches, cutBatches := context.WithCancel(context.Background())
	consume := s.queues.consumedBy(until(batches, instance.Consumer.Handle))
	stopTriggers := local.RunTriggers(o.Log, local.Triggers(s.stack.Config, s.stack.SQS, o.Window, consume)...)
	stopSchedule := schedule(instance.Clock, reconcileEvery, func(ctx context.Context) {
		// Every run works on a pass, so that the authors' ranking is not a day away. A run logs its own failure.
		_, _ = instance.Reconciler.Handle(ctx, reconcile.Event{Mode: reconcile.Full})
	})
	stop := func() { stopSchedule(); stopTriggers(); cutBatches(); stopRelay() }
	return &functions{instance, Handler(instance, s.Signer), stop, cutBatches}, nil
}

func (f *functions) abort() {
	defer time.AfterFunc(lastBatchGrace, f.cutBatches).Stop()
	f.stop()
}

// until makes a function's invocations fail once cut has ended.
func until(cut context.Context, invoke local.Invoke) local.Invoke {
	return func(ctx context.Context, event events.SQSEvent) (events.SQSEventResponse, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(cut, cancel)()
		return invoke(ctx, event)
	}
}

func schedule(clk clock.Clock, every time.Duration, run func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for clk.Sleep(ctx, every) == nil {
			run(ctx)
		}
	})
	return func() { cancel(); running.Wait() }
}

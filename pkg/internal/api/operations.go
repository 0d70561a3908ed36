package api

import (
	"context"
	"encoding/json"
	"math"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/api/access"
	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/core/budget"
	"github.com/likes/likes/pkg/internal/core/reconcile"
)

// verifyStep is about how long one request verifies, so that its caller can show progress.
const verifyStep = 3 * time.Second

func health(call func() error) client.Health {
	began := time.Now()
	err := call()
	return client.Health{OK: err == nil, Millis: float64(time.Since(began).Microseconds()) / 1000}
}

func (a *API) status(r *request) (any, error) {
	if !a.may(r, access.Administer, r.subject) {
		return map[string]client.Budget{"budget": a.budget(r.ctx)}, nil
	}
	status := client.Status{Size: a.Config.Size}
	// A job's step can pass a message on, so no order of reading makes this a snapshot.
	for _, lane := range a.Lanes {
		queued, err := lane.Depth(r.ctx)
		if err != nil {
			return nil, err
		}
		dead, err := lane.Dead.Depth(r.ctx)
		if err != nil {
			return nil, err
		}
		// The totals say what is not stored yet, and a webhook's event is.
		if !lane.Errands {
			status.Queued, status.DeadLetters = status.Queued+queued, status.DeadLetters+dead
		}
		status.Queues = append(status.Queues, client.QueueStatus{Name: lane.Name, Queued: queued, DeadLetters: dead})
	}
	status.Redis = health(func() error { return a.Cache.Ping(r.ctx) })
	if status.Redis.OK {
		status.RedisMemory = client.Memory(a.Cache.Memory(r.ctx))
	}
	status.DynamoDB = health(func() error {
		reconciled, err := a.Reconciler.Status(r.ctx)
		status.Reconcile = client.Reconciled(reconciled)
		return err
	})
	status.Budget = a.budget(r.ctx)
	return status, nil
}

// budget leaves out the spending if the guard's account cannot be read, which the status shows as DynamoDB being down.
func (a *API) budget(ctx context.Context) (answer client.Budget) {
	monthly, now := a.Config.MonthlyBudget, a.Clock.Now()
	if monthly != 0 {
		answer.Monthly = new(monthly.Dollars())
	}
	var account budget.Account
	if _, err := a.Store.LoadNote(ctx, budget.Note, &account); err != nil || !account.Month.Equal(budget.MonthOf(now)) {
		return answer
	}
	answer.Spent = new(math.Round(100*account.Spent()) / 100)
	answer.AsOf = &account.AsOf
	if until := account.ClosedUntil(monthly.Dollars(), now); !until.IsZero() {
		answer.ClosedUntil = &until
	}
	return answer
}

func (a *API) inspect(r *request) (any, error) {
	ref, err := r.ref()
	if err != nil {
		return nil, err
	}
	found, err := a.Reconciler.Inspect(r.ctx, ref)
	if err != nil {
		return nil, err
	}
	answer := client.Inspection{
		Type: ref.Type, Item: ref.Item, Cached: found.Cached, Pending: found.Pending,
		Stored: found.Stored.Count().People, Shards: len(found.Stored), Author: found.Stored[0].Author(), Parent: found.Stored[0].Parent(),
	}
	for _, shard := range found.Stored {
		answer.Hidden += shard.Uncounted
	}
	return answer, nil
}

func reportOf(r reconcile.Report) client.Report {
	return client.Report{
		Done: r.Done, ReportOnly: r.ReportOnly, Phase: r.Phase, Checked: client.Checked(r.Checked),
		Found: r.Found, Repaired: r.Repaired, Deferred: r.Deferred, Skipped: r.Skipped,
		Differences: convert(r.Differences, func(d reconcile.Difference) client.Difference { return client.Difference(d) }),
	}
}

// verify keeps no state: the pass travels with its caller.
func (a *API) verify(r *request) (any, error) {
	var step struct {
		State string `json:"state"`
	}
	if err := r.body(maxBodyBytes, &step); err != nil {
		return nil, err
	}
	l, pass := list{"verify"}, a.Reconciler.NewPass()
	if step.State == "" {
		r.logAction("verify", nil)
	} else if state, err := l.open(step.State); err != nil || json.Unmarshal([]byte(state), pass) != nil || pass.Check() != nil {
		return nil, badRequest("state is damaged; start again without it")
	}
	deadline, _ := r.ctx.Deadline()
	report, err := a.Reconciler.Verify(r.ctx, pass, time.Until(deadline)-verifyStep)
	if err != nil || report.Done {
		return client.VerifyStep{Report: reportOf(report)}, err
	}
	state, err := json.Marshal(pass)
	return client.VerifyStep{State: l.seal(string(state)), Report: reportOf(report)}, err
}

func lettersOf(lane queue.Lane, deliveries []queue.Delivery) []client.DeadLetter {
	return convert(deliveries, func(d queue.Delivery) client.DeadLetter {
		body := []rune(d.Body)
		return client.DeadLetter{ID: d.ID, Queue: lane.Name, Cause: d.Failure, Body: string(body[:min(len(body), 500)])}
	})
}

func (a *API) deadLetters(r *request) (any, error) {
	limit, err := r.limit()
	answer := client.DeadLetters{Letters: []client.DeadLetter{}}
	for _, lane := range a.Lanes {
		if err == nil {
			var letters []queue.Delivery
			letters, err = lane.DeadLetters(r.ctx, limit-len(answer.Letters))
			answer.Letters = append(answer.Letters, lettersOf(lane, letters)...)
		}
	}
	return answer, err
}

func (a *API) redrive(r *request) (any, error) {
	limit, err := r.limit()
	if err != nil {
		return nil, err
	}
	answer := client.Redriven{Sent: []client.DeadLetter{}, Kept: []client.DeadLetter{}}
	defer func() { r.logAction("redrive", err, "sent", len(answer.Sent)) }()
	for _, lane := range a.Lanes {
		sent, kept, err := lane.Redrive(r.ctx, limit-len(answer.Sent)-len(answer.Kept))
		if err != nil {
			return nil, err
		}
		answer.Sent, answer.Kept = append(answer.Sent, lettersOf(lane, sent)...), append(answer.Kept, lettersOf(lane, kept)...)
	}
	return answer, nil
}

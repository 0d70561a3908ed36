package writer

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/core/ledger"
	"github.com/likes/likes/pkg/internal/core/limits"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

// tries is how many transactions a write may lose before it is queued. Each costs as much as one that wins.
const tries = 3

// Direct is the Intake of a small stack. It stores a write before answering, and queues one that it cannot
// store. A full stack uses only Queue and Charge, while Redis is down.
type Direct struct {
	Store    *store.Store
	Ledger   *ledger.Ledger
	Limits   limits.Stored
	Refusals *Refusals
	Live     queue.Queue
	Clock    clock.Clock

	busy busyItems
}

// Take stores a write, and answers with the item's count. If the item is contended or the store fails, it queues the write.
func (d *Direct) Take(ctx context.Context, w Write) (Result, error) {
	if d.busy.has(w.Ref, d.Clock.Now()) {
		return d.Queue(ctx, w)
	}
	rows, message, err := d.admit(ctx, w)
	if err != nil {
		return d.queueIfLetIn(ctx, w, message, err)
	}
	stored, err := d.store(ctx, rows, message, w.Limits.User)
	switch {
	case err == nil:
		return d.resultOf(ctx, w, rows, message, stored), nil
	case IsRefusal(err):
		return Result{}, err
	case store.Contended(err):
		// The transaction would have taken from the user's limit.
		return d.queueIfLetIn(ctx, w, message, d.Limits.TakeFromUser(ctx, store.NoRows(), w.Key().Owner, w.Limits.User))
	}
	telemetry.Log(ctx).Warn("a write could not be stored, and is queued", "error", err)
	// The transaction may have been made, so it is too late to refuse. The write still counts against the next.
	_ = d.Charge(ctx, w.Key().Owner, w.Limits.User)
	return d.send(ctx, message)
}

// Queue applies the limits in the store, and then queues a write without trying to store it.
func (d *Direct) Queue(ctx context.Context, w Write) (Result, error) {
	rows, message, err := d.admit(ctx, w)
	if err == nil {
		err = d.Limits.TakeFromUser(ctx, rows, w.Key().Owner, w.Limits.User)
	}
	return d.queueIfLetIn(ctx, w, message, err)
}

// Charge takes one write from a user's limit, which is kept in memory while the store fails.
func (d *Direct) Charge(ctx context.Context, user model.UserKey, limit model.Limit) error {
	if err := d.Limits.TakeFromUser(ctx, store.NoRows(), user, limit); err == nil || IsRefusal(err) {
		return err
	}
	return d.Refusals.take(limit)
}

// admit reads the user, their edge, their limits and the item in one call. Unless they refuse the write, it takes from the address's
// limits. The user's own is left, to ride on the write of their row. The message is good after any error but a refusal.
func (d *Direct) admit(ctx context.Context, w Write) (store.Rows, model.Message, error) {
	began, key, l := d.Clock.Now(), w.Key(), w.Limits
	rows, err := d.Store.Read(ctx, store.Keys{Edges: []model.EdgeKey{key}, Users: []model.UserKey{key.Owner}, Shards: []model.ShardKey{w.Head()}, Limits: l.names()})
	var counted model.Sums
	if err == nil && w.Room.PerItem > 0 && w.Adds() {
		counted, err = d.reactionsOf(ctx, rows.Shards[w.Head()], w.Reaction())
	}
	if err != nil {
		return rows, w.Message(Prior{}, began), cmp.Or(w.Refusal(Prior{}, nil, began), err)
	}
	edge, user, now := rows.Edges[key], rows.Users[key.Owner], d.Clock.Now().UnixMicro()
	prior := Prior{
		Known: true, Version: edge.Holding.Version(), LikedAt: edge.LikedAt, Wait: user.Wait,
		Rules: model.RulesOver(user, rows.Shards[w.Head()]), KnowsItem: true,
	}
	prior.Rules.Holding, prior.Rules.Counted = edge.Holding, counted
	if prior.Rules.OutsideAt, err = w.OutsideAt(ctx, d.Store, rows, rows.Shards[w.Head()].Audience()); err != nil {
		return rows, model.Message{}, err
	}
	w = w.Spelt(prior)
	_, byUser := l.User.Take(user.WholeAt, now, 1)
	_, byAddress := l.Address.Take(rows.Limits[l.Address.Name].WholeAt, now, 1)
	byPlaces := limits.PlaceRefusal(rows.Limits[l.Places.Name], key.Owner, l.Places, now)
	if err := w.Refusal(prior, model.Longest(byUser, byAddress, byPlaces), began); err != nil {
		if user.Wait = w.WaitAfter(prior, err, began); user.Wait != prior.Wait {
			// If this fails, the bot rules judge one like more.
			_ = d.Store.SaveUser(ctx, user)
		}
		return rows, model.Message{}, err
	}
	message := w.Message(prior, began)
	if user.HasRulesElsewhere() || rows.Shards[w.Head()].Merge().On {
		if _, err := d.Ledger.Preview(ctx, rows, message.Changes[0]); err != nil {
			return rows, message, err
		}
	}
	if err = d.Limits.TakeFromAddress(ctx, rows, l.Address); err == nil {
		err = d.Limits.TakePlace(ctx, rows, key.Owner, l.Places)
	}
	return rows, message, err
}

// reactionsOf is an item's reactions, or only its head's if those show that the wanted one is in use.
func (d *Direct) reactionsOf(ctx context.Context, head model.Shard, wanted string) (model.Sums, error) {
	if head.Reactions[wanted] > 0 {
		return head.Reactions, nil
	}
	items, err := d.Store.Complete(ctx, []model.Shard{head})
	if err != nil {
		return nil, err
	}
	return items[0].Count().Reactions, nil
}

// names lists the limits that have a row of their own.
func (l Limits) names() (names []string) {
	if l.Address.On() {
		names = append(names, l.Address.Name)
	}
	if l.Places.Most > 0 {
		names = append(names, l.Places.Name)
	}
	return names
}

func (d *Direct) store(ctx context.Context, rows store.Rows, m model.Message, limit model.Limit) (ledger.Tried, error) {
	for try := 1; ; try++ {
		stored, err := d.Ledger.Try(ctx, rows, m, limit)
		contention, lost := errors.AsType[*store.Contention](err)
		if !lost {
			return stored, err
		}
		telemetry.Count(ctx, telemetry.Conflicts, 1)
		if contention.Throttled || try > 1 && len(contention.Counters) > 0 {
			d.busy.add(m.Changes[0].Ref, d.Clock.Now())
			return stored, err
		}
		if try == tries || clock.Backoff(ctx, d.Clock, try) != nil {
			return stored, err
		}
		rows = store.NoRows()
	}
}

func (d *Direct) resultOf(ctx context.Context, w Write, rows store.Rows, m model.Message, stored ledger.Tried) Result {
	result := Result{Change: m.Changes[0]}
	if stored.Item == nil {
		return result
	}
	result.Known, result.Holding = true, stored.After.Holding
	result.Changed = !slices.Equal(stored.Before.Holding.Held(), stored.After.Holding.Held())
	// After an error the user counts as outside.
	if outsideAt, _ := w.OutsideAt(ctx, d.Store, rows, stored.Item[0].Audience()); outsideAt != 0 {
		return result
	}
	result.Count = stored.Item.Count()
	if !stored.After.Uncounted {
		result.Count = result.Count.Including(result.Holding)
	}
	return result
}

// queueIfLetIn queues a write unless its limits refused it. If they could not be asked, a user's are kept in
// memory. A visitor is refused, since they could be another at each instance.
func (d *Direct) queueIfLetIn(ctx context.Context, w Write, m model.Message, limitsErr error) (Result, error) {
	if IsRefusal(limitsErr) {
		return Result{}, limitsErr
	}
	if limitsErr != nil {
		telemetry.Log(ctx).Warn("a write's limits could not be checked", "error", limitsErr)
		if model.IsVisitor(w.User) {
			return Result{}, ErrUnchecked
		}
		if err := d.Refusals.take(w.Limits.User, w.Limits.Address); err != nil {
			return Result{}, err
		}
	}
	return d.send(ctx, m)
}

func (d *Direct) send(ctx context.Context, m model.Message) (Result, error) {
	return Result{Change: m.Changes[0]}, d.Live.Send(ctx, m)
}

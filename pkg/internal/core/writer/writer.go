// Package writer takes a like or an unlike. Writer works out which limits and rules apply, and an
// Intake takes the change in: Direct stores it at once, and package cached queues it and shows it in Redis.
package writer

import (
	"context"
	"errors"
	"net/netip"
	"slices"
	"time"

	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/core/jobs"
	"github.com/likes/likes/pkg/internal/core/ledger"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
	"github.com/likes/likes/pkg/like"
)

// claimMargin allows for the visitor's last change being dated by a clock that is a little ahead of this one.
const claimMargin = 100 * time.Millisecond

// Intake applies the limits and the block to writes, and keeps those that pass.
type Intake interface {
	// Take returns no error only once the store or the queue holds the change.
	Take(context.Context, Write) (Result, error)
	// Charge takes one write from a user's limit, for a request that is no like.
	Charge(context.Context, model.UserKey, model.Limit) error
}

// Writer takes one stack's writes.
type Writer struct {
	Intake   Intake
	Clock    clock.Clock
	Live     queue.Queue
	Jobs     *jobs.Jobs
	Store    *store.Store
	Ledger   *ledger.Ledger
	Networks *Networks
	Refusals *Refusals

	UserRate, AddressRate model.Rate
	// Watches says that the bot rules are on.
	Watches bool
}

// Request is a like or an unlike.
type Request struct {
	// Change has the item, the user or visitor, and the reaction. Its version is when the person tapped, or 0 for now.
	model.Change
	Author string
	// Address is the client's, or empty where its limit does not apply.
	Address string
	// From is the client's network, where the type keeps a digest of it.
	From netip.Prefix
	// Room holds for every caller.
	Room model.Room
	// VisitorsPerAddress, on a visitor's like, is how many different ones the item takes from Address in a day.
	VisitorsPerAddress int
	// Unlimited lifts the limits and the bot rules.
	Unlimited bool
}

// Result is what became of a write.
type Result struct {
	// Change is as it was dated. Unless Known, the rest is unset: the change is kept, and shows once it is stored.
	Change model.Change
	Known  bool
	// Holding is what stands, and Changed whether this write made a difference to the reactions in it.
	Holding like.Holding
	Changed bool
	// Count is empty for someone who may not see the item.
	Count model.Count
}

// Set takes a request. One that is dated ahead is not answered until its time has come. A later request
// is then dated later, also if it learns nothing of this one because this is only queued.
func (w *Writer) Set(ctx context.Context, r Request) (Result, error) {
	write := Write{Change: r.Change, Author: r.Author, Room: r.Room}
	if !r.Unlimited {
		write.Limits = w.limitsOf(r)
		// Blocking a visitor would be no use, as they can make up another secret.
		write.Watched = w.Watches && r.Adds() && !model.IsVisitor(r.User)
	}
	if err := w.Refusals.repeat(write); err != nil {
		return Result{}, err
	}
	write.IgnoredWait = w.Refusals.ignoredWait(write)
	if r.From.IsValid() {
		write.Network = w.Networks.Digest(ctx, r.From)
	}
	result, err := w.Intake.Take(ctx, write)
	if r.Author != "" && (errors.Is(err, model.RefusedUnknown) || errors.Is(err, ErrUnchecked)) {
		// A like that sets the author registers the item too, and others may like it as soon as this is answered.
		write.KnownOnly = false
		if err = w.Describe(ctx, r.Ref); err == nil {
			result, err = w.Intake.Take(ctx, write)
		}
	}
	if err != nil {
		w.Refusals.remember(write, err)
		return result, err
	}
	return result, clock.Await(ctx, w.Clock, model.Time(result.Change.Version()), model.MaxAhead)
}

func (w *Writer) limitsOf(r Request) Limits {
	limits := Limits{User: w.limitOf(r.Key().Owner)}
	if r.Address != "" {
		limits.Address = model.Limit{Rate: w.AddressRate, Name: model.Digest("writes", r.Address), What: "writes from this address"}
	}
	if r.VisitorsPerAddress > 0 {
		limits.Places = model.Places{Name: model.Digest("places", r.Address, r.Type, r.Item), Most: r.VisitorsPerAddress}
	}
	return limits
}

func (w *Writer) limitOf(user model.UserKey) model.Limit {
	return model.Limit{Rate: w.UserRate, Name: string(user), What: "writes from this user"}
}

// Describe registers an item, and queues the facts that a backend states of it.
func (w *Writer) Describe(ctx context.Context, ref model.Ref, facts ...model.Fact) error {
	if !slices.ContainsFunc(facts, func(f model.Fact) bool { return f.Field.Traits().Registers }) {
		facts = append(facts, ref.Fact(model.FieldRegistered, model.Yes, w.Clock.Now().UnixMicro()))
	}
	if slices.ContainsFunc(facts, func(f model.Fact) bool { return f.Field.Traits().Guards }) {
		return w.State(ctx, facts...)
	}
	defer w.Refusals.ForgetRules()
	if err := w.Live.Send(ctx, model.Message{Facts: facts}); err != nil || w.Ledger.Types[ref.Type].TypeRules == (model.TypeRules{}) {
		return err
	}
	// The type's rules go by the description, and the item's first like may follow at once.
	if err := w.Ledger.State(ctx, facts); err != nil {
		telemetry.Log(ctx).Warn("the description is queued, but not yet in force", "error", err)
	}
	return nil
}

// State returns no error only once the facts are stored. It queues them too, so that a cache which misses them hears of them again.
func (w *Writer) State(ctx context.Context, facts ...model.Fact) error {
	defer w.Refusals.ForgetRules()
	if err := w.Live.Send(ctx, model.Message{Facts: facts}); err != nil {
		return err
	}
	return w.Ledger.State(ctx, facts)
}

// Claim starts the job that makes a visitor's likes a user's, and returns its id. It takes one write from the user's limit.
func (w *Writer) Claim(ctx context.Context, visitor, user string, unlimited bool) (job string, err error) {
	if !unlimited {
		if err := w.charge(ctx, user); err != nil {
			return "", err
		}
	}
	// If the store is down, binding the secret fails too.
	if claimant, _ := w.Store.User(ctx, model.KeyOf(user)); claimant.Blocks(w.Clock.Now().UnixMicro()) {
		return "", model.RefusedBlocked
	}
	claim := model.JobFor(w.Clock.NewID(), model.ClaimOf(visitor, user, w.Clock.Now().Add(claimMargin).UnixMicro()))
	return claim.ID, w.Jobs.StartInForce(ctx, claim)
}

// MarkSeen stores that a user has seen their inbox up to a time. It takes one write from their limit.
func (w *Writer) MarkSeen(ctx context.Context, user string, until int64) error {
	if err := w.charge(ctx, user); err != nil {
		return err
	}
	// A clock that is ahead must not mark what is yet to come.
	until = min(until, w.Clock.Now().UnixMicro())
	return w.Ledger.State(ctx, []model.Fact{model.KeyOf(user).SeenUntil(until)})
}

// charge takes one write from a user's limit, for a request that is no like.
func (w *Writer) charge(ctx context.Context, user string) error {
	key := model.KeyOf(user)
	write := Write{Change: model.Change{User: user}, Limits: Limits{User: w.limitOf(key)}}
	if err := w.Refusals.repeat(write); err != nil {
		return err
	}
	err := w.Intake.Charge(ctx, key, write.Limits.User)
	w.Refusals.remember(write, err)
	return err
}

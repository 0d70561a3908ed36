// Package writer takes a like or an unlike: it admits it, queues it, and only then shows it.
// So Redis never holds the only copy of anything.
package writer

import (
	"cmp"
	"context"
	"time"

	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/core/abuse"
	"github.com/likes/likes/pkg/internal/core/jobs"
	"github.com/likes/likes/pkg/internal/core/reader"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/like"
)

const claimMargin = 100 * time.Millisecond

// Writer takes one stack's writes.
type Writer struct {
	Reader *reader.Reader
	Cache  *cache.Cache
	Clock  clock.Clock
	Live   queue.Queue
	Jobs   *jobs.Jobs

	UserRate, AddressRate cache.Rate
	Rules                 abuse.Engine
	// EnforceRules blocks on a hit; otherwise the hit is only logged.
	EnforceRules bool
}

// Request is a like or an unlike.
type Request struct {
	// Change has the item, the user or visitor, and the reaction. Its Version is when the person tapped, or 0 for now.
	model.Change
	Author string
	// Address is the client's, or empty where its limit does not apply.
	Address string
	// VisitorsPerAddress, on a visitor's like, is how many different ones the item takes from Address in a day.
	VisitorsPerAddress int
	// Unlimited lifts the limits and the rules.
	Unlimited bool
}

// Result is the state that stands. Unless Known, it is only the state that was asked for.
type Result struct {
	Known   bool
	Holding like.Holding
	Count   model.Count
	Changed bool
}

// Set takes a request. With no error, SQS holds it. Warm, it makes one round trip to Redis before the send and one after.
func (w *Writer) Set(ctx context.Context, r Request) (Result, error) {
	began, redis := w.Clock.Now(), w.Cache.Session()
	prior, err := w.admit(ctx, redis, r)
	if err != nil {
		return Result{}, err
	}

	change := changeFor(r, prior.Entry, began)
	// Even a change that the cache thinks is a repeat is queued: the cache may have lost an earlier one.
	if err := w.Live.Send(ctx, messageFor(r, change)); err != nil {
		return Result{}, err
	}

	if r.Adds() {
		defer w.watch(ctx, redis, r, abuse.Tap(w.Clock.Now(), r.Ref))()
	}
	var shown cache.Shown
	if prior.Entry.Known {
		shown = redis.Show(ctx, cache.Write{List: prior.List, Item: prior.Item, Seen: prior.Entry, Change: change.Holding, Began: began})
	}
	if !shown.Everywhere {
		return Result{Holding: change.Holding}, nil
	}
	result := Result{Known: true, Holding: shown.Holding, Count: prior.Item.Count(), Changed: shown.Changed}
	if !prior.Blocked {
		result.Count = reader.Including(result.Count, result.Holding)
	}
	return result, nil
}

func changeFor(r Request, prior cache.Entry, now time.Time) model.Change {
	change := r.At(cmp.Or(r.Version(), like.NextVersion(now, prior.Version())))
	change.Received, change.Cause = now.UnixMicro(), model.CauseLive
	// Telling the store when the like began keeps its list in the cache's order, however messages are reordered.
	if prior.Known && r.Adds() {
		change.LikedAt = min(cmp.Or(prior.ShownLikedAt(), change.Version()), change.Version())
	}
	return change
}

func messageFor(r Request, change model.Change) model.Message {
	message := model.Message{Changes: []model.Change{change}}
	if r.Author != "" {
		message.Namings = []model.Naming{{Ref: r.Ref, Author: r.Author, At: change.Origin(), IfNone: true}}
	}
	return message
}

// Describe queues the naming of an item's author, its parent, or both. One that is empty is left as it is.
func (w *Writer) Describe(ctx context.Context, ref model.Ref, author, parent string) error {
	var message model.Message
	now := w.Clock.Now().UnixMicro()
	if author != "" {
		message.Namings = []model.Naming{{Ref: ref, Author: author, At: now}}
	}
	if parent != "" {
		message.Parents = []model.Parenting{{Ref: ref, Parent: parent, At: now}}
	}
	return w.Live.Send(ctx, message)
}

// Claim starts the job that makes a visitor's likes a user's, and returns its id. It takes one write from the user's limit.
func (w *Writer) Claim(ctx context.Context, visitor, user string, unlimited bool) (job string, err error) {
	if redis := w.Cache.Session(); !unlimited {
		byUser := redis.TakeFromUser(model.KeyOf(user), w.UserRate)
		if _ = redis.Run(ctx); byUser.Wait > 0 {
			return "", byUser.Refusal()
		}
	}
	// The visitor's last change may be dated by a clock that is a little ahead of this one.
	claim := jobs.ForClaim(w.Clock.NewID(), visitor, user, w.Clock.Now().Add(claimMargin))
	return claim.ID, w.Jobs.Start(ctx, claim)
}

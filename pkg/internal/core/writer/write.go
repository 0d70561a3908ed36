package writer

import (
	"cmp"
	"errors"
	"time"

	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/like"
)

var (
	// ErrBlocked refuses a blocked user's like.
	ErrBlocked = errors.New("this user is blocked")
	// ErrUnchecked refuses a visitor's write while their limits cannot be asked: nothing else keeps one person from being many visitors.
	ErrUnchecked = errors.New("the limits on visitors cannot be checked now; try again")
)

// Write is a request as an Intake gets it.
type Write struct {
	// Change is not dated yet, unless its client dated it.
	model.Change
	Author string
	Limits Limits
}

// Limits are those that a write counts against. A write that is refused on any ground takes from none of them.
type Limits struct {
	User, Address model.Limit
	Places        model.Places
}

// Prior is what an Intake has learnt of a user and their edge before a write. The zero Prior knows nothing.
type Prior struct {
	// Version is the greatest that the edge is known to have had.
	Version int64
	// LikedAt is since when the user has held any reaction, or 0. It counts only if Known.
	Known   bool
	LikedAt int64
	Blocked bool
	Wait    model.Wait
}

// Refusal says why the write may not be made, or returns nil. limited is what its limits say.
func (w Write) Refusal(prior Prior, limited error) error {
	if prior.Blocked && w.Adds() {
		return ErrBlocked
	}
	return limited
}

// WaitAfter is the user's Wait once the write has been refused. It changes at most twice for each wait, however often they are refused.
func (w Write) WaitAfter(prior Prior, refusal error, now time.Time) model.Wait {
	if limited, is := errors.AsType[model.Limited](refusal); is && w.Watched {
		return prior.Wait.After(limited, now.UnixMicro())
	}
	return prior.Wait
}

// Message dates the write, and returns it as it is queued or stored.
func (w Write) Message(prior Prior, now time.Time) model.Message {
	change := w.At(cmp.Or(w.Version(), like.NextVersion(now, prior.Version)))
	change.Received, change.Cause = now.UnixMicro(), model.CauseLive
	change.Watched = w.Watched && !prior.Wait.Pardons(change.Received)
	// Telling the store when the like began keeps a list in the order that was shown, however messages are reordered.
	if prior.Known && w.Adds() {
		change.LikedAt = min(cmp.Or(prior.LikedAt, change.Version()), change.Version())
	}
	message := model.Message{Changes: []model.Change{change}}
	if w.Author != "" {
		message.Namings = []model.Naming{{Ref: w.Ref, Author: w.Author, At: change.Origin(), IfNone: true}}
	}
	return message
}

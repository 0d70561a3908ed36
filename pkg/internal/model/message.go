package model

import (
	"slices"
	"time"

	"github.com/likes/likes/pkg/like"
)

// MaxAhead is how far a client's clock may run ahead of the server's.
const MaxAhead = 5 * time.Second

// Cause says what changed an edge.
type Cause string

// The causes.
const (
	CauseLive    Cause = "live"
	CauseImport  Cause = "import"
	CauseBlock   Cause = "block"
	CauseUnblock Cause = "unblock"
	CauseErase   Cause = "erase"
	CauseDelete  Cause = "delete"
	CauseClaim   Cause = "claim"
)

// Message is the body of a message on the live or the bulk queue.
type Message struct {
	Format  int            `json:"v"`
	Changes []Change       `json:"changes,omitempty"`
	Namings []Naming       `json:"namings,omitempty"`
	Parents []Parenting    `json:"parents,omitempty"`
	Totals  []OpeningTotal `json:"totals,omitempty"`
	Job     *Job           `json:"job,omitempty"`
	Filter  *FilterOrder   `json:"filter,omitempty"`
}

// NeededFormat is the least format that can say all that the message does.
func (m Message) NeededFormat() int {
	return formatFor(len(m.Parents)+len(m.Totals) > 0 || m.Job != nil && m.Job.Kind == JobClaim ||
		slices.ContainsFunc(m.Changes, func(c Change) bool { return c.Alone || IsVisitor(c.User) }))
}

// Change states an edge's new state, never a difference, so it can be applied twice.
type Change struct {
	Ref
	User     string `json:"user"`
	Reaction string `json:"reaction,omitempty"`
	// Alone adds Reaction, or with Removed removes it, and leaves the user's other reactions.
	Alone   bool  `json:"alone,omitempty"`
	Removed bool  `json:"removed,omitempty"`
	Version int64 `json:"version"`
	// LikedAt is set where the sender knows when the like began.
	LikedAt  int64 `json:"liked_at,omitempty"`
	Received int64 `json:"received"`
	Cause    Cause `json:"cause"`
}

// Key names the edge that changes.
func (c Change) Key() EdgeKey { return EdgeKey{Ref: c.Ref, Owner: KeyOf(c.User)} }

// Holding is the change as the rule takes it.
func (c Change) Holding() like.Holding {
	if c.Alone {
		return like.Holding{Toggles: []like.Toggle{{Reaction: c.Reaction, Version: c.Version, Off: c.Removed}}}
	}
	return like.Holding{Whole: like.State{Reaction: c.Reaction, Version: c.Version}}
}

// Adds reports whether the change gives its user a reaction.
func (c Change) Adds() bool { return c.Reaction != "" && !c.Removed }

// ChangesOf returns the changes that add up to what an edge holds.
func ChangesOf(e Edge) (changes []Change) {
	for _, part := range e.Holding().Parts() {
		c := Change{Ref: e.Ref, User: e.User, Reaction: part.Whole.Reaction, Version: part.Version(), Received: e.Origin, Cause: e.Cause}
		for _, t := range part.Toggles {
			c.Reaction, c.Alone, c.Removed = t.Reaction, true, t.Off
		}
		if c.Adds() {
			c.LikedAt = e.LikedAt
		}
		changes = append(changes, c)
	}
	return changes
}

// Origin is when the change began. A version may lie ahead of the clock, and must not
// carry the change past an erasure that came after it.
func (c Change) Origin() int64 { return min(c.Version, c.Received) }

// Naming names an item's author.
type Naming struct {
	Ref
	Author string `json:"author"`
	At     int64  `json:"at"`
	// IfNone leaves an author who is already named.
	IfNone bool `json:"if_none,omitempty"`
}

// Parenting puts an item under a parent.
type Parenting struct {
	Ref
	Parent string `json:"parent"`
	At     int64  `json:"at"`
	// IfNone leaves an item that already has a parent where it is.
	IfNone bool `json:"if_none,omitempty"`
}

// OpeningTotal sets a number that an item had before its likes were moved here: that of a reaction or, with none, of its unlikes.
type OpeningTotal struct {
	Ref
	Reaction string `json:"reaction,omitempty"`
	Count    int64  `json:"count"`
	// Version orders totals. Origin is compared with a deletion.
	Version int64 `json:"version"`
	Origin  int64 `json:"origin"`
}

// MaxOpeningTotal keeps a score exact in Redis, whose scores are doubles.
const MaxOpeningTotal = 100_000_000_000

// FilterOrder asks for a Bloom filter of one user's likes.
type FilterOrder struct {
	Owner UserKey `json:"owner"`
	Type  string  `json:"type"`
}

package model

import (
	"cmp"

	"github.com/likes/likes/pkg/like"
)

// Change states an edge's new state, never a difference, so it can be applied twice.
type Change struct {
	Ref
	User string `json:"user"`
	// Holding has one part, as Only, Adding and Removing make it.
	Holding like.Holding `json:"-"`
	// LikedAt is set where the sender knows when the like began.
	LikedAt  int64 `json:"liked_at,omitempty"`
	Received int64 `json:"received"`
	Cause    Cause `json:"cause"`
	// Watched has the bot rules judge the like.
	Watched bool `json:"watched,omitempty"`
	TypeRules
	Network string `json:"network,omitempty"`
	// Removals is set by an import only.
	Removals []string `json:"removals,omitempty"`
}

// Only replaces all that a user holds with one reaction or, given "", with none.
func Only(reaction string, version int64) like.Holding {
	return like.Holding{Whole: like.State{Reaction: reaction, Version: version}}
}

// Adding gives a user a reaction, and leaves their others.
func Adding(reaction string, version int64) like.Holding {
	return like.Holding{Toggles: []like.Toggle{{Reaction: reaction, Version: version}}}
}

// Removing takes one reaction from a user, and leaves their others.
func Removing(reaction string, version int64) like.Holding {
	return like.Holding{Toggles: []like.Toggle{{Reaction: reaction, Version: version, Off: true}}}
}

// Key names the edge that changes.
func (c Change) Key() EdgeKey { return EdgeKey{Ref: c.Ref, Owner: KeyOf(c.User)} }

// Version is when the change was made.
func (c Change) Version() int64 { return c.Holding.Version() }

// At returns the change with another version.
func (c Change) At(version int64) Change { return c.with(c.Reaction(), version) }

// Of returns the change with another reaction.
func (c Change) Of(reaction string) Change { return c.with(reaction, c.Version()) }

func (c Change) with(reaction string, version int64) Change {
	switch {
	case !c.Toggles():
		c.Holding = Only(reaction, version)
	case c.Adds():
		c.Holding = Adding(reaction, version)
	default:
		c.Holding = Removing(reaction, version)
	}
	return c
}

// Toggles reports whether the change leaves the user's other reactions.
func (c Change) Toggles() bool { return len(c.Holding.Toggles) > 0 }

// Reaction is the one that the change names, or "" if it removes them all.
func (c Change) Reaction() string {
	if c.Toggles() {
		return c.Holding.Toggles[0].Reaction
	}
	return c.Holding.Whole.Reaction
}

// Adds reports whether the change gives its user a reaction.
func (c Change) Adds() bool { return c.Holding.Liked() }

// Origin is when the change began. A version may lie ahead of the clock, and must not
// carry the change past an erasure that came after it.
func (c Change) Origin() int64 { return min(c.Version(), c.Received) }

// OldestFirst orders changes as the rule does: by version, and on one version by name, with a removal last.
func OldestFirst(a, b Change) int {
	rank := func(c Change) string { return cmp.Or(c.Holding.Newest(), "\xff") }
	return cmp.Or(cmp.Compare(a.Version(), b.Version()), cmp.Compare(rank(a), rank(b)))
}

// ChangesOf returns the changes that add up to what an edge holds.
func ChangesOf(e Edge) (changes []Change) {
	for _, part := range e.Holding.Parts() {
		c := Change{Ref: e.Ref, User: e.User, Holding: part, Received: e.Origin, Cause: e.Cause}
		if c.Adds() {
			c.LikedAt = e.LikedAt
		}
		changes = append(changes, c)
	}
	return changes
}

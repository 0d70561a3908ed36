package model

import (
	"cmp"
	"slices"

	"github.com/likes/likes/pkg/like"
)

const (
	// maxClaims bounds a visitor's row. Most secrets are claimed once.
	maxClaims = 8
	// maxSuperseded is how many changes that no longer stand a visitor's edge keeps, for a claim that is still queued.
	maxSuperseded = 10
)

// Claim gives a user the changes that a visitor made up to a time, and since the claim before it.
type Claim struct {
	By UserKey `dynamodbav:"by"`
	At int64   `dynamodbav:"at"`
}

// Claims are those of one visitor, oldest first.
type Claims []Claim

// With adds a claim, which may come late and twice.
func (cs Claims) With(c Claim) Claims {
	place, known := slices.BinarySearchFunc(cs, c, func(a, b Claim) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.By, b.By)) })
	if known {
		return cs
	}
	if cs = slices.Insert(slices.Clone(cs), place, c); len(cs) <= maxClaims {
		return cs
	}
	// A claim that the same user's next one follows says nothing that the next does not.
	for i := range len(cs) - 1 {
		if cs[i].By == cs[i+1].By {
			return slices.Delete(cs, i, i+1)
		}
	}
	return cs[1:]
}

// Of returns the claim that covers a change. Its By is empty if the change is still the visitor's.
func (cs Claims) Of(c Change) Claim {
	if i := slices.IndexFunc(cs, func(claim Claim) bool { return c.Origin() <= claim.At }); i >= 0 {
		return cs[i]
	}
	return Claim{}
}

// Last returns the latest claim, or the zero one.
func (cs Claims) Last() Claim {
	if len(cs) == 0 {
		return Claim{}
	}
	return cs[len(cs)-1]
}

// Claimants lists each user who has claimed, once.
func (cs Claims) Claimants() (users []UserKey) {
	for _, c := range cs {
		if !slices.Contains(users, c.By) {
			users = append(users, c.By)
		}
	}
	return users
}

// Divide splits changes into those that belong to a user or, given "", still to the visitor, and the rest.
func (cs Claims) Divide(changes []Change, user UserKey) (theirs, others []Change) {
	for _, c := range changes {
		if cs.Of(c).By == user {
			theirs = append(theirs, c)
		} else {
			others = append(others, c)
		}
	}
	return theirs, others
}

// Compact drops the oldest of the changes, which are oldest first, that a later one of the same owner has superseded.
func (cs Claims) Compact(changes []Change) (kept []Change) {
	later, superseded := map[UserKey]like.Holding{}, 0
	for _, c := range slices.Backward(changes) {
		owner := cs.Of(c).By
		stands := !c.Holding.Beyond(later[owner]).IsZero()
		if !stands {
			superseded++
		}
		if later[owner] = like.Merge(later[owner], c.Holding); stands || superseded <= maxSuperseded {
			kept = append(kept, c)
		}
	}
	slices.Reverse(kept)
	return kept
}

// Combine is the rule of a claim. It works out what counts from what a user did themselves, and what they did as a visitor.
//
//	The visitor's last change | What counts
//	none, or a removal        | the user's own last change
//	a reaction                | the later of the two
//
// So a user who voted up, and as a visitor voted down and took that back, holds up.
func Combine(own, given Stake) Stake {
	// What the user has folded says nothing of a gift: a removal of one is kept on the given side.
	unfolded := like.Holding{Whole: own.Holding.Whole, Toggles: own.Holding.Toggles}
	gift := heldPart(given.Holding).Beyond(unfolded)
	if gift.IsZero() {
		return own
	}
	combined := Stake{Holding: like.Merge(unfolded, gift), Origin: max(own.Origin, given.Origin)}
	if combined.Holding.Folded = own.Holding.Folded; combined.Liked() {
		combined.LikedAt = min(given.LikedAt, cmp.Or(own.LikedAt, given.LikedAt))
	}
	return combined
}

// heldPart is h without its removals, and without what they removed.
func heldPart(h like.Holding) (part like.Holding) {
	held := h.Held()
	for _, p := range h.Parts() {
		if slices.Contains(held, p.Newest()) {
			part = like.Merge(part, p)
		}
	}
	return part
}

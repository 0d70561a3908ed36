package model

import (
	"cmp"
	"slices"

	"github.com/likes/likes/pkg/like"
)

// mostGifts bounds a user's edge. Beyond that many visitors, the oldest gifts are kept as one.
const mostGifts = 8

// ClaimOf states that what a visitor did up to a time is a user's.
func ClaimOf(visitor, user string, at int64) Fact {
	claim := KeyOf(visitor).Fact(FieldClaim, Text(string(KeyOf(user))), at)
	claim.UserID = user
	return claim
}

// Claim is the last claim of a visitor. Its Text is the key of the one user who may claim them.
func (u User) Claim() Fact { return u.Facts.Of(FieldClaim) }

// Handover is how far claims have dealt with a visitor's edge, by the versions of its changes.
type Handover struct {
	// HandedUpTo covers the changes that went to the claimant. The edge keeps them as removals, so that an older export cannot give them back.
	HandedUpTo int64 `dynamodbav:"handedUpTo,omitempty"`
	// LeftUpTo covers those that a rule left with the visitor. Only another claim offers them again.
	LeftUpTo int64 `dynamodbav:"leftUpTo,omitempty"`
}

// Unclaimed lists the parts of a visitor's edge that a claim of a time has yet to deal with. With again, that includes those that a rule left.
func (e Edge) Unclaimed(claimAt int64, again bool) []Change {
	return slices.DeleteFunc(ChangesOf(e), func(c Change) bool {
		isHanded := c.Version() <= e.HandedUpTo && !c.Adds()
		return c.Version() > claimAt || isHanded || c.Version() <= e.LeftUpTo && !again
	})
}

// Gift is what one visitor did to an item, on the edge of the user who has claimed them. A merged user's or item's edge becomes one too.
type Gift struct {
	// From is empty on gifts that are kept as one, as those of format 3 are.
	From UserKey
	Stake
}

// Gifts are kept apart, so that one browser's unlike cannot undo another's like. The oldest is first.
type Gifts []Gift

// Of returns a visitor's gift. If their edge has handed anything over and they have none of their own, it is among those that are kept as one.
func (gs Gifts) Of(visitor Edge) Gift {
	gift, keptAsOne := gs.From(visitor.Owner), gs.From("")
	if gift.Holding.IsZero() && visitor.HandedUpTo > 0 && !keptAsOne.Holding.IsZero() {
		return keptAsOne
	}
	return gift
}

// From returns the gift of one giver, which may be empty.
func (gs Gifts) From(giver UserKey) Gift {
	if i := slices.IndexFunc(gs, func(g Gift) bool { return g.From == giver }); i >= 0 {
		return gs[i]
	}
	return Gift{From: giver}
}

// With returns the gifts with one in place of that from the same visitor.
func (gs Gifts) With(gift Gift) Gifts {
	next := slices.Clone(gs)
	if i := slices.IndexFunc(gs, func(g Gift) bool { return g.From == gift.From }); i >= 0 {
		next[i] = gift
		return next
	}
	next = append(next, gift)
	if len(next) > mostGifts {
		return append(Gifts{{Stake: next[:2].Held()}}, next[2:]...)
	}
	return next
}

// Map returns the gifts with each one's stake changed, and without those that are then empty.
func (gs Gifts) Map(change func(Stake) Stake) (changed Gifts) {
	for _, gift := range gs {
		if gift.Stake = change(gift.Stake); !gift.Holding.IsZero() {
			changed = append(changed, gift)
		}
	}
	return changed
}

// Held adds up the reactions that the gifts hold, without their removals.
func (gs Gifts) Held() (held Stake) {
	for _, gift := range gs {
		if gift.Liked() {
			held.Holding = like.Merge(held.Holding, heldPart(gift.Holding))
			held.LikedAt = min(cmp.Or(held.LikedAt, gift.LikedAt), gift.LikedAt)
			held.Origin = max(held.Origin, gift.Origin)
		}
	}
	return held
}

// Combine is the rule of a claim. It works out what counts from what a user did themselves, and what they did as a visitor.
//
//	A visitor's last change   | What counts
//	none, or a removal        | the user's own last change
//	a reaction                | the later of the two
//
// So a user who voted up, and as a visitor voted down and took that back, holds up.
func Combine(own Stake, gifts Gifts) Stake {
	given := gifts.Held()
	// What the user has folded says nothing of a gift: a removal of one is kept on the given side.
	unfolded := like.Holding{Whole: own.Holding.Whole, Toggles: own.Holding.Toggles}
	gift := given.Holding.Beyond(unfolded)
	if gift.IsZero() {
		return own
	}
	combined := Stake{Holding: like.Merge(unfolded, gift), Origin: max(own.Origin, given.Origin)}
	combined.Holding.Folded = own.Holding.Folded
	if combined.Liked() {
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

package ledger

import (
	"cmp"
	"slices"

	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/like"
)

// setClaim gives a visitor's changes up to the job's time to its user. Of two claims the later stands.
func (d *draft) setClaim(job model.Job) {
	claimant := model.KeyOf(job.User)
	if job.At <= d.rows.Users[job.Owner].ClaimedAt {
		return
	}
	d.editUser(job.Owner, func(visitor *model.User) { visitor.ClaimedBy, visitor.ClaimedAt = claimant, job.At })
	d.editUser(claimant, func(user *model.User) {
		if job.At > user.ErasedAt {
			user.ID, user.LastClaim = job.User, max(user.LastClaim, job.At)
		}
	})
}

// edgesOf names the edges that a task on key may write: that one and, for a visitor who has been claimed, their user's.
func (d *draft) edgesOf(key model.EdgeKey) []model.EdgeKey {
	if claimant := d.rows.Users[key.Owner].ClaimedBy; claimant != "" {
		return []model.EdgeKey{key, {Ref: key.Ref, Owner: claimant}}
	}
	return []model.EdgeKey{key}
}

// handOver moves what a visitor held up to their claim to its user, in the same transaction, so the
// item counts it once throughout. It returns what is left of the visitor's edge, and the changes that came after the claim.
func (d *draft) handOver(e model.Edge, changes []model.Change) (left model.Edge, later []model.Change) {
	visitor := d.rows.Users[e.Owner]
	if e.Origin > visitor.ClaimedAt {
		return e, changes
	}
	var early []model.Change
	for _, c := range changes {
		if c.Origin() <= visitor.ClaimedAt {
			early = append(early, c)
		} else {
			later = append(later, c)
		}
	}
	left = d.changedBy(e, early)
	d.receive(model.EdgeKey{Ref: e.Ref, Owner: visitor.ClaimedBy}, left, e.Holding, early)
	if left.Liked() {
		left.Holding = left.Holding.Withdrawn()
		left.LikedAt, left.Cause = 0, model.CauseClaim
	}
	return left, later
}

// receive adds a visitor's reactions to a user's edge. The visitor's removals never undo the user's own like.
// But those beyond what was stored of the visitor do undo what the visitor gave, as they would have had they come before the claim.
func (d *draft) receive(key model.EdgeKey, given model.Edge, stored like.Holding, arriving []model.Change) {
	before := d.rows.Edges[key]
	own := before.Past(d.fenceOf(before))
	var gifts []model.Change
	give := func(c model.Change) {
		c.User, c.Cause, c.LikedAt = d.rows.Users[key.Owner].ID, model.CauseClaim, min(c.LikedAt, cmp.Or(own.LikedAt, c.LikedAt))
		gifts = append(gifts, c)
	}
	for _, c := range model.ChangesOf(given) {
		held := c.Adds() && slices.Contains(given.Holding.Held(), c.Reaction())
		if held || own.Claimed && !c.Holding.Beyond(stored).IsZero() {
			give(c)
		}
	}
	// On the visitor's edge a tie with what was handed over loses to its withdrawal, so it is decided on the user's.
	for _, c := range arriving {
		if (c.Adds() || own.Claimed) && ties(c, own) {
			give(c)
		}
	}
	after := d.changedBy(own, gifts)
	// A user whose row has no id has been erased since the claim.
	if !after.Equal(own) && after.User != "" {
		after.Claimed = own.Claimed || !own.Liked()
		d.replace(before, after, nil)
	}
}

// ties reports whether a change bears on a reaction that an edge holds at the very same version.
func ties(c model.Change, e model.Edge) bool {
	return slices.ContainsFunc(model.ChangesOf(e), func(held model.Change) bool {
		return held.Adds() && held.Version() == c.Version() && (!c.Toggles() || c.Reaction() == held.Reaction())
	})
}

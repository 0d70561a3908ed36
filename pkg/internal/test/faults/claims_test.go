package faults

import (
	"context"
	"slices"

	"github.com/likes/likes/pkg/internal/model"
)

// Every world has one visitor, whom its first user may claim.
const secret = "the-visitors-own-secret-0"

var visitor = model.VisitorID(secret)

func (w *world) claim() {
	w.stats["jobs: claim"]++
	w.request("claim", func(ctx context.Context, _ *actor, at instance) error {
		_, err := at.as(w.tokens[w.users[0]]).Claim(ctx, secret)
		return err
	})
}

// inClaim reports whether this round may move an edge from the visitor to their user. How
// that ends depends on the order of storing, so checkClaimed says what must hold of it.
func (w *world) inClaim(e edgeID) bool {
	if e.user != visitor && e.user != w.users[0] {
		return false
	}
	theirs := edgeID{visitor, e.ref}
	return w.truth.claimedAt > w.round.claimedAt ||
		slices.ContainsFunc(w.truth.changes[theirs][w.round.earlier[theirs]:], func(c model.Change) bool { return c.Origin() <= w.truth.claimedAt })
}

// checkClaimed holds a claim to losing no like, to inventing none, and to leaving none in both places.
func (w *world) checkClaimed(ref model.Ref, edges map[edgeID]model.Edge) {
	w.stats["checks of a claim"]++
	users, theirs := edgeID{w.users[0], ref}, edgeID{visitor, ref}
	early := slices.DeleteFunc(slices.Clone(w.truth.changes[theirs]), func(c model.Change) bool { return c.Origin() > w.truth.claimedAt })
	stayed := len(early) < len(w.truth.changes[theirs])
	if edges[theirs].Liked() && !stayed {
		w.failf("G2: the visitor still likes %s after their claim", ref.Item)
	}
	for _, r := range w.registers(users) {
		stored, own, given := r.lastIn(edges[users]), w.truth.mayStand(r), w.truth.mayStand(register{theirs, r.reaction})
		same := func(c model.Change) bool { return byRule(c, stored) == 0 }
		if valueOf(stored) != "" && !slices.ContainsFunc(own, same) && !slices.ContainsFunc(early, same) {
			w.failf("G2: after a claim %s holds %+v on %s, which nobody asked for", users.user, stored.Holding, ref.Item)
		}
		if len(own) > 1 {
			continue
		}
		if byRule(stored, own[0]) < 0 {
			w.failf("G1: a claim has lost the user's own %+v on %s", own[0].Holding, ref.Item)
		}
		if gift := given[0]; !stayed && len(given) == 1 && valueOf(gift) != "" && gift.Origin() > w.truth.fence(users.user, ref) && byRule(stored, gift) < 0 {
			w.failf("G1: a claim has lost the visitor's %+v on %s", gift.Holding, ref.Item)
		}
	}
	// From here on the model goes by how it did end.
	w.truth.changes[users], w.truth.changes[theirs] = model.ChangesOf(edges[users]), model.ChangesOf(edges[theirs])
}

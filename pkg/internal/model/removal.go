package model

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// The limits on removals. Every counter row of an item lists its removals, and every write to it reads them.
const (
	MaxRemovals     = 100
	MaxRemovalUsers = 1000
)

// Arrival is how a live like came. It is zero for one that was imported.
type Arrival struct {
	ArrivedAt int64 `dynamodbav:"arrivedAt,omitempty"`
	// Network is a keyed digest of the client's network, where the type keeps one.
	Network string `dynamodbav:"network,omitempty"`
}

// NetworkBytes is enough of a digest that no two networks on one item share it.
const NetworkBytes = 8

// CheckNetwork says why text cannot be a network's digest, or returns nil.
func CheckNetwork(text string) error {
	if sum, err := hex.DecodeString(text); err != nil || len(sum) != NetworkBytes || text != strings.ToLower(text) {
		return fmt.Errorf("network %.64q is not a digest of %d hex digits, as an investigation gives it; no address is stored", text, 2*NetworkBytes)
	}
	return nil
}

// Removal hides some people's likes of one item, until it is undone. It holds no user's id, as it outlives an erasure.
type Removal struct {
	// ID is that of the job that made it.
	ID string `json:"id" dynamodbav:"id"`
	Ref
	At int64 `json:"at" dynamodbav:"at"`
	Criteria
	Undone bool `json:"undone,omitempty" dynamodbav:"undone,omitempty"`
	// ByAdmin is of the removal or, once it is undone, of its undoing.
	ByAdmin bool `json:"by_admin,omitempty" dynamodbav:"byAdmin,omitempty"`
}

// Fact is the removal as a fact.
func (r Removal) Fact() Fact {
	fact := r.Ref.Fact(FieldRemoval, Value{On: r.At != 0 && !r.Undone, ByAdmin: r.ByAdmin}, r.At)
	fact.Key = r.ID
	fact.Criteria = &r.Criteria
	return fact
}

// Removal is the reverse of Removal.Fact.
func (f Fact) Removal() Removal {
	return Removal{ID: f.Key, Ref: f.Ref, At: f.At, Criteria: *cmp.Or(f.Criteria, &Criteria{}), Undone: !f.On, ByAdmin: f.ByAdmin}
}

// AwaitsRemoval is true of the undoing of a removal that was still queued, of which only the id is known.
func (f Fact) AwaitsRemoval() bool { return f.Field == FieldRemoval && !f.On && f.Ref == (Ref{}) }

// RemovalIDs is what every shard knows of its item's removals.
type RemovalIDs struct {
	// Removals has them all, and Cleared those that are undone and no longer hide any like.
	Removals []string `dynamodbav:"removals,omitempty"`
	Cleared  []string `dynamodbav:"cleared,omitempty"`
}

// Active lists the removals that may hide a like.
func (ids RemovalIDs) Active() []string {
	return slices.DeleteFunc(slices.Clone(ids.Removals), func(id string) bool { return slices.Contains(ids.Cleared, id) })
}

// Criteria pick likes. All that are set must match, and with none set nothing does.
type Criteria struct {
	// Users is sorted.
	Users    []UserKey `json:"users,omitempty" dynamodbav:"users,omitempty"`
	Network  string    `json:"network,omitempty" dynamodbav:"network,omitempty"`
	Visitors bool      `json:"visitors,omitempty" dynamodbav:"visitors,omitempty"`
	Reaction string    `json:"reaction,omitempty" dynamodbav:"reaction,omitempty"`
	// Since is the first instant that matches, and Until the first that does not.
	Since int64 `json:"since,omitempty" dynamodbav:"since,omitempty"`
	Until int64 `json:"until,omitempty" dynamodbav:"until,omitempty"`
	// Imported criteria tell what a removal matched in another stack. They match nothing here, where it is not
	// known when those likes arrived. The likes name the removal themselves.
	Imported bool `json:"imported,omitempty" dynamodbav:"imported,omitempty"`
}

// Period is when the likes that match arrived.
func (c Criteria) Period() Period { return Period{Since: c.Since, Until: c.Until} }

// OfLikes reports whether any criterion is about the like, and not about who gave it.
func (c Criteria) OfLikes() bool {
	return c.Network != "" || c.Visitors || c.Reaction != "" || c.Since != 0 || c.Until != 0
}

// Matches reports whether the removal takes in an edge's like. One that only names users takes in their later
// likes too. Any other takes only those that came before it, or removing visitors' likes would shut out every visitor.
func (r Removal) Matches(e Edge) bool {
	// An item lists the removals of those merged into it too.
	if !e.Liked() || e.Ref != r.Ref {
		return false
	}
	_, named := slices.BinarySearch(r.Users, e.Owner)
	if !r.OfLikes() {
		return named
	}
	return !r.Imported && (named || len(r.Users) == 0) &&
		(r.Network == "" || r.Network == e.Network) &&
		(!r.Visitors || IsVisitor(e.User)) &&
		(r.Reaction == "" || r.matchesReaction(e)) &&
		r.Period().Holds(e.Came()) && cmp.Or(e.ArrivedAt, e.LikedAt) <= r.At
}

// matchesReaction goes by when that reaction was given. An edge's arrival is that of its first, so
// someone who voted up before a removal of downvotes would otherwise be matched by a later downvote.
func (r Removal) matchesReaction(e Edge) bool {
	return slices.Contains(e.Holding.Held(), r.Reaction) && !slices.Contains(e.Holding.Since(r.At).Held(), r.Reaction)
}

// WouldChange reports whether an edge should name the removal and does not or, once that is undone, still names it.
func (r Removal) WouldChange(e Edge) bool {
	if slices.Contains(e.Removals, r.ID) {
		return r.Undone
	}
	return !r.Undone && r.Matches(e)
}

// RemovalID makes the id of a removal. It ends in a check, so that one which is still queued can be told from a slip.
func RemovalID(ref Ref, callersID string) string {
	return withCheck("R" + Digest(ref.Type, ref.Item, callersID)[:16])
}

// IsRemovalID reports whether RemovalID may have made an id.
func IsRemovalID(id string) bool {
	return len(id) > checkChars && id == withCheck(id[:len(id)-checkChars])
}

const checkChars = 5

func withCheck(text string) string { return text + Digest(text)[:checkChars] }

// Removals is removals by their ids. One that has no row is there with only its id.
type Removals map[string]Removal

// Over returns, sorted, the ids of the removals that keep a person out: those that one
// of their edges names or matches, and that are not undone.
func (all Removals) Over(ofItem RemovalIDs, edges ...Edge) (ids []string) {
	for _, e := range edges {
		ids = append(ids, e.Removals...)
		for _, id := range ofItem.Active() {
			if all[id].Matches(e) {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	ids = slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return all[id].Undone || slices.Contains(ofItem.Cleared, id) })
	if len(ids) == 0 {
		return nil
	}
	return ids
}

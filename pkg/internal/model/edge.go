package model

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/likes/likes/pkg/like"
)

// Edge is one user's stored state on one item. One that is not liked is a tombstone.
type Edge struct {
	Ref
	Owner UserKey `dynamodbav:"pk"`
	User  string  `dynamodbav:"user"`
	// Stake is what counts.
	Stake
	// Own and Gifts are set once the user has claimed a visitor's changes to the item, or a merge has brought some. Stake is then what Combine makes of them.
	Own   Stake `dynamodbav:"-"`
	Gifts Gifts `dynamodbav:"-"`
	// Handover is set on a visitor's edge.
	Handover

	Cause Cause `dynamodbav:"cause"`
	// Shard counts the like. A tombstone keeps it for the next one, so that a reader of several shards cannot meet a user twice.
	Shard int `dynamodbav:"shard,omitempty"`
	Arrival
	// Removals names those that keep this person's like out. A tombstone keeps them, and then does not expire.
	Removals []string `dynamodbav:"removals,omitempty"`
	// Uncounted is set on a like that a block or a removal keeps out. It is in its user's own list, but in no count.
	Uncounted bool `dynamodbav:"hidden,omitempty"`
	// NeverLiked is set on a tombstone that no stored like came before, so that the next like is still a first.
	NeverLiked bool `dynamodbav:"neverLiked,omitempty"`
	// NeverPositive is set if no stored holding has had a score above 0. An upvote after a downvote is then still news.
	NeverPositive bool `dynamodbav:"neverPositive,omitempty"`
	// NewsAt is when a live like first made the edge positive, on a type that has an inbox. A tombstone keeps it, so liking again is no news.
	NewsAt int64 `dynamodbav:"newsAt,omitempty"`
	// InInbox says that the shard's News counts the like.
	InInbox bool `dynamodbav:"inInbox,omitempty"`
	// Epoch is the shard's DeletedAt when the like was last counted.
	Epoch int64 `dynamodbav:"epoch,omitempty"`
	// Rev is the revision of the user's row that wrote the edge; 0 if there is no edge.
	Rev    int64    `dynamodbav:"rev"`
	Commit CommitID `dynamodbav:"commit,omitempty"`
}

// NoEdge is the edge of a key that has no row.
func NoEdge(key EdgeKey) Edge { return Edge{Ref: key.Ref, Owner: key.Owner} }

// Key names the edge.
func (e Edge) Key() EdgeKey { return EdgeKey{Ref: e.Ref, Owner: e.Owner} }

// Home is the shard that counts the like.
func (e Edge) Home() ShardKey { return ShardKey{Ref: e.Ref, Number: e.Shard} }

// Equal compares every part.
func (e Edge) Equal(other Edge) bool { return reflect.DeepEqual(e, other) }

// OwnStake is what the user did themselves.
func (e Edge) OwnStake() Stake {
	if len(e.Gifts) == 0 {
		return e.Stake
	}
	return e.Own
}

// KeptRemovals is how many removals of single reactions an edge tells apart. A type with a list of reactions has fewer than that.
const KeptRemovals = 40

// WithSides sets what the user did and what they were given, and folds old removals.
//
// Say that Ann was given 🎉 by a claim, and removed it. When her own side folds that removal, it moves to the gift, or 🎉 would be back.
func (e Edge) WithSides(own Stake, gifts Gifts) Edge {
	folded := own.Holding.Fold(KeptRemovals)
	e.Gifts = gifts.Map(func(gift Stake) Stake {
		for _, t := range own.Holding.Toggles {
			if folded.HasFolded(t) && slices.Contains(gift.Holding.Held(), t.Reaction) {
				gift.Holding = like.Merge(gift.Holding, Removing(t.Reaction, t.Version))
			}
		}
		gift.Holding = gift.Holding.Fold(KeptRemovals)
		return gift
	})
	own.Holding = folded
	e.Stake = Combine(own, e.Gifts)
	e.Own = Stake{}
	if len(e.Gifts) > 0 {
		e.Own = own
	}
	return e
}

// Past returns the edge without the changes that began at or before a fence.
func (e Edge) Past(fence int64) Edge {
	e = e.WithSides(e.OwnStake().Past(fence), e.Gifts.Map(func(gift Stake) Stake { return gift.Past(fence) }))
	if e.Gone() {
		return NoEdge(e.Key())
	}
	return e
}

// Gone reports whether there is no row, not even a tombstone.
func (e Edge) Gone() bool { return e.Holding.IsZero() && len(e.Gifts) == 0 }

// ChangedAt is the greatest version of any change, given ones included.
func (e Edge) ChangedAt() int64 {
	at := e.Holding.Version()
	for _, gift := range e.Gifts {
		at = max(at, gift.Holding.Version())
	}
	return at
}

// UncountedFor reports whether the edge's like is to be kept out at a time, given its user.
func (e Edge) UncountedFor(user User, now int64) bool {
	return e.Liked() && (user.Blocks(now) || len(e.Removals) > 0)
}

// OutOfLine reports whether the facts of the edge's user would change it.
func (e Edge) OutOfLine(user User, now int64) bool {
	return !e.Past(user.ErasedAt()).Equal(e) || e.Uncounted != e.UncountedFor(user, now) || len(e.Unclaimed(user.Claim().At, true)) > 0
}

// Came is when a live like arrived, whatever its sender said, or an imported one's own time. It is 0 for one that was imported without a time.
func (e Edge) Came() int64 {
	if at := cmp.Or(e.ArrivedAt, e.Began()); at > Undated {
		return at
	}
	return 0
}

// Counted lists the reactions that the edge adds to the item's count.
func (e Edge) Counted() []string {
	if e.Uncounted {
		return nil
	}
	return e.Holding.Held()
}

// Listed is the edge as an entry of a list, under its item's id or its user's.
func (e Edge) Listed(id string) Listed { return Listed{ID: id, Holding: e.Holding, LikedAt: e.LikedAt} }

package model

import "reflect"

// Edge is one user's stored state on one item. One that is not liked is a tombstone.
type Edge struct {
	Ref
	Owner UserKey `dynamodbav:"pk"`
	User  string  `dynamodbav:"user"`
	Stake
	Cause Cause `dynamodbav:"cause"`
	// Shard counts the like. A tombstone keeps it for the next one, so that a reader of several shards cannot meet a user twice.
	Shard int `dynamodbav:"shard,omitempty"`
	// Hidden is set on a blocked user's like, which is in their own list but in no item's count.
	Hidden bool `dynamodbav:"hidden,omitempty"`
	// Claimed is set while all that the edge holds came from a visitor's.
	Claimed bool `dynamodbav:"claimed,omitempty"`
	// NeverLiked is set on a tombstone that no stored like came before, so that the next like is still a first.
	NeverLiked bool `dynamodbav:"neverLiked,omitempty"`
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

// NeededFormat is the least format that can hold the edge.
func (e Edge) NeededFormat() int {
	return formatFor(len(e.Holding.Toggles) > 0 || IsVisitor(e.User) || e.Claimed)
}

// Past returns the edge without the changes that began at or before a fence.
func (e Edge) Past(fence int64) Edge {
	if e.Stake = e.Stake.Past(fence); e.Gone() {
		return NoEdge(e.Key())
	}
	return e
}

// Gone reports whether there is no row, not even a tombstone.
func (e Edge) Gone() bool { return e.Holding.IsZero() }

// Counted lists the reactions that the edge adds to the item's count.
func (e Edge) Counted() []string {
	if e.Hidden {
		return nil
	}
	return e.Holding.Held()
}

// Listed is the edge as an entry of a list, under its item's id or its user's.
func (e Edge) Listed(id string) Listed { return Listed{ID: id, Holding: e.Holding, LikedAt: e.LikedAt} }

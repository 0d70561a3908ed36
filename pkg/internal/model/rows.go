package model

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"

	"github.com/likes/likes/pkg/like"
)

// MaxShards bounds an item's counters, and so the work of reading them.
const MaxShards = 16

// Edge is one user's stored state on one item. One that is not liked is a tombstone.
type Edge struct {
	Ref
	Owner    UserKey `dynamodbav:"pk"`
	User     string  `dynamodbav:"user"`
	Reaction string  `dynamodbav:"reaction,omitempty"`
	Version  int64   `dynamodbav:"version"`
	LikedAt  int64   `dynamodbav:"likedAt,omitempty"`
	// Origin is the time that erasures and deletions are compared with.
	Origin int64 `dynamodbav:"origin"`
	Cause  Cause `dynamodbav:"cause"`
	Shard  int   `dynamodbav:"shard,omitempty"`
	// Hidden marks a blocked user's like: in their own list, but in no item's count.
	Hidden bool `dynamodbav:"hidden,omitempty"`
	// Epoch is the shard's DeletedAt when the like was last counted.
	Epoch int64 `dynamodbav:"epoch,omitempty"`
	// Rev is the revision of the user's row that wrote the edge; 0 if there is no edge.
	Rev int64 `dynamodbav:"rev"`
}

// NoEdge is the edge of a key that has no row.
func NoEdge(key EdgeKey) Edge { return Edge{Ref: key.Ref, Owner: key.Owner} }

func (e Edge) Key() EdgeKey      { return EdgeKey{Ref: e.Ref, Owner: e.Owner} }
func (e Edge) State() like.State { return like.State{Reaction: e.Reaction, Version: e.Version} }
func (e Edge) Liked() bool       { return e.Reaction != "" }

// Home is the shard that counts the like.
func (e Edge) Home() ShardKey { return ShardKey{Ref: e.Ref, Number: e.Shard} }

// Counted is the reaction that the edge adds to the item's count, if any.
func (e Edge) Counted() string {
	if e.Hidden {
		return ""
	}
	return e.Reaction
}

// Counts is the number of likes by reaction. It holds no zeros.
type Counts map[string]int64

// Add moves one reaction's count.
func (c Counts) Add(reaction string, n int64) {
	if c[reaction] += n; c[reaction] == 0 {
		delete(c, reaction)
	}
}

// Total sums every reaction.
func (c Counts) Total() int64 {
	var total int64
	for _, n := range c {
		total += n
	}
	return total
}

// Tally is what a shard knows of its edges, and what a recount of them yields.
type Tally struct {
	Counts Counts `dynamodbav:"counts"`
	Hidden int64  `dynamodbav:"hidden,omitempty"`
	// Checksum covers who is counted and how. A recount that matches it saw no stale index.
	Checksum int64 `dynamodbav:"checksum,omitempty"`
}

// Count adds a like to the tally (n = 1) or takes it away (n = -1).
func (t *Tally) Count(e Edge, n int64) {
	if e.Hidden {
		t.Hidden += n
	} else {
		if t.Counts == nil {
			t.Counts = Counts{}
		}
		t.Counts.Add(e.Reaction, n)
	}
	sum := sha256.Sum256([]byte(string(e.Owner) + e.Counted()))
	t.Checksum ^= int64(binary.BigEndian.Uint64(sum[:]) >> 16)
}

// SameCounts ignores the checksum.
func (t Tally) SameCounts(other Tally) bool {
	return t.Hidden == other.Hidden && maps.Equal(t.Counts, other.Counts)
}

// Shard is one of an item's counters. A Rev of 0 means that it has no row yet.
type Shard struct {
	ShardKey
	Tally
	Rev       int64 `dynamodbav:"rev"`
	UpdatedAt int64 `dynamodbav:"updatedAt"`
	Unlikes   int64 `dynamodbav:"unlikes,omitempty"`
	// DeletedAt fences off every change that began at or before it.
	DeletedAt int64 `dynamodbav:"deletedAt,omitempty"`
	// Unswept counts the likes that the last deletion has yet to visit.
	Unswept int64 `dynamodbav:"unswept,omitempty"`

	// The rest is set on the head only.
	Shards int    `dynamodbav:"shards,omitempty"`
	Author string `dynamodbav:"author,omitempty"`
	// AuthorVersion orders explicit namings; one made by a like has 0.
	AuthorVersion int64 `dynamodbav:"authorVersion,omitempty"`
	AuthorOrigin  int64 `dynamodbav:"authorOrigin,omitempty"`
	// AuthorEpoch is the author's ErasedAt when they were named.
	AuthorEpoch int64 `dynamodbav:"authorEpoch,omitempty"`
}

// Width is the number of shards that a head declares.
func (s Shard) Width() int { return max(s.Shards, 1) }

// Item is every shard of one item, the head first.
type Item []Shard

// Counts sums the shards.
func (i Item) Counts() Counts {
	counts := Counts{}
	for _, shard := range i {
		for reaction, n := range shard.Counts {
			counts.Add(reaction, n)
		}
	}
	return counts
}

// Unlikes sums the shards' withdrawals.
func (i Item) Unlikes() int64 {
	var total int64
	for _, shard := range i {
		total += shard.Unlikes
	}
	return total
}

// List sums up a user's likes of one type.
type List struct {
	Total int64 `dynamodbav:"total"`
	// Rev is the user's revision when the list last changed.
	Rev int64 `dynamodbav:"rev"`
	// LastUnlike is the greatest version of any tombstone: a later change need not look for one.
	LastUnlike int64 `dynamodbav:"lastUnlike,omitempty"`
	// Filter names the newest Bloom filter, by the revision at which its build began.
	Filter int64 `dynamodbav:"filter,omitempty"`
	// OldestSinceFilter is the oldest LikedAt stored since then; 0 for none.
	OldestSinceFilter int64 `dynamodbav:"oldestSinceFilter,omitempty"`
}

// User is a user's counters and marks. It never holds the user's id.
type User struct {
	Key       UserKey         `dynamodbav:"key"`
	Rev       int64           `dynamodbav:"rev"`
	UpdatedAt int64           `dynamodbav:"updatedAt"`
	Lists     map[string]List `dynamodbav:"lists"`
	Blocked   bool            `dynamodbav:"blocked,omitempty"`
	// StatusAt is the time of the block or unblock that stands.
	StatusAt int64 `dynamodbav:"statusAt,omitempty"`
	// ErasedAt fences off every change that began at or before it.
	ErasedAt int64 `dynamodbav:"erasedAt,omitempty"`
	Authored int64 `dynamodbav:"authored,omitempty"`
	// Unswept counts the authored items that the last erasure has yet to visit.
	Unswept int64 `dynamodbav:"unswept,omitempty"`
}

// Block is an entry of the list of blocked users.
type Block struct {
	User   string `dynamodbav:"user"`
	Reason string `dynamodbav:"reason"`
	At     int64  `dynamodbav:"at"`
}

// Position returns the block's place in the list.
func (b Block) Position() Position { return At(b.At, string(KeyOf(b.User))) }

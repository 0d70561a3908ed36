package model

import "github.com/likes/likes/pkg/like"

// Settlement tells the cache what the store holds after a commit.
type Settlement struct {
	Edges  []Settled
	Shards []Shard
	Lists  []SettledList
	// Authors are the authors whose totals may have moved.
	Authors []ListKey
	Gains   []Gain
}

// Settled is a stored edge, with the greatest change that has been dealt with.
// The two differ where a fence dropped the change.
type Settled struct {
	Edge
	Done like.State
	// Live says that the request behind the change may still be running.
	Live bool
}

// SettledList is a user's row as it bears on one list.
type SettledList struct {
	User User
	Type string
	// From is the list's revision before the commit. A cache that is at it has missed nothing.
	From int64
}

// Gain is a like gained or lost at a time, for the ranking.
type Gain struct {
	Ref
	At, Likes int64
}

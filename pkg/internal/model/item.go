package model

import (
	"fmt"
	"maps"
	"slices"

	"github.com/likes/likes/pkg/like"
)

// MaxShards bounds an item's counters, and so the work of reading them.
const MaxShards = 16

// Shard is one of an item's counters. A Rev of 0 means that it has no row yet.
type Shard struct {
	ShardKey
	Tally
	Timeline
	Rev       int64    `dynamodbav:"rev"`
	UpdatedAt int64    `dynamodbav:"updatedAt"`
	Commit    CommitID `dynamodbav:"commit,omitempty"`
	Unlikes   int64    `dynamodbav:"unlikes,omitempty"`
	News      News     `dynamodbav:"news,omitempty"`
	// Inbox is the head's Addressee, stored as the key of an index. ReaddressedRev is the head's revision when that last changed.
	Inbox          UserKey `dynamodbav:"-"`
	ReaddressedRev int64   `dynamodbav:"inboxRev,omitempty"`
	// Facts has all that stands of the item on its head, and on another shard what every shard needs.
	Facts Facts `dynamodbav:"-"`
	RemovalIDs
	// Unswept counts the likes that the last deletion has yet to visit.
	Unswept int64 `dynamodbav:"unswept,omitempty"`
	// Shards and AuthorEpoch are set on the head only. AuthorEpoch is when the author had last been erased as they were set.
	Shards      int   `dynamodbav:"shards,omitempty"`
	AuthorEpoch int64 `dynamodbav:"authorEpoch,omitempty"`
}

// Author is the id of a head's author, or "".
func (s Shard) Author() string { return s.Facts.Of(FieldAuthor).Text }

// Parent is the id of a head's parent, or "".
func (s Shard) Parent() string { return s.Facts.Of(FieldParent).Text }

// DeletedAt fences off every change that began at or before it.
func (s Shard) DeletedAt() int64 { return s.Facts.Of(FieldDeletion).At }

// Registered reports whether a backend or an import has said anything of a head's item.
func (s Shard) Registered() bool {
	return slices.ContainsFunc(s.Facts, func(f Fact) bool { return f.On && f.Field.Traits().Registers })
}

// Check says why a row is no shard, or returns nil.
func (s Shard) Check() error {
	if s.Number < 0 || s.Number >= MaxShards || s.Shards > MaxShards {
		return fmt.Errorf("it is shard %d of %d, but an item has at most %d", s.Number, s.Shards, MaxShards)
	}
	return nil
}

// Width is the number of shards that a head declares.
func (s Shard) Width() int { return max(s.Shards, 1) }

// Item is every shard of one item, the head first.
type Item []Shard

// Count sums the shards and the opening totals.
func (i Item) Count() Count {
	count := Count{Reactions: Sums{}}
	for _, shard := range i {
		count.People += shard.People()
		count.Reactions.AddAll(shard.Reactions, 1)
		for _, total := range shard.Facts {
			if total.Field == FieldTotal {
				count.People += total.Number
				count.Reactions.Add(total.Key, total.Number)
			}
		}
	}
	return count
}

// Including raises a count that is 0 for a reaction that its reader holds. The user's likes
// and the item's count are read one after the other, so a change can be in the one only.
func (c Count) Including(own like.Holding) Count {
	for _, reaction := range own.Held() {
		if c.Reactions[reaction] <= 0 {
			c = Count{People: max(c.People, 1), Reactions: maps.Clone(c.Reactions)}
			c.Reactions[reaction] = 1
		}
	}
	return c
}

// Created is the item's date. One that was never dated is as old as its earliest like or its registering.
// The likes of an opening total have no times, so an undated item that has one is older than any other.
func (i Item) Created() int64 {
	facts := i[0].Facts
	if created := facts.Of(FieldCreated); created.Number != 0 {
		return created.Number
	}
	if slices.ContainsFunc(facts, func(f Fact) bool { return f.Field == FieldTotal }) {
		return Undated
	}
	earliest := facts.Of(FieldRegistered).At
	// Older rows may have these and no time of registering. A parent that came with a like has no time of its own.
	if author := facts.Of(FieldAuthor); author.On {
		earliest = Earliest(earliest, author.Origin())
	}
	if parent := facts.Of(FieldParent); parent.At > i[0].DeletedAt()+1 {
		earliest = Earliest(earliest, parent.At)
	}
	for _, shard := range i {
		earliest = Earliest(earliest, shard.FirstAt)
	}
	return earliest
}

// Gained is the score of the likes that began since a time. It is not found if they add up to nothing in every step.
func (i Item) Gained(since int64) (score int64, found bool) {
	for _, shard := range i {
		gained, has := shard.Gains.Since(since)
		score, found = score+gained, found || has
	}
	return score, found
}

// Peak is the most that Gained can give for that time or any later one, while no like changes. It is more once downvotes have left a window.
func (i Item) Peak(since int64) (peak int64) {
	steps := map[int64]int64{}
	for _, shard := range i {
		for at, gain := range shard.Gains.steps() {
			steps[at] += gain
		}
	}
	var gained int64
	for _, at := range slices.Backward(slices.Sorted(maps.Keys(steps))) {
		if at >= since {
			gained += steps[at]
			peak = max(peak, gained)
		}
	}
	return peak
}

// Revision grows with every change to any shard.
func (i Item) Revision() (sum int64) {
	for _, shard := range i {
		sum += shard.Rev
	}
	return sum
}

// Unlikes sums the shards' withdrawals.
func (i Item) Unlikes() int64 {
	var total int64
	for _, shard := range i {
		total += shard.Unlikes
	}
	return total
}

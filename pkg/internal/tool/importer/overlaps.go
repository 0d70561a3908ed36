package importer

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/core/transfer"
	"github.com/likes/likes/pkg/internal/tool/rowfile"
	"github.com/likes/likes/pkg/like"
)

// The table of rows seen takes 16 MB, whatever the file's size.
const (
	buckets     = 1 << 17
	bucketSlots = 8
	// reactionBits are the low bits of a slot's hash.
	reactionBits = 12
)

// Overlaps finds the rows that speak of the same like or total as an earlier one.
// It forgets old rows when its table fills, so in a large file its counts are lower bounds.
type Overlaps struct {
	// Repeated rows give the same reaction again. Replaced rows give another, and Tied ones another with the same time.
	Repeated, Replaced, Tied Overlap

	seed maphash.Seed
	seen *[buckets][bucketSlots]slot
	// reactions has those met so far, and numbers the place of each, from 1.
	reactions []string
	numbers   map[string]int
}

// Overlap counts rows of one sort, and describes the first.
type Overlap struct {
	Count, FirstLine int
	User, Item       string
	// Stands is the reaction that wins, or "" for an unlike.
	Stands string
}

func (o *Overlap) add(line rowfile.Line, stands string) {
	if o.Count++; o.Count == 1 {
		o.FirstLine, o.User, o.Item, o.Stands = line.Number, line.Row.User, line.Row.Item, stands
	}
}

// slot is the state that stands so far for one key. The reaction's number is in the hash, with 0 for an unlike.
type slot struct {
	hash    uint64
	version int64
}

func (s slot) state(reactions []string) like.State {
	if number := s.hash % (1 << reactionBits); number > 0 && number <= uint64(len(reactions)) {
		return like.State{Reaction: reactions[number-1], Version: s.version}
	}
	return like.State{Version: s.version}
}

// add refuses a second total without a time, since it would silently take the place of the first.
func (o *Overlaps) add(line rowfile.Line, accepts client.Config) error {
	row, kind := line.Row, accepts.Of(line.Row.Type)
	isTotal := row.Kind == client.KindTotal && row.At.IsZero()
	if row.Kind != "" && !isTotal || row.Removed || row.Added || row.Retired {
		return nil
	}
	number, numbered := o.numberOf(row, kind)
	if !numbered {
		return nil
	}
	key := rowKey{row.Type, row.Item, row.User, row.Visitor, 0}
	if isTotal || kind.Several {
		key.reaction = number
	}
	standing, isNew := o.slotOf(key)
	this := slot{standing.hash>>reactionBits<<reactionBits | uint64(number), row.At.UnixMicro()}
	before, now := standing.state(o.reactions), this.state(o.reactions)
	if isNew || now.Beats(before) {
		*standing = this
	}
	switch stands := like.Winner(before, now).Reaction; {
	case isNew:
	case isTotal:
		return fmt.Errorf("an earlier row has a total for %.64q too, and stands; add them up into one row", row.Item)
	case before.Reaction == now.Reaction:
		o.Repeated.add(line, stands)
	case before.Version == now.Version:
		o.Tied.add(line, stands)
	default:
		o.Replaced.add(line, stands)
	}
	return nil
}

// numberOf is 0 for an unlike. It gives out no more numbers than a slot has room for.
func (o *Overlaps) numberOf(row client.Row, kind client.TypeConfig) (number int, numbered bool) {
	if row.Unlike {
		return 0, true
	}
	reaction := transfer.ReactionOf(row, kind)
	if o.numbers == nil {
		o.numbers = map[string]int{}
	}
	if o.numbers[reaction] == 0 && len(o.reactions) < 1<<reactionBits-1 {
		o.reactions = append(o.reactions, strings.Clone(reaction))
		o.numbers[o.reactions[len(o.reactions)-1]] = len(o.reactions)
	}
	return o.numbers[reaction], o.numbers[reaction] > 0
}

type rowKey struct {
	kind, item, user, visitor string
	reaction                  int
}

func (o *Overlaps) slotOf(key rowKey) (_ *slot, isNew bool) {
	if o.seen == nil {
		o.seed, o.seen = maphash.MakeSeed(), new([buckets][bucketSlots]slot)
	}
	hash := maphash.Comparable(o.seed, key)
	bucket, found := o.seen[hash>>reactionBits%buckets][:], slot{hash: hash}
	i := slices.IndexFunc(bucket, func(other slot) bool { return other.hash>>reactionBits == hash>>reactionBits })
	if isNew = i < 0; isNew {
		i = bucketSlots - 1
	} else {
		found = bucket[i]
	}
	// The newest goes first, so that the oldest is the one to fall out.
	copy(bucket[1:], bucket[:i])
	bucket[0] = found
	return &bucket[0], isNew
}

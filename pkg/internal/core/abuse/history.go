package abuse

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"

	"github.com/likes/likes/pkg/internal/model"
)

const (
	// forgetAfter is the pause that ends a run of taps. Without it, a like at the same hour each day would be a rhythm.
	forgetAfter = time.Hour
	itemBytes   = 3
)

// tap is a like of one item.
type tap struct {
	millis int64
	// item is a hash, which only has to tell a few hundred items apart.
	item [itemBytes]byte
}

// A history is taps, oldest first: for each, the milliseconds since the one before as a varint, and then its item.
// It lies in the user's row, which should stay within one write unit.
func encode(taps []tap) (history []byte) {
	var last int64
	for _, t := range taps {
		history, last = append(binary.AppendUvarint(history, uint64(t.millis-last)), t.item[:]...), t.millis
	}
	return history
}

func decode(history []byte) (taps []tap) {
	for last := int64(0); ; {
		gap, n := binary.Uvarint(history)
		if n <= 0 || len(history) < n+itemBytes {
			return taps
		}
		last += int64(gap)
		taps, history = append(taps, tap{last, [itemBytes]byte(history[n:])}), history[n+itemBytes:]
	}
}

// Watch adds a like to a user's history, and judges it. Likes may come in any order, and twice. It returns the history to keep,
// and the first rule that hits with its evidence, or "". A hit empties the history, so that one run of evidence makes one hit.
func (e Engine) Watch(history []byte, ref model.Ref, at time.Time) (keep []byte, hit string) {
	sum := sha256.Sum256([]byte(ref.Type + "#" + ref.Item))
	taps, next := decode(history), tap{at.UnixMilli(), [itemBytes]byte(sum[:])}
	if slices.ContainsFunc(taps, func(t tap) bool { return t.item == next.item }) {
		return history, ""
	}
	place, _ := slices.BinarySearchFunc(taps, next.millis, func(t tap, millis int64) int { return cmp.Compare(t.millis, millis) })
	taps = e.stillUseful(slices.Insert(taps, place, next))
	times := make([]time.Time, len(taps))
	for i, t := range taps {
		times[i] = time.UnixMilli(t.millis)
	}
	if hit = e.Judge(times); hit != "" {
		return nil, hit
	}
	return encode(taps), ""
}

// stillUseful drops the taps that can be no part of any rule's evidence.
func (e Engine) stillUseful(taps []tap) []tap {
	first := len(taps) - 1
	for ; first > 0 && taps[first].millis-taps[first-1].millis < forgetAfter.Milliseconds(); first-- {
		age := time.Duration(taps[len(taps)-1].millis-taps[first-1].millis) * time.Millisecond
		if !slices.ContainsFunc(e, func(r Rule) bool { return len(taps)-first < r.Needs && age <= cmp.Or(r.Within, age) }) {
			break
		}
	}
	return taps[first:]
}

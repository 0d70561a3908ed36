package cache

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/like"
)

// history is the changes to one edge, of which the store has taken some, in an order of its own.
type history struct {
	// events has a request for every change and a settle for each that is stored, shuffled, and some twice.
	events []func(Entry) Entry
	// shown and stored are the reactions that are held after all the changes, and after those that are stored.
	shown, stored []string
	allStored     bool
}

func (history) play(events []func(Entry) Entry) (e Entry) {
	for _, event := range events {
		e = event(e)
	}
	return e
}

// heldAfter applies changes to a set in the order of their versions, which is the rule without its merging.
func heldAfter(changes []like.Holding) (held []string) {
	for _, c := range slices.SortedFunc(slices.Values(changes), func(a, b like.Holding) int { return int(a.Version() - b.Version()) }) {
		reaction, off := c.Whole.Reaction, c.Whole.Reaction == ""
		if len(c.Toggles) == 0 {
			held = nil
		} else {
			reaction, off = c.Toggles[0].Reaction, c.Toggles[0].Off
		}
		if held = slices.DeleteFunc(held, func(r string) bool { return r == reaction }); !off {
			held = append(held, reaction)
		}
	}
	return held
}

func newHistory(random *rand.Rand) (h history) {
	var changes []like.Holding
	for _, n := range random.Perm(1 + random.IntN(6)) {
		version, reaction := int64(n+1), []string{"a", "b", "❤️"}[random.IntN(3)]
		change := []like.Holding{
			{Whole: like.State{Version: version}},
			{Whole: like.State{Version: version, Reaction: reaction}},
			{Toggles: []like.Toggle{{Version: version, Reaction: reaction}}},
			{Toggles: []like.Toggle{{Version: version, Reaction: reaction, Off: true}}},
		}[random.IntN(4)]
		changes = append(changes, change)
		h.events = append(h.events, func(e Entry) Entry { return e.queued(change, 100) })
	}
	taken, row := changes[:random.IntN(len(changes)+1)], Entry{Known: true}
	for _, change := range taken {
		row.Rev, row.Stored = row.Rev+1, like.Merge(row.Stored, change)
		news := row.Learn(Entry{Done: change})
		h.events = append(h.events, func(e Entry) Entry { return e.settled(news, 100) })
	}
	h.events = append(h.events, h.events[random.IntN(len(h.events)):]...)
	random.Shuffle(len(h.events), func(i, j int) { h.events[i], h.events[j] = h.events[j], h.events[i] })
	h.shown, h.stored, h.allStored = heldAfter(changes), heldAfter(taken), len(taken) == len(changes)
	return h
}

func eachHistory(t *testing.T, check func(*testing.T, history)) {
	for seed := range uint64(2000) {
		check(t, newHistory(rand.New(rand.NewPCG(seed, 0))))
		require.False(t, t.Failed(), "with the seed %d", seed)
	}
}

func TestRequestsAndSettlesEndAlikeInAnyOrderAndWithRepeats(t *testing.T) {
	eachHistory(t, func(t *testing.T, h history) {
		e := h.play(h.events)
		assert.ElementsMatch(t, h.shown, e.Shown().Held())
		assert.ElementsMatch(t, h.stored, e.Stored.Held())
		assert.False(t, h.allStored && e.IsPending())
	})
}

func TestEntryThatForgetsWhatIsStoredDoesNotTakeItForPendingAgain(t *testing.T) {
	change := like.Holding{Whole: like.State{Version: 5, Reaction: "like"}}
	forgetful := Entry{Known: true, Rev: 1, Stored: change}.Unknown()
	assert.False(t, forgetful.queued(change, 100).IsPending())
	assert.True(t, forgetful.queued(like.Holding{Whole: like.State{Version: 6}}, 100).IsPending())
}

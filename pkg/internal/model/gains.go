package model

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
	"time"
)

// Window is a stretch of time up to now. Its start moves in steps, so it reaches back up to one step further than its length.
type Window struct {
	Name         string
	Length, Step time.Duration
}

// Windows lists every window, shortest first. Each step is a whole number of the one before.
var Windows = []Window{
	{"hour", time.Hour, 5 * time.Minute},
	{"day", 24 * time.Hour, time.Hour},
	{"week", 7 * 24 * time.Hour, 6 * time.Hour},
	{"month", 30 * 24 * time.Hour, 24 * time.Hour},
}

// StepOf is when the step that holds a time began.
func (w Window) StepOf(at int64) int64 { return at - at%w.Step.Microseconds() }

// Start is the earliest time in the window.
func (w Window) Start(now int64) int64 { return w.StepOf(now - w.Length.Microseconds()) }

// Gains is the score of a shard's recent likes, by the step in which each like began. A step is as short as the
// windows still need: a like of 09:07 is kept under 09:05 for an hour, then under 09:00, and after a month not at all.
//
// It holds at most 90 steps, each as two varints, so that a counter row stays within one write unit.
type Gains []byte

var gainUnit = Windows[0].Step.Microseconds()

func (g Gains) steps() map[int64]int64 {
	steps := map[int64]int64{}
	for reader, at := bytes.NewReader(g), int64(0); ; {
		gap, gapErr := binary.ReadVarint(reader)
		score, err := binary.ReadVarint(reader)
		if gapErr != nil || err != nil {
			return steps
		}
		at += gap * gainUnit
		steps[at] = score
	}
}

// With adds the score of a like that began at a time. A score below 0 takes one away.
func (g Gains) With(at, score, now int64) (next Gains) {
	fine, steps := g.steps(), map[int64]int64{}
	fine[at] += score
	for at, score := range fine {
		if i := slices.IndexFunc(Windows, func(w Window) bool { return at >= w.Start(now) }); i >= 0 {
			steps[Windows[i].StepOf(at)] += score
		}
	}
	var last int64
	for _, at := range slices.Sorted(maps.Keys(steps)) {
		if steps[at] != 0 {
			next, last = binary.AppendVarint(binary.AppendVarint(next, (at-last)/gainUnit), steps[at]), at
		}
	}
	return next
}

// Since adds up the steps from a time on, and says whether there are any.
func (g Gains) Since(start int64) (score int64, found bool) {
	for at, gain := range g.steps() {
		if at >= start {
			score, found = score+gain, true
		}
	}
	return score, found
}

// Timeline is what a shard knows of when its counted likes were made.
type Timeline struct {
	Gains Gains `dynamodbav:"gains,omitempty" json:"gains,omitempty"`
	// FirstAt is the LikedAt of the earliest like that it has ever counted.
	FirstAt int64 `dynamodbav:"firstAt,omitempty" json:"first_at,omitempty"`
	// Weights names the weights that Gains was scored with. Unless those are today's, the next pass works the timeline out anew.
	Weights string `dynamodbav:"weights,omitempty" json:"weights,omitempty"`
}

// CountIn puts a like that has a score in the timeline (n = 1) or takes it out (n = -1).
func (t *Timeline) CountIn(e Edge, score, n, now int64) {
	if len(e.Counted()) == 0 {
		return
	}
	if t.Gains = t.Gains.With(e.Began(), n*score, now); n > 0 {
		t.FirstAt = Earliest(t.FirstAt, e.LikedAt)
	}
}

// Undated is the version of an imported row without a time. It loses to every change that
// has one, so running an import again cannot undo what happened in between.
const Undated = 1

// Earliest is the least of the times that are known. If none is, it is Undated or 0, as they are.
func Earliest(times ...int64) (earliest int64) {
	for _, at := range times {
		if earliest <= Undated && at > earliest || at > Undated && at < earliest {
			earliest = at
		}
	}
	return earliest
}

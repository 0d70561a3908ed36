package model

import "time"

// The days of history that the counters keep, and that a pass adds up for a whole type.
const (
	RecentDays = 30
	MostDays   = 365
)

const dayMicros = int64(24 * time.Hour / time.Microsecond)

// History is the score of the likes that began on each UTC day and still stood at AsOf. A list begins with that day, and goes back.
type History struct {
	AsOf int64 `json:"as_of"`
	// InCircles is kept apart for the readers who may not see those items. Hidden items are in neither list.
	Public    []int64 `json:"public,omitempty"`
	InCircles []int64 `json:"in_circles,omitempty"`
}

// Covers reports whether a like that began at a time is in one of the days.
func (h History) Covers(at int64) bool { return at <= h.AsOf && h.daysAgo(at) < MostDays }

func (h History) daysAgo(at int64) int { return int(h.AsOf/dayMicros - at/dayMicros) }

// Add counts the score of likes that began at a time, of an item that has an audience.
func (h *History) Add(audience Audience, at, score int64) {
	if audience.Hidden || !h.Covers(at) {
		return
	}
	days := &h.InCircles
	if audience.IsEveryone() {
		days = &h.Public
	}
	for len(*days) <= h.daysAgo(at) {
		*days = append(*days, 0)
	}
	(*days)[h.daysAgo(at)] += score
}

// AddItem counts an item's last RecentDays. No step of its gains crosses midnight.
func (h *History) AddItem(item Item, audience Audience) {
	for _, shard := range item {
		for at, score := range shard.Gains.steps() {
			if h.daysAgo(at) < RecentDays {
				h.Add(audience, at, score)
			}
		}
	}
}

// Score is that of the day in which a time lies. It is 0 for a day after AsOf.
func (h History) Score(at int64, withCircles bool) int64 {
	ago := h.daysAgo(at)
	of := func(days []int64) int64 {
		if ago < 0 || ago >= len(days) {
			return 0
		}
		return days[ago]
	}
	if withCircles {
		return of(h.Public) + of(h.InCircles)
	}
	return of(h.Public)
}

package rings

import (
	"math"
	"time"
)

// Evidence is the logarithm of how much likelier something is of a ring's member than of anyone else.
const (
	// turnout is how many of a ring's members are assumed to like each of its items.
	turnout = 0.7
	// leastShare is the share of all likes that even an item nobody else likes is assumed to draw.
	leastShare = 1.0 / 500
	// unseenLikes keeps a handful of outsiders' likes from making an item seem popular.
	unseenLikes = 30
	// longSitting is the most likes within hours that count as being busy.
	longSitting = 20
)

// absence is the evidence of a member's not liking one of the items.
var absence = math.Log(1 - turnout)

// lens is a crowd, seen with one meaning of "at about the same time".
type lens struct {
	*crowd
	window int64
	// busyness has, for each like, how many its account gave in the window around it.
	busyness []float64
}

func (c *crowd) at(window time.Duration) lens {
	l := lens{c, window.Microseconds(), make([]float64, len(c.all))}
	for _, given := range c.all {
		l.busyness[given.id] = float64(len(c.byAccount[given.account].between(l.around(given.at))))
	}
	return l
}

func (l lens) around(at int64) (from, to int64) { return at - l.window/2, at + l.window/2 }

// evidence weighs a like of an item that draws a share of all likes. Someone who liked 40 items that week will
// probably have met one that draws 5%, which says nothing. Their only like of the week being of an obscure one says a lot.
func (l lens) evidence(given like, share float64) float64 {
	busyness := l.busyness[given.id]
	atLeast := busyness * leastShare
	if l.window < day.Microseconds() && given.at != 0 {
		// Accounts that like a hundred items in one sitting are not excused by it, if it is the same sitting.
		atLeast = min(busyness, longSitting) * leastShare
	}
	chance := -math.Expm1(-max(busyness*share, atLeast))
	return max(math.Log(turnout/chance), 0)
}

// shareAmongOthers is how much of the likes of those who are not members an item draws, in a span or at any time.
func (l lens) shareAmongOthers(members []int, item int, from, to int64) float64 {
	within := func(from, to int64) float64 {
		all, ofItem := len(l.all.between(from, to)), 0
		for _, m := range members {
			all -= len(l.byAccount[m].between(from, to))
		}
		for _, given := range l.byItem[item].between(from, to) {
			if !has(members, given.account) {
				ofItem++
			}
		}
		return float64(ofItem) / (float64(all) + unseenLikes)
	}
	return max(within(from, to), within(math.MinInt64, math.MaxInt64))
}

package investigate

import (
	"cmp"
	"slices"
	"time"

	"github.com/likes/likes/pkg/internal/core/rings"
	"github.com/likes/likes/pkg/internal/model"
)

// leeway is how long before its arrival a like may be dated by a slow network or a wrong clock.
const leeway = time.Minute

// Findings is what an investigation found.
type Findings struct {
	// Likes has the last to arrive first, and More says that others came before them.
	Likes  []Like
	More   bool
	Groups []rings.Group
	// Cut says that there were too many likes to read, so the timeline may lack some.
	Cut bool
	// arrivals has the time of every like that was read, the last first.
	arrivals []int64
}

// Like is one that was looked at. A visitor's has no User.
type Like struct {
	User, Reaction, Network string
	Held                    []string
	// At is 0 if it is not known.
	At                           int64
	Visitor, Newcomer, Backdated bool
}

func likeOf(e model.Edge, usersLikes int64) Like {
	user, visitor := model.SplitID(e.User)
	return Like{
		User: user, Reaction: e.Holding.Newest(), Held: e.Holding.Held(), Network: e.Network, At: e.Came(),
		Visitor: visitor != "", Newcomer: visitor == "" && usersLikes <= 1, Backdated: e.ArrivedAt-e.LikedAt > leeway.Microseconds(),
	}
}

// Count says how many of the likes match.
func (f Findings) Count(matches func(Like) bool) (n int) {
	for _, l := range f.Likes {
		if matches(l) {
			n++
		}
	}
	return n
}

// Network is how many of the likes came from one.
type Network struct {
	Digest string
	Likes  int
}

// Networks has the largest first.
func (f Findings) Networks() (networks []Network) {
	likes := map[string]int{}
	for _, l := range f.Likes {
		likes[l.Network]++
	}
	delete(likes, "")
	for digest, n := range likes {
		networks = append(networks, Network{digest, n})
	}
	slices.SortFunc(networks, func(a, b Network) int { return cmp.Or(b.Likes-a.Likes, cmp.Compare(a.Digest, b.Digest)) })
	return networks
}

// mostStretches is as many bars as a chart can show on a phone.
const mostStretches = 120

const day = 24 * time.Hour

var steps = []time.Duration{time.Minute, 5 * time.Minute, 15 * time.Minute, time.Hour, 6 * time.Hour, day, 7 * day, 30 * day, 365 * day}

// Stretch is how many likes arrived in one step of time.
type Stretch struct {
	From  int64
	Likes int
}

// Timeline covers the likes that have a time, oldest first, in the shortest steps that are few enough.
func (f Findings) Timeline() (step time.Duration, timeline []Stretch) {
	if len(f.arrivals) == 0 {
		return steps[0], nil
	}
	number := func(at int64) int64 { return at / step.Microseconds() }
	last, first := f.arrivals[0], f.arrivals[len(f.arrivals)-1]
	for _, step = range steps {
		if number(last)-number(first) < mostStretches {
			break
		}
	}
	for n := number(first); n <= number(last); n++ {
		timeline = append(timeline, Stretch{From: n * step.Microseconds()})
	}
	for _, at := range f.arrivals {
		timeline[number(at)-number(first)].Likes++
	}
	return step, timeline
}

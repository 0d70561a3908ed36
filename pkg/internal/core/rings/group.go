package rings

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// Group is accounts that move together. Users and Items are sorted.
type Group struct {
	Users, Items []string
	// Reason says what they did, in a sentence that can be checked against their lists of likes.
	Reason string
}

// describe has all that the members liked together, also the items too popular to have been evidence.
func (c cluster) describe() (g Group) {
	for _, m := range c.members {
		g.Users = append(g.Users, c.users[m])
	}
	var longest time.Duration
	likes, downvoted, dated := 0, 0, true
	for _, own := range c.together(c.members) {
		item, isDownvote := strings.CutSuffix(c.items[own[0].item], against)
		if isDownvote {
			downvoted++
		}
		g.Items, likes, dated = append(g.Items, item), likes+len(own), dated && own[0].at != 0
		longest = max(longest, time.Duration(own[len(own)-1].at-own[0].at)*time.Microsecond)
	}
	g.Items = slices.Compact(g.Items)
	if g.Reason = fmt.Sprintf("%d accounts %s %d of the same items", len(g.Users), verbFor(downvoted, len(g.Items)), len(g.Items)); dated {
		g.Reason += ", each within " + roundedUp(longest)
	}
	if percent := 100 * likes / (len(g.Users) * len(g.Items)); percent < 100 {
		g.Reason += fmt.Sprintf("; %d%% of them took part in each, on average", percent)
	}
	return g
}

func verbFor(downvoted, items int) string {
	switch downvoted {
	case 0:
		return "liked"
	case items:
		return "voted down"
	}
	return "voted alike on"
}

func roundedUp(span time.Duration) string {
	unit, one, many := day, "a day", "days"
	if span <= time.Hour {
		unit, one, many = time.Minute, "a minute", "minutes"
	} else if span <= 2*day {
		unit, one, many = time.Hour, "an hour", "hours"
	}
	if n := math.Ceil(float64(span) / float64(unit)); n > 1 {
		return fmt.Sprintf("%.0f %s", n, many)
	}
	return one
}

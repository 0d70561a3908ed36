package rowfile

import (
	"fmt"
	"math"
	"slices"
)

const (
	// A column of reactions has few values besides those that look like one.
	maxOddValues = 40
	maxValues    = 200
	// greatestGrade is the top of the scales that sites rate on.
	greatestGrade = 10
)

// sighting is a value in a row of some type.
type sighting struct{ kind, text string }

// clues is what one column's values show of whether it holds the reaction.
type clues struct {
	name string
	// values are distinct, in the order seen, and cells counts each.
	values []sighting
	cells  map[sighting]int
	// telling are the values that look like a reaction.
	telling []sighting
}

func (c *clues) full() bool {
	return len(c.values)-len(c.telling) > maxOddValues || len(c.values) > maxValues
}

func (c *clues) add(value sighting, tells func(sighting) bool) (isNew bool) {
	value.text = fmt.Sprintf("%.64s", value.text)
	if c.cells[value]++; c.cells[value] > 1 {
		return false
	}
	if c.values = append(c.values, value); tells(value) {
		c.telling = append(c.telling, value)
	}
	return true
}

func (c *clues) count(values []sighting) (cells int) {
	for _, value := range values {
		cells += c.cells[value]
	}
	return cells
}

// share is the part of the filled cells of which is holds.
func (c *clues) share(is func(text string) bool) float64 {
	return float64(c.count(slices.DeleteFunc(slices.Clone(c.values), func(v sighting) bool { return !is(v.text) }))) / float64(c.count(c.values))
}

func (c *clues) has(number string) bool {
	return slices.ContainsFunc(c.values, func(v sighting) bool { return sameValue(v.text, number) })
}

func within(limit float64) func(string) bool {
	return func(text string) bool {
		n, isNumber := numberOf(text)
		return isNumber && math.Abs(n) <= limit
	}
}

func isTruthValue(text string) bool { return truthWord.MatchString(normal(text)) }

// plain is true if a person who saw the column would take it for the reaction. A few spoilt cells must not hide it.
// Beside a total, a score is only another sum.
func (c *clues) plain(totals bool) bool {
	name, filled, telling := normal(c.name), c.count(c.values), c.count(c.telling)
	grades := c.share(within(greatestGrade))
	switch {
	case filled == 0:
		return false
	case reactionName.MatchString(name), 2*telling > filled, len(c.telling) > 1 && 4*telling > filled:
		return true
	case c.has("1") && c.has("-1") && c.share(within(1)) > 0.5:
		return true
	case c.full():
		return false
	case reactionKeyName.MatchString(name):
		return len(c.values) < filled
	case scaleName.MatchString(name) && !totals && grades > 0 && (grades == c.share(within(math.Inf(1))) || c.share(within(1)) > 0.5):
		return true
	case scaleName.MatchString(name), vagueName.MatchString(name):
		return telling > 0 || len(c.values) > 1 && c.share(isTruthValue) > 0.5
	}
	return false
}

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
	// values are distinct, in the order seen. isTelling says of each whether it looks like a reaction.
	values    []sighting
	isTelling map[sighting]bool
	// filled and telling count cells, and odd counts the distinct values that are not telling.
	filled, telling, odd int
}

func (c *clues) full() bool { return c.odd > maxOddValues || len(c.values) > maxValues }

func (c *clues) add(value sighting, tells func(sighting) bool) (isNew bool) {
	if c.full() {
		return false
	}
	value.text = fmt.Sprintf("%.64s", value.text)
	telling, seen := c.isTelling[value]
	if !seen {
		telling = tells(value)
		if c.values, c.isTelling[value] = append(c.values, value), telling; !telling {
			c.odd++
		}
	}
	if c.filled++; telling {
		c.telling++
	}
	return !seen
}

func (c *clues) all(is func(text string) bool) bool {
	return !slices.ContainsFunc(c.values, func(v sighting) bool { return !is(v.text) })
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

// plain is true if a person who saw the column would take it for the reaction. Beside a total, a score is only another sum.
func (c *clues) plain(totals bool) bool {
	switch name := normal(c.name); {
	case c.filled == 0:
		return false
	case reactionName.MatchString(name):
		return true
	case c.full():
		return false
	case 2*c.telling > c.filled, c.all(within(1)) && c.has("1") && c.has("-1"):
		return true
	case reactionKeyName.MatchString(name):
		return len(c.values) < c.filled
	case scaleName.MatchString(name) && !totals && c.all(within(greatestGrade)):
		return true
	case scaleName.MatchString(name), vagueName.MatchString(name):
		return c.telling > 0 || len(c.values) > 1 && c.all(isTruthValue)
	}
	return false
}

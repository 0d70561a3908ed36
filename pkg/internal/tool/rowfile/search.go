package rowfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/likes/likes/pkg/internal/core/transfer"
)

const (
	// leastRowsSearched allows for keys that only some objects have.
	leastRowsSearched  = 1000
	maxColumnsSearched = 2000
	maxValuesNamed     = 8
)

// search looks for the column that holds the reaction, so that no dislike is taken for a like.
type search struct {
	// declared is the column that has the usual name, or that the user named. With one, no other is looked at.
	declared *clues
	others   []*clues
	byName   map[string]*clues
	rows     int
	lastLine int
}

// tells takes no bare shortcode for a sign of a reaction. "cat" and "book" are two, and any column may hold them.
func (r *reading) tells(value sighting) bool {
	_, isTranslated := r.translated(value.text)
	_, isNumber := numberOf(value.text)
	return isTranslated || looksLikeReaction(value.text) || !isNumber && matched(value.text, r.Accepts.Of(value.kind)).known()
}

// gatherClues returns the columns in which the row has a value that is new.
func (r *reading) gatherClues(rec record) (changed []*clues) {
	s := &r.search
	if s.lastLine = rec.number; rec.err != nil || rec.exported || rec.kind != "" {
		return nil
	}
	s.rows++
	kind := r.typeOf(rec.values)
	for i, name := range rec.columns {
		c := r.cluesOf(name)
		if c == nil || c.full() {
			continue
		}
		if text := strings.TrimSpace(rec.cell(i)); text != "" && !isNull(fieldReaction, text) && c.add(sighting{kind, text}, r.tells) {
			changed = append(changed, c)
		}
	}
	return changed
}

// cluesOf is nil for a column that cannot hold the reaction.
func (r *reading) cluesOf(name string) *clues {
	s := &r.search
	if c, known := s.byName[name]; known || len(s.byName) >= maxColumnsSearched {
		return c
	}
	c := &clues{name: strings.Clone(name), cells: map[sighting]int{}}
	_, userHasSaid := r.Columns[fieldReaction.name]
	switch f := r.names.fieldOf[normal(name)]; {
	case f == fieldReaction && s.declared == nil:
		s.declared = c
	case f == nil && !userHasSaid && (!r.Totals || !r.isTally(name)):
		s.others = append(s.others, c)
	default:
		c = nil
	}
	s.byName[strings.Clone(name)] = c
	return c
}

// searchGoesOn is true while further rows could change how reactions are read.
func (r *reading) searchGoesOn(last record) bool {
	switch s := &r.search; {
	case s.rows < leastRowsSearched && (last.keys != nil || s.declared != nil):
		return true
	case s.declared != nil:
		return r.readingOf(s.declared).coded
	default:
		return slices.ContainsFunc(s.others, func(c *clues) bool { return !c.full() })
	}
}

// columnReading is what a column's values would come to.
type columnReading struct {
	reactionColumn
	unknown []string
	// allDefault is true if leaving the column out would change nothing.
	allDefault bool
}

func (r *reading) readingOf(c *clues) columnReading {
	read := columnReading{reactionColumn: reactionColumn{name: c.name, inferred: c != r.search.declared}, allDefault: true}
	for _, value := range c.values {
		kind := r.Accepts.Of(value.kind)
		m := r.meaningOf(value.text, kind, read.reactionColumn)
		if !m.known() {
			read.unknown = append(read.unknown, fmt.Sprintf("%q", value.text))
		}
		read.coded = read.coded || m.guessed
		read.allDefault = read.allDefault && slices.Index(kind.Reactions, m.reaction) == 0
	}
	return read
}

func (r *reading) changesNothing(c *clues) bool { return r.readingOf(c).allDefault }

// chooseReactions ends the search. It refuses a file whose reactions could be misread.
func (r *reading) chooseReactions() error {
	plain := slices.DeleteFunc(slices.Clone(r.search.others), func(c *clues) bool { return !c.plain(r.Totals) })
	weighty := slices.DeleteFunc(slices.Clone(plain), r.changesNothing)
	switch {
	case r.search.declared != nil:
		return r.useReactions(r.search.declared)
	case len(weighty) > 1:
		return fmt.Errorf("both %.64q and %.64q could hold the reaction; pick one with --map reaction=COLUMN, or neither with --map reaction=", weighty[0].name, weighty[1].name)
	case len(plain) > 0:
		return r.useReactions(append(weighty, plain...)[0])
	case len(r.Reactions) > 0 && r.search.rows > 0 && r.totalsReaction == "":
		return errors.New("no column holds the values that --map-reaction translates; name it with --map reaction=COLUMN")
	}
	return nil
}

// useReactions trusts no guess unless it explains every value: 1 beside 2 may be a code, and no weight.
func (r *reading) useReactions(c *clues) error {
	read := r.readingOf(c)
	if len(read.unknown) > 0 && (read.coded || read.inferred && len(read.unknown) == len(c.values)) {
		return fmt.Errorf("the column %.64q seems to hold the reaction, but %s is not %s; "+
			"translate its values with --map-reaction VALUE=REACTION,VALUE=%s, or leave it out with --map reaction=",
			c.name, strings.Join(read.unknown[:min(len(read.unknown), maxValuesNamed)], ", "), transfer.OfferOf(r.Accepts.Of(c.values[0].kind)).Choices(), unlikeWord)
	}
	r.reactions, r.names.fieldOf[normal(c.name)] = read.reactionColumn, fieldReaction
	return nil
}

// checkLate stops at a reaction that lies beyond what the search saw, in a column that it passed over.
func (r *reading) checkLate(rec record) error {
	if rec.number <= r.search.lastLine || r.search.declared != nil {
		return nil
	}
	for _, c := range r.gatherClues(rec) {
		if c != r.search.declared && c.name != r.reactions.name && c.plain(r.Totals) && !r.changesNothing(c) {
			return fmt.Errorf("line %d: the column %.64q turns out to hold the reaction; import again with --map reaction=COLUMN, or leave it out with --map reaction=", rec.number, c.name)
		}
	}
	return nil
}

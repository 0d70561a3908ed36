package rowfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	separators = ",;\t|"
	// maxTitleLines is how far down a header is looked for.
	maxTitleLines = 50
)

var (
	errJSONArray = errors.New("this is a JSON array; write one object per line, as jq -c '.[]' does")
	// rule is the line that a database's shell draws under a header.
	rule = regexp.MustCompile(`^[-+|:,;\s─┼├┤]*(---|───)[-+|:,;\s─┼├┤]*$`)
)

// findTable reads up to and including the header.
func (r *reading) findTable(source *lines) (*table, error) {
	buffer := bufio.NewReader(nil)
	var first, closest line
	var noTable error
	mostFound := 0
	for range maxTitleLines {
		l, ok := source.next()
		if !ok {
			break
		}
		if first.text == "" {
			first, closest = l, l
		}
		if l.err != nil {
			continue
		}
		noTable = cmp.Or(noTable, foreign(first, l))
		for _, separator := range []byte(separators) {
			t := &table{reading: r, source: source, splitter: newSplitter(separator, l.text, buffer)}
			quoted, err := t.takeHeader(l.text)
			if r.names.hasRequired(t.places) {
				r.evidence.quotedHeader = quoted
				return t, cmp.Or(t.checkNotDrawn(), err, t.checkMapped())
			}
			if len(t.places) > mostFound {
				closest, mostFound = l, len(t.places)
			}
		}
	}
	switch {
	case strings.HasPrefix(strings.TrimSpace(first.text), "["):
		return nil, errJSONArray
	case noTable != nil:
		return nil, noTable
	case closest.err != nil:
		return nil, fmt.Errorf("line %d: %w", closest.number, closest.err)
	case strings.ContainsAny(closest.text, "│─"):
		return nil, drawn(closest.number)
	}
	other, orElse := fieldUser, ", or --totals for a file of counts"
	if r.Totals {
		other, orElse = fieldCount, ""
	}
	return nil, fmt.Errorf("no header names both a %s and an item column (line %d is %.200q); add one, or use --map %[1]s=COLUMN,item=COLUMN%[4]s",
		other.name, closest.number, closest.text, orElse)
}

func (t *table) takeHeader(text string) (quoted bool, err error) {
	t.header, _ = t.split(TSV, text)
	if t.Format == "" || t.Format == CSV {
		if cells, err := t.split(CSV, text); err == nil {
			t.header, quoted = cells, !slices.Equal(cells, t.header)
		} else if t.Format == CSV || !t.usualInDumps() {
			t.header = nil
		}
	}
	t.places, err = t.names.places(t.header)
	return quoted, err
}

func (t *table) checkMapped() error {
	if column := t.names.missing(t.places); column != "" {
		return fmt.Errorf("--map names the column %q, but the header has %.64q", column, t.header[:min(len(t.header), 50)])
	}
	return nil
}

// checkNotDrawn refuses a table that was laid out for the eye, where an id's own spaces and line breaks are lost.
func (t *table) checkNotDrawn() error {
	l, ok := t.source.nextFilled()
	if !ok {
		return nil
	}
	t.source.putBack(l)
	if rule.MatchString(l.text) {
		return drawn(l.number)
	}
	return nil
}

func drawn(number int) error {
	return fmt.Errorf("line %d: this is an aligned table, drawn for the screen, whose ids are padded; dump it again with psql --csv or mysql --batch", number)
}

package rowfile

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// table is a file of separated cells whose header has been found.
type table struct {
	*reading
	splitter
	source *lines
	header []string
	places places
}

// footer is how psql ends a result, and how it ends COPY's data.
var footer = regexp.MustCompile(`^(\([0-9]+ rows?\)|\\\.)$`)

func (t *table) records(yield func(record) bool) error {
	for l, ok := t.source.nextFilled(); ok; l, ok = t.source.nextFilled() {
		s, err := t.agreedSpan(l)
		if err != nil {
			return err
		}
		t.pass(s)
		// Joined files repeat their header.
		if footer.MatchString(l.text) || s.err == nil && (blank(s.cells) || slices.Equal(s.cells, t.header)) {
			continue
		}
		if !yield(t.record(l, s)) {
			break
		}
	}
	return nil
}

// agreedSpan reads the row at first, unless the formats that the table may have disagree on it.
func (t *table) agreedSpan(first line) (span, error) {
	if !t.settled() {
		// A pipe's survey saw only its start.
		t.weigh(first)
	}
	formats := t.formats()
	s := t.span(formats[0], first)
	if plain(first) {
		return s, nil
	}
	for _, format := range formats[1:] {
		other := t.span(format, first)
		if a, b := t.record(first, s), t.record(first, other); len(s.more) != len(other.more) || !a.sameAs(b) {
			return s, fmt.Errorf("line %d is ambiguous, and no other line settles it: %.100q reads differently as %s and as %s; "+
				"use --format %s if text is quoted, --format %s if it has backslash escapes (psql's \\copy, mysql --batch), or --format %s if it has neither",
				first.number, first.text, formats[0], format, CSV, Postgres, TSV)
		}
	}
	return s, nil
}

func (r record) sameAs(other record) bool {
	if r.err != nil || other.err != nil {
		return r.err != nil && other.err != nil
	}
	return maps.Equal(r.text, other.text)
}

func blank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

func (t *table) record(first line, s span) record {
	rec := record{number: first.number, err: s.err, columns: t.header}
	rec.cell = func(i int) string {
		if i >= len(s.cells) {
			return ""
		}
		return s.cells[i]
	}
	if rec.err == nil {
		rec.values, rec.err = t.values(s.cells)
	}
	return rec
}

func (t *table) values(cells []string) (values, error) {
	v := values{text: map[*field]string{}}
	if len(cells) > len(t.header) && !blank(cells[len(t.header):]) {
		return v, fmt.Errorf("the row has %d cells, but the header has %d: %.64q", len(cells), len(t.header), cells[:min(len(cells), 12)])
	}
	for _, f := range fields {
		i, found := t.places[f]
		if !found {
			continue
		}
		if i >= len(cells) {
			// The line may have been cut short, and its last cell with it.
			return v, fmt.Errorf("the row ends before its %s, in cell %d of %d: %.64q", f.name, len(cells), len(t.header), cells[:min(len(cells), 12)])
		}
		text, err := cellText(f, cells[i])
		if err == nil {
			err = v.set(f, text)
		}
		if err != nil {
			return v, err
		}
	}
	return v, nil
}

// rounded is how a spreadsheet saves a long number.
var rounded = regexp.MustCompile(`^[0-9]([.,][0-9]+)?[Ee]\+[0-9]{2}$`)

func isNull(f *field, cell string) bool {
	return cell == nullMark || cell == "NULL" || f.holds != anID && strings.EqualFold(cell, "null")
}

// cellText reads a database's word for "no value" as an empty cell, where that is safe.
func cellText(f *field, cell string) (string, error) {
	switch null := isNull(f, cell); {
	case null && f == fieldReaction:
		return cell, nil
	case null && f.required:
		return "", fmt.Errorf("%s is %s, a database's word for no value", f.name, cell)
	case null:
		return "", nil
	case f.holds == anID && rounded.MatchString(cell):
		return "", fmt.Errorf("%s %.64q is a number that a spreadsheet has rounded; export the column as text", f.name, cell)
	case strings.HasPrefix(cell, `{"$`):
		// mongoexport writes some types as Extended JSON even in a CSV file.
		if text, known := unwrap([]byte(cell)); known {
			return text, nil
		}
	}
	return cell, nil
}

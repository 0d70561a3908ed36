// Package rowfile reads likes from tables and JSON Lines, as databases and spreadsheets write them.
package rowfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/likes/likes/pkg/client"
)

// Format says how a file writes its text. A table's separator is always taken from its header.
type Format string

// The formats.
const (
	// CSV puts awkward text in double quotes.
	CSV Format = "csv"
	// TSV has neither quotes nor escapes.
	TSV Format = "tsv"
	// Postgres has backslash escapes and no quotes.
	Postgres Format = "postgres"
	// MySQL is another name for Postgres, whose escapes it shares.
	MySQL Format = "mysql"
	JSONL Format = "jsonl"
)

// Options says what a file does not.
type Options struct {
	// Accepts gives types and reactions their spelling.
	Accepts client.Config
	// Totals says that a row is an item with its count, and not one user's like.
	Totals bool
	// Format, if empty, is worked out from the file.
	Format Format
	// Type is for rows without one. If it is empty, a file without types takes the first accepted.
	Type string
	// Columns names the column of a field, where that is not one of the usual names.
	Columns map[string]string
	// Reactions translates the file's own values to reactions, or to "unlike".
	Reactions map[string]string
	// Zone is for times without one. It defaults to UTC.
	Zone *time.Location
	// DateOrder is DayFirst, MonthFirst or empty.
	DateOrder string
	FloatIDs  FloatIDs
	// UnlikesAt, if set, is the time of unlikes that have none.
	UnlikesAt time.Time
	// Note, if set, is told once of each thing that may be a mistake, such as a column left out.
	Note func(string)
}

// Line is a row, or the reason why a line is none.
type Line struct {
	Number int
	Row    client.Row
	Err    error
	// typeUnknown marks an exported like that was not written for a stack without its type.
	typeUnknown bool
}

// Read streams a file's rows. An error beside a Line ends the file; a Line's own Err does not.
//
// What makes the whole file doubtful is found before the first row, by looking ahead: through
// all of a file that has a working ReadAt, and through the first PreviewBytes of any other.
func Read(ctx context.Context, file io.Reader, o Options) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		wanted := true
		each, flush := keepingReactionsTogether(func(l Line) bool { wanted = yield(l, nil); return wanted })
		err := read(ctx, file, o, each)
		if flush(); err != nil && wanted {
			yield(Line{}, err)
		}
	}
}

// reading is what is known of one file.
type reading struct {
	Options
	names    names
	evidence evidence
	// formatInDoubt is true if some row may read differently in two formats that both fit the file.
	formatInDoubt bool
	ids           idColumns
	notes         notes
	countsAbove   int64
	search        search
	reactions     reactionColumn
	// totalsReaction is the name of the column of counts, where the user has translated that to a reaction.
	totalsReaction string
}

// record is a row's text, or the reason why the lines from number on are no row.
type record struct {
	number int
	values
	// keys lists a JSON object's keys.
	keys []string
	// columns names all that the row has, in a table or in JSON, and cell gives the text of each.
	columns []string
	cell    func(i int) string
	err     error
}

func read(ctx context.Context, file io.Reader, o Options, yield func(Line) bool) (err error) {
	r := &reading{Options: o, ids: idColumns{}, search: search{byName: map[string]*clues{}}}
	if r.Format == MySQL {
		r.Format = Postgres
	}
	if r.names, err = newNames(o.Columns, o.Totals); err != nil {
		return err
	}
	if err := r.checkTranslations(); err != nil {
		return err
	}
	in := newInput(file)
	r.surveyFormat(newLines(ctx, in.preview()))
	err = r.surveyColumns(newLines(ctx, in.preview()))
	if err != nil && ctx.Err() == nil {
		return err
	}

	r.notes = notes{tell: o.Note, told: map[string]bool{}}
	if r.reactions.inferred {
		r.notes.add(fmt.Sprintf("The column %.64q is read as the reaction; --map reaction= leaves it out.", r.reactions.name))
	}
	source := newLines(ctx, in.whole)
	var late error
	err = r.records(source, func(rec record) bool {
		late = r.checkLate(rec)
		return late == nil && yield(r.line(rec))
	})
	switch {
	case late != nil:
		return late
	case source.err == nil, errors.Is(err, errJSONArray):
		return err
	case source.count == 0:
		return source.err
	}
	return fmt.Errorf("the file could not be read past line %d: %w", source.count, source.err)
}

func (r *reading) line(rec record) Line {
	l := Line{Number: rec.number, Err: rec.err}
	if l.Err == nil {
		l.Row, l.Err = r.row(rec.values)
		l.typeUnknown = l.Row.Retired && !rec.retired && l.Row.Kind == "" && !slices.Contains(r.Accepts.Types, l.Row.Type)
	}
	return l
}

// records returns an error only for what spoils more than one row.
func (r *reading) records(source *lines, yield func(record) bool) error {
	first, ok := source.peekText()
	switch {
	case !ok:
		return nil
	case strings.HasPrefix(first, "[") && r.Format == JSONL:
		return errJSONArray
	case r.isJSON(first):
		r.jsonRecords(source, yield)
		return nil
	}
	t, err := r.findTable(source)
	if err != nil {
		return err
	}
	r.noteColumns(t.header, t.places)
	return t.records(yield)
}

func (r *reading) isJSON(firstLine string) bool {
	return r.Format == JSONL || r.Format == "" && strings.HasPrefix(firstLine, "{")
}

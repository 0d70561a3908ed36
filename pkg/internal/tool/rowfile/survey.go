package rowfile

import (
	"cmp"
	"fmt"
	"maps"
)

// surveyFormat gathers a table's evidence. What stops it is left for the reading proper to report.
func (r *reading) surveyFormat(source *lines) {
	if first, ok := source.peekText(); !ok || r.isJSON(first) {
		return
	}
	t, err := r.findTable(source)
	if err != nil {
		return
	}
	for l, ok := source.next(); ok && !t.settled(); l, ok = source.next() {
		r.formatInDoubt = r.formatInDoubt || !plain(l)
		t.pass(t.weigh(l))
	}
	r.formatInDoubt = r.formatInDoubt && len(t.formats()) > 1
}

// surveyColumns finds the reactions, and refuses a file for what no single row shows. It stops once nothing is in doubt.
func (r *reading) surveyColumns(source *lines) error {
	seen, rows := places{}, 0
	var lastKeys []string
	var tallies error
	err := r.records(source, func(rec record) bool {
		if rec.keys != nil {
			rows, lastKeys = rows+1, rec.keys
			found, _ := r.names.places(rec.keys)
			maps.Copy(seen, found)
		}
		if rec.err == nil {
			r.ids.add(rec)
		}
		r.gatherClues(rec)
		if r.Totals && rec.err == nil && !rec.exported && r.search.rows <= leastRowsSearched {
			tallies = cmp.Or(tallies, r.checkTallies(rec))
		}
		return rec.err != nil || r.formatInDoubt || rows > 0 && r.names.missing(seen) != "" || !rec.exported && (r.ids.inDoubt(r.FloatIDs) || r.searchGoesOn(rec))
	})
	if err != nil && source.err == nil {
		return err
	}
	if column := r.names.missing(seen); column != "" && rows > 0 {
		return fmt.Errorf("--map names the key %q, but no row of the %d looked at has it; the last has %.64q",
			column, rows, lastKeys[:min(len(lastKeys), 50)])
	}
	return cmp.Or(r.ids.check(r.FloatIDs), tallies, r.chooseReactions())
}

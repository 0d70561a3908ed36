package rowfile

import (
	"fmt"
	"slices"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/core/transfer"
)

// fromExport is true of a row that has all that an export writes. Its names are no slips, whether or not the stack has them.
func (v values) fromExport() bool {
	return v.exported && v.text[fieldType] != "" && v.text[fieldAt] != ""
}

func (r *reading) exportedNames(v values, row *client.Row) {
	row.Type, row.Reaction, row.Unlike, row.Retired = v.text[fieldType], v.text[fieldReaction], v.unlike, v.retired
	if !v.retired {
		row.Type = spelled(row.Type, r.Accepts.Types)
	}
	if text, isTranslated := r.translated(row.Reaction); row.Reaction != "" && (isTranslated || !v.retired && !transfer.Offered(*row, r.Accepts)) {
		if m := named(text, r.Accepts.Of(row.Type)); m.known() {
			row.Reaction, row.Unlike = m.reaction, m.unlike
		}
	}
	if transfer.Offered(*row, r.Accepts) {
		return
	}
	row.Retired = true
	what := fmt.Sprintf("type %.64q", row.Type)
	if slices.Contains(r.Accepts.Types, row.Type) {
		what = fmt.Sprintf("reaction %.64q for %s", row.Reaction, row.Type)
	}
	r.notes.addOneOfMany("The stack has no " + what + ". The export's rows are stored all the same.")
}

// keepingReactionsTogether marks as added the neighbouring rows of one user and item, where neither the export nor
// the stack says if their type takes several reactions. Only such a type has them. flush gives the last line.
func keepingReactionsTogether(yield func(Line) bool) (each func(Line) bool, flush func()) {
	var held *Line
	each = func(l Line) bool {
		if before := held; before != nil {
			held = nil
			if a, b := &before.Row, &l.Row; l.typeUnknown && a.Type == b.Type && a.Item == b.Item && a.User == b.User && a.Visitor == b.Visitor {
				a.Added, b.Added = !a.Unlike && !a.Removed, !b.Unlike && !b.Removed
			}
			if !yield(*before) {
				return false
			}
		}
		if l.typeUnknown {
			held = &l
		}
		return l.typeUnknown || yield(l)
	}
	return each, func() {
		if held != nil {
			yield(*held)
		}
	}
}

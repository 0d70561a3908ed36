package rowfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/like"
)

// maxValueBytes is more than any field may hold. It keeps a batch of rows small.
const maxValueBytes = 4 * like.MaxIDBytes

// values is a row's text, by field. A field that the file lacks is absent.
type values struct {
	text map[*field]string
	// exported is true of a row that likes export wrote, whose ids are exact.
	exported               bool
	unlike, removed, added bool
	kind, reason           string
	// The rest is in an export only.
	visitor, key string
	retired      bool
	// moderation has the fields of a row that rules and removals need.
	moderation client.Row
}

func (v values) set(f *field, text string) error {
	switch {
	case len(text) > maxValueBytes && f.holds == anID:
		return model.CheckID(f.name, text)
	case len(text) > maxValueBytes:
		return fmt.Errorf("%s %.64q is %d bytes long", f.name, text, len(text))
	case !v.exported:
		text = withoutShellType(text)
	}
	// A part of a line would keep all of the line in memory.
	v.text[f] = strings.Clone(text)
	return nil
}

func (r *reading) row(v values) (row client.Row, err error) {
	times := map[*field]time.Time{}
	for _, f := range fields {
		text, found := v.text[f]
		switch {
		case !found:
		case f.holds == aTime:
			times[f], err = parseTime(f.name, text, r.Options)
		case f.holds == aName, f.holds == aCount:
			v.text[f] = strings.TrimSpace(text)
		case !v.exported:
			v.text[f], err = r.id(f, text)
		}
		if err != nil {
			return row, err
		}
	}
	if err := model.CheckReason(v.reason); err != nil {
		return row, err
	}
	row = client.Row{
		Kind: v.kind, Reason: v.reason, Removed: v.removed, Added: v.added, Visitor: v.visitor, Key: v.key, Parent: v.text[fieldParent],
		User: v.text[fieldUser], Item: v.text[fieldItem], Author: v.text[fieldAuthor],
		At: times[fieldAt], LikedAt: times[fieldLikedAt], ItemCreatedAt: times[fieldCreated],
	}
	m := v.moderation
	row.Until, row.Network, row.AuthorKey, row.Job, row.Removals, row.Keys = m.Until, m.Network, m.AuthorKey, m.Job, m.Removals, m.Keys
	if r.Totals && row.Kind == "" {
		row.Kind = client.KindTotal
	}
	if row.Kind == client.KindTotal || row.Kind == client.KindUnlikes {
		if row.Count, err = r.count(v); err != nil {
			return row, err
		}
	}
	if v.fromExport() {
		r.exportedNames(v, &row)
	} else if err := r.setNames(v, &row); err != nil {
		return row, err
	}
	if row.At.IsZero() {
		row.At, row.LikedAt = row.LikedAt, row.At
	}
	if row.Unlike && row.At.IsZero() {
		if row.At = r.UnlikesAt; row.At.IsZero() {
			r.notes.add("Some unlikes have no time, so they undo only likes that have none; --unlikes-at TIME gives them one.")
		}
	}
	return row, nil
}

func (r *reading) id(f *field, text string) (string, error) {
	if strings.TrimSpace(text) != text {
		r.notes.add("Some ids begin or end with a space. It is kept, so they differ from the same ids without it.")
	}
	return r.withoutFloat(f, text)
}

func (r *reading) typeOf(v values) string {
	name, hasTypes := v.text[fieldType]
	if !hasTypes && r.Type == "" && v.kind != client.KindBlock && v.kind != client.KindAuthorBlock && v.key == "" && len(r.Accepts.Types) > 0 {
		if len(r.Accepts.Types) > 1 {
			r.notes.add("No column holds the type, so it is " + r.Accepts.Types[0] + "; --type names another.")
		}
		return r.Accepts.Types[0]
	}
	return spelled(cmp.Or(strings.TrimSpace(name), r.Type), r.Accepts.Types)
}

func (r *reading) setNames(v values, row *client.Row) error {
	if row.Type = r.typeOf(v); row.Kind != "" && row.Kind != client.KindTotal {
		return nil
	}
	if _, isNumber := numberOf(row.Type); !slices.Contains(r.Accepts.Types, row.Type) && (isNumber || looksLikeReaction(row.Type)) {
		return fmt.Errorf("type %.64q is not one of %s; if its column holds the reaction, say so with --map reaction=COLUMN", row.Type, strings.Join(r.Accepts.Types, ", "))
	}
	m, err := r.reactionOf(v, row.Type)
	row.Reaction, row.Unlike = m.reaction, m.unlike
	return err
}

// spelled returns name in the letter case in which it is accepted.
func spelled(name string, accepted []string) string {
	i := slices.IndexFunc(accepted, func(a string) bool { return strings.EqualFold(a, name) })
	if i < 0 || slices.Contains(accepted, name) {
		return name
	}
	return accepted[i]
}

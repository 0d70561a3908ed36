package transfer

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/slip"
)

const (
	ofEveryRow = "v kind at "
	ofItem     = "type item retired "
	describing = ofItem + "author parent item_created_at "
)

// fieldsByKind has the fields that an import reads of each kind of row. That of a like or an unlike is "".
var fieldsByKind = map[string]slip.Fields{
	"":                     fieldsNamed(describing + "user visitor reaction liked_at removed added network removals counts"),
	client.KindItem:        fieldsNamed(describing + "circle"),
	client.KindCircle:      fieldsNamed(ofItem + "circle removed"),
	client.KindHidden:      fieldsNamed(ofItem + "removed by_admin"),
	client.KindMember:      fieldsNamed("user key circle removed"),
	client.KindAuthor:      fieldsNamed(describing),
	client.KindParent:      fieldsNamed(describing),
	client.KindTotal:       fieldsNamed(describing + "reaction count"),
	client.KindUnlikes:     fieldsNamed(describing + "count"),
	client.KindDeletion:    fieldsNamed(ofItem),
	client.KindLock:        fieldsNamed(ofItem + "removed by_admin"),
	client.KindRemoval:     fieldsNamed(ofItem + "job keys criteria removed by_admin"),
	client.KindBlock:       fieldsNamed("user reason until by_admin"),
	client.KindUnblock:     fieldsNamed("key by_admin"),
	client.KindUserMerge:   fieldsNamed("user key into cleared_at"),
	client.KindItemMerge:   fieldsNamed(ofItem + "into cleared_at"),
	client.KindErasure:     fieldsNamed("key"),
	client.KindAuthorBlock: fieldsNamed("author author_key user key removed"),
}

func fieldsNamed(names string) slip.Fields {
	fields := slip.Fields{}
	for name := range strings.FieldsSeq(ofEveryRow + names) {
		fields[name] = nil
	}
	if _, has := fields["criteria"]; has {
		fields["criteria"] = slip.FieldsOf(reflect.TypeFor[client.RowCriteria]())
	}
	return fields
}

// fieldsOf gives a kind that has no fields of its own those of any fact. It is nil for an unknown kind.
func fieldsOf(kind string) slip.Fields {
	if fields, has := fieldsByKind[kind]; has || !isPlainFact(kind) {
		return fields
	}
	if fieldOf(kind).Traits().Row == model.UsersRow {
		return fieldsNamed("user key value removed by_admin")
	}
	return fieldsNamed(ofItem + "value removed by_admin")
}

// isPlainFact is true of a kind of row that has only a subject, a time and perhaps a value.
func isPlainFact(kind string) bool {
	_, hasOwnFields := fieldsByKind[kind]
	notRows := []model.Field{model.FieldCreated, model.FieldRegistered, model.FieldClaim}
	return !hasOwnFields && fieldOf(kind).Traits().Row != 0 && !slices.Contains(notRows, fieldOf(kind))
}

// checkFields refuses a field of a row's JSON that its kind would ignore. An unknown kind is left to Check.
func checkFields(kind string, text []byte) error {
	what := "a like"
	if kind != "" {
		what = "a row of kind " + kind
	}
	return fieldsOf(kind).Check(what, text)
}

// WithoutSpareColumns empties what a file's columns gave a row whose kind has no use for it, such as a total's user.
func WithoutSpareColumns(row client.Row) client.Row {
	takes := func(name string) bool {
		_, taken := fieldsOf(row.Kind)[name]
		return taken
	}
	texts := map[string]*string{
		"type": &row.Type, "item": &row.Item, "user": &row.User, "author": &row.Author, "parent": &row.Parent,
	}
	for name, text := range texts {
		if !takes(name) {
			*text = ""
		}
	}
	for name, at := range map[string]*time.Time{"liked_at": &row.LikedAt, "item_created_at": &row.ItemCreatedAt} {
		if !takes(name) {
			*at = time.Time{}
		}
	}
	return row
}

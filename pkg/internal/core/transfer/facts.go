package transfer

import (
	"cmp"
	"slices"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/model"
)

// facts returns what a row states, of which a like's are its item's author, parent and date. now stands in for a time that it lacks.
func (r goodRow) facts(kind client.TypeConfig, now int64) (facts []model.Fact) {
	origin := min(r.version(), now)
	// A row about something else gives an author, a parent or a date only to an item that has none.
	describe := func(field model.Field, value model.Value, outright bool) {
		fact := r.ref().Fact(field, value, origin)
		fact.Weak = !outright
		facts = append(facts, fact)
	}
	if r.Author != "" && r.Kind != client.KindAuthorBlock {
		describe(model.FieldAuthor, model.Text(r.Author), r.Kind == client.KindAuthor)
	}
	if r.Parent != "" {
		describe(model.FieldParent, model.Text(r.Parent), r.Kind == client.KindParent)
	}
	if !r.ItemCreatedAt.IsZero() {
		describe(model.FieldCreated, model.Number(r.ItemCreatedAt.UnixMicro()), r.Kind == client.KindItem)
	}
	if r.Kind == client.KindItem && r.Circle != "" {
		facts = append(facts, r.ref().Fact(model.FieldCircle, model.Text(r.Circle), min(micros(r.At, now), now)))
	}
	switch r.Kind {
	case client.KindAuthor, client.KindParent:
	case "", client.KindItem:
		if r.Kind == client.KindItem || kind.KnownOnly {
			describe(model.FieldRegistered, model.Yes, true)
		}
	case client.KindUnlikes:
		describe(model.FieldUnlikes, model.Number(r.Count), true)
	case client.KindTotal:
		// Of two totals without a time the later row stands, in one request as in two.
		total := r.ref().Fact(model.FieldTotal, model.Number(r.Count), micros(r.At, now+int64(r.place)))
		total.Key, total.Began = ReactionOf(r.Row, kind), origin
		facts = append(facts, total)
	default:
		facts = append(facts, r.fact(now))
	}
	return facts
}

// fieldOf is the field that a kind of row states. It has no traits if there is none.
func fieldOf(kind string) model.Field {
	if kind == client.KindUnblock {
		return model.FieldBlock
	}
	return model.Field(kind)
}

// fact is that of a row which says one thing, as rowOf wrote it.
func (r goodRow) fact(now int64) model.Fact {
	field, at := fieldOf(r.Kind), micros(r.At, now)
	value := model.Value{On: !r.Removed && r.Kind != client.KindUnblock, Text: r.Value, Until: model.Micros(r.Until), ByAdmin: r.ByAdmin}
	fact := r.ref().Fact(field, value, at)
	if field.Traits().Row == model.UsersRow {
		fact = keyOf(r.User, r.Key).Fact(field, value, at)
	}
	// A row without a time may shut people out, but lets nobody in whom a dated change has shut out.
	if letsIn := fact.On == (field == model.FieldMember); field.Traits().Guards && letsIn {
		fact.At = r.version()
	}
	switch field {
	case model.FieldUserMerge:
		fact = model.UserMergeOf(fact.User, r.Into, fact.At)
		fact.Number = model.Micros(r.ClearedAt)
	case model.FieldItemMerge:
		fact.Text = r.Into
		fact.Number = model.Micros(r.ClearedAt)
	case model.FieldMember:
		fact = fact.User.Member(r.Circle, fact.On, fact.At)
	case model.FieldCircle:
		if fact.On {
			fact.Text = r.Circle
		}
	case model.FieldBlock:
		fact.Detail = model.Detail{UserID: r.User, Reason: r.Reason}
	case model.FieldAuthorBlock:
		fact.Key = string(keyOf(r.Author, r.AuthorKey))
	case model.FieldRemoval:
		fact.Key, fact.Criteria = r.Job, r.criteria()
	}
	return fact
}

func keyOf(id, key string) model.UserKey { return cmp.Or(model.UserKey(key), model.KeyOf(id)) }

func (r goodRow) criteria() *model.Criteria {
	criteria, keys := &model.Criteria{}, r.Keys
	if c := r.Criteria; c != nil {
		keys = c.Keys
		criteria = &model.Criteria{
			Network: c.Network, Visitors: c.Visitors, Reaction: c.Reaction, Since: model.Micros(c.Since), Until: model.Micros(c.Until), Imported: true,
		}
	}
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		criteria.Users = append(criteria.Users, model.UserKey(key))
	}
	return criteria
}

// rowOf is a fact as an export has it.
func rowOf(f model.Fact) client.Row {
	row := client.Row{Kind: string(f.Field), Type: f.Ref.Type, Item: f.Ref.Item, Key: string(f.User), At: model.Time(f.Origin()), ByAdmin: f.ByAdmin}
	switch f.Field {
	case model.FieldAuthor:
		row.Author = f.Text
	case model.FieldParent:
		row.Parent = f.Text
	case model.FieldCreated:
		row.Kind, row.ItemCreatedAt = client.KindItem, model.Time(f.Number)
	case model.FieldRegistered:
		row.Kind = client.KindItem
	case model.FieldTotal, model.FieldUnlikes:
		row.Reaction, row.Count = f.Key, f.Number
	case model.FieldBlock:
		row.Kind = client.KindUnblock
		if f.On {
			row.Kind, row.Key, row.User = client.KindBlock, "", f.UserID
			row.Reason, row.Until = f.Reason, model.Time(f.Until)
		}
	case model.FieldUserMerge:
		row.Into, row.ClearedAt = f.UserID, model.Time(f.Number)
	case model.FieldItemMerge:
		row.Into, row.ClearedAt = f.Text, model.Time(f.Number)
	case model.FieldCircle, model.FieldMember:
		row.Circle, row.Removed = f.Text, !f.On
	case model.FieldAuthorBlock:
		row.AuthorKey, row.Removed = f.Key, !f.On
	case model.FieldRemoval:
		row.Job, row.Removed = f.Key, !f.On
		row.Keys, row.Criteria = criteriaOf(*f.Criteria)
	default:
		row.Value, row.Removed = f.Text, !f.On
	}
	return row
}

// criteriaOf returns the users of a removal that only names users, or else all its criteria.
func criteriaOf(c model.Criteria) ([]string, *client.RowCriteria) {
	var keys []string
	for _, user := range c.Users {
		keys = append(keys, string(user))
	}
	if !c.OfLikes() {
		return keys, nil
	}
	return nil, &client.RowCriteria{
		Keys: keys, Network: c.Network, Visitors: c.Visitors, Reaction: c.Reaction, Since: model.Time(c.Since), Until: model.Time(c.Until),
	}
}

package store

import (
	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/likes/likes/pkg/internal/model"
)

// shardRow is a shard as it is stored. The facts that earlier formats had are in the attributes that those gave them.
type shardRow struct {
	model.Shard
	Author string `dynamodbav:"author,omitempty"`
	// AuthorVersion orders the author, and AuthorOrigin is when they were set.
	AuthorVersion     int64               `dynamodbav:"authorVersion,omitempty"`
	AuthorOrigin      int64               `dynamodbav:"authorOrigin,omitempty"`
	Parent            string              `dynamodbav:"parent,omitempty"`
	ParentAt          int64               `dynamodbav:"parentAt,omitempty"`
	RegisteredAt      int64               `dynamodbav:"namedAt,omitempty"`
	Created           int64               `dynamodbav:"created,omitempty"`
	DatedAt           int64               `dynamodbav:"datedAt,omitempty"`
	Totals            map[string]totalRow `dynamodbav:"opening,omitempty"`
	ImportedUnlikes   int64               `dynamodbav:"importedUnlikes,omitempty"`
	ImportedUnlikesAt int64               `dynamodbav:"importedUnlikesAt,omitempty"`
	DeletedAt         int64               `dynamodbav:"deletedAt,omitempty"`
	Locked            bool                `dynamodbav:"locked,omitempty"`
	LockAt            int64               `dynamodbav:"lockAt,omitempty"`
	LockByAdmin       bool                `dynamodbav:"lockByAdmin,omitempty"`
	Others            []factRow           `dynamodbav:"facts,omitempty"`
}

type totalRow struct {
	Count   int64 `dynamodbav:"count"`
	Version int64 `dynamodbav:"version"`
}

func (r *shardRow) put(f model.Fact) {
	// A weak parent or date has no attribute to say so. It gets the earliest time that outlives the last deletion.
	at := max(f.At, r.Shard.DeletedAt()+1)
	switch f.Field {
	case model.FieldAuthor:
		r.Author, r.AuthorVersion, r.AuthorOrigin = f.Text, f.At, f.Since()
	case model.FieldParent:
		r.Parent, r.ParentAt = f.Text, at
	case model.FieldRegistered:
		r.RegisteredAt = f.At
	case model.FieldCreated:
		r.Created, r.DatedAt = f.Number, at
	case model.FieldTotal:
		if r.Totals == nil {
			r.Totals = map[string]totalRow{}
		}
		r.Totals[f.Key] = totalRow{f.Number, f.At}
	case model.FieldUnlikes:
		r.ImportedUnlikes, r.ImportedUnlikesAt = f.Number, f.At
	case model.FieldDeletion:
		r.DeletedAt = f.At
	case model.FieldLock:
		r.Locked, r.LockAt, r.LockByAdmin = f.On, f.At, f.ByAdmin
	default:
		r.Others = append(r.Others, factRowOf(f))
	}
}

func (r *shardRow) facts() []factRow {
	author := factRow{Field: model.FieldAuthor, Value: model.Text(r.Author), At: r.AuthorVersion}
	if r.Author != "" && r.AuthorOrigin != r.AuthorVersion {
		author.Began, author.Weak = r.AuthorOrigin, true
	}
	facts := []factRow{
		author,
		{Field: model.FieldParent, Value: model.Text(r.Parent), At: r.ParentAt},
		{Field: model.FieldRegistered, Value: model.Yes, At: r.RegisteredAt},
		{Field: model.FieldCreated, Value: model.Number(r.Created), At: r.DatedAt},
		{Field: model.FieldUnlikes, Value: model.Number(r.ImportedUnlikes), At: r.ImportedUnlikesAt},
		{Field: model.FieldDeletion, Value: model.Yes, At: r.DeletedAt},
		{Field: model.FieldLock, Value: model.Value{On: r.Locked, ByAdmin: r.LockByAdmin}, At: r.LockAt},
	}
	for reaction, total := range r.Totals {
		facts = append(facts, factRow{Field: model.FieldTotal, Key: reaction, Value: model.Number(total.Count), At: total.Version})
	}
	return append(facts, r.Others...)
}

func encodeShard(shard model.Shard) (row, error) {
	stored, keys := shardRow{Shard: shard}, shardKey(shard.ShardKey)
	for _, f := range shard.Facts {
		stored.put(f)
	}
	if stored.Author != "" {
		keys[Authored.Partition] = text(authorKey(model.ListKey{Owner: model.KeyOf(stored.Author), Type: shard.Type}))
		keys[Authored.Sort] = text(string(AuthoredPosition(shard)))
	}
	if stored.Parent != "" {
		keys[Children.Partition] = text(parentKey(shard.Type, stored.Parent))
	}
	if shard.Inbox != "" {
		keys[Inbox.Partition] = text(string(shard.Inbox))
		// Without its sort key, a row is not in the index.
		if latest := shard.News.Latest(); latest != 0 {
			keys[Inbox.Sort] = text(string(shard.InboxPosition(latest)))
		}
	}
	if len(stored.Others) > 0 {
		keys[formatAttribute] = number(model.LatestFormat)
	}
	return encode(stored, keys)
}

func unmarshalShard(r row) (shard model.Shard, err error) {
	var stored shardRow
	if err := attributevalue.UnmarshalMap(r, &stored); err != nil {
		return shard, err
	}
	shard = stored.Shard
	shard.Inbox = model.UserKey(textOf(r, Inbox.Partition))
	shard.Facts, err = factsOf(model.Subject{Ref: shard.Ref}, stored.facts())
	return shard, err
}

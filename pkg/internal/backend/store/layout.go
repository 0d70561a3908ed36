package store

import (
	"errors"
	"fmt"
	"maps"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/likes/likes/pkg/internal/model"
)

type row = map[string]types.AttributeValue

// Index describes a table's or an index's keys.
type Index struct{ Name, Partition, Sort string }

// The keys of both tables, and their indexes. Every index is sparse.
var (
	Primary  = Index{"", "pk", "sk"}
	Recent   = Index{"recent", "pk", "recent"}
	Likers   = Index{"likers", "likersKey", "liker"}
	Authored = Index{"authored", "authorKey", "authoredAt"}
	Children = Index{"children", "parentKey", "pk"}
	Inbox    = Index{"inbox", "inboxKey", "inboxAt"}
)

// ExpiryAttribute is both tables' time to live.
const ExpiryAttribute = "expires"

const formatAttribute = "v"

// An id always ends its key, and what precedes it holds no '#', so no id can pose as another.
const (
	shardPrefix        = "item#"
	userPrefix         = "user#"
	notePrefix         = "note#"
	outboxPrefix       = "outbox#"
	limitPrefix        = "limit#"
	changedPrefix      = "changed#"
	removalPrefix      = "removal#"
	authorBlockPrefix  = "authorblock#"
	authorBlocksPrefix = "authorblocks#"
	apartPrefix        = "fact#"
	auditPrefix        = "audit#"
	blocksKey          = "blocks"
	blockEndsKey       = "blockends"
	onlyRow            = "-"
)

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

func number(n int64) types.AttributeValue {
	return &types.AttributeValueMemberN{Value: strconv.FormatInt(n, 10)}
}

func textOf(r row, name string) string {
	if s, ok := r[name].(*types.AttributeValueMemberS); ok {
		return s.Value
	}
	return ""
}

func key(pk, sk string) row { return row{"pk": text(pk), "sk": text(sk)} }

func edgeSort(ref model.Ref) string { return ref.Type + "#" + ref.Item }
func edgeKey(k model.EdgeKey) row   { return key(string(k.Owner), edgeSort(k.Ref)) }
func userKey(k model.UserKey) row   { return key(userPrefix+string(k), onlyRow) }

func shardKey(k model.ShardKey) row {
	return key(shardPrefix+likersKey(k, false), onlyRow)
}

func removalKey(id string) row { return key(removalPrefix+id, onlyRow) }

func authorBlockKey(k model.Subject) row {
	return key(authorBlockPrefix+string(k.User)+"#"+k.Key, onlyRow)
}

func blockKey(block model.Fact) row {
	return key(blocksKey, string(model.At(block.At, string(block.User))))
}

func blockEndKey(end model.BlockEnd) row {
	return key(blockEndsKey, string(model.At(end.Until, string(end.User))))
}

// Uncounted likes stay in the index, apart, so that deleting the item finds them.
func likersKey(k model.ShardKey, uncounted bool) string {
	shard := strconv.Itoa(k.Number)
	if uncounted {
		shard += "h"
	}
	return k.Type + "#" + shard + "#" + k.Item
}

func authorKey(k model.ListKey) string { return k.Type + "#" + string(k.Owner) }

func parentKey(kind, parent string) string { return kind + "#" + parent }

func encode(value any, key row) (row, error) {
	r, err := attributevalue.MarshalMap(value)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadRow, err)
	}
	r[formatAttribute] = number(model.UsualFormat)
	maps.Copy(r, key)
	return r, nil
}

// FirstListed is the place before a shard's newest like by a user. Those by visitors come before it, so a list of likers never meets them.
const FirstListed model.Position = ":"

// ofVisitors begins the position of a visitor's like.
const ofVisitors model.Position = "v"

// LikerPosition is a like's place in its shard of the likers index.
func LikerPosition(e model.Edge) model.Position {
	if model.IsVisitor(e.User) {
		return ofVisitors + model.At(e.LikedAt, e.User)
	}
	return model.At(e.LikedAt, e.User)
}

// AuthoredPosition is a head's place in its author's list.
func AuthoredPosition(head model.Shard) model.Position {
	return model.At(head.Facts.Of(model.FieldAuthor).Since(), head.Item)
}

func (s *Store) expiry(life time.Duration) types.AttributeValue {
	return number(s.Clock.Now().Add(life).Unix())
}

// BadRow is a row that cannot be read.
type BadRow struct {
	Key   Key
	Cause error
}

func (b *BadRow) Error() string {
	return fmt.Sprintf("%s: %.300q %.300q: %s", ErrBadRow, b.Key.Partition, b.Key.Sort, b.Cause)
}

func (b *BadRow) Unwrap() error { return ErrBadRow }

func isKnownFormat(text string) bool {
	format, err := strconv.Atoi(text)
	return err == nil && 1 <= format && format <= model.LatestFormat
}

// Decode reads a row. It refuses a newer format, because writing such a row back would drop what it added.
func Decode[T any](r map[string]types.AttributeValue) (value T, err error) {
	switch into := any(&value).(type) {
	case *model.Edge:
		*into, err = unmarshalEdge(r)
	case *model.User:
		*into, err = unmarshalUser(r)
	case *model.Shard:
		*into, err = unmarshalShard(r)
	default:
		err = attributevalue.UnmarshalMap(r, into)
	}
	if v, ok := r[formatAttribute].(*types.AttributeValueMemberN); ok && !isKnownFormat(v.Value) {
		err = fmt.Errorf("it has format %s; this release reads up to %d", v.Value, model.LatestFormat)
	} else if checked, ok := any(value).(interface{ Check() error }); ok && err == nil {
		err = checked.Check()
	}
	if err != nil {
		return value, &BadRow{keyOf(r), err}
	}
	return value, nil
}

// decodeAll returns the rows that it can read. Its error joins a *BadRow for each of the others.
func decodeAll[T any](rows []row) ([]T, error) {
	values := make([]T, 0, len(rows))
	var problems []error
	for _, r := range rows {
		if value, err := Decode[T](r); err != nil {
			problems = append(problems, err)
		} else {
			values = append(values, value)
		}
	}
	return values, errors.Join(problems...)
}

// UnlessBadRows is for a reader who goes on with the rows that can be read. Reconcile reports the others.
func UnlessBadRows(err error) error {
	if len(BadRows(err)) > 0 {
		return nil
	}
	return err
}

// BadRows lists the unreadable rows that an error names.
func BadRows(err error) (rows []*BadRow) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			rows = append(rows, BadRows(part)...)
		}
	} else if row, ok := errors.AsType[*BadRow](err); ok {
		rows = append(rows, row)
	}
	return rows
}

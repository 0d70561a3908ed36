package store

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/like"
)

// afterEveryID sorts after any id: it is the last character there is, more times over than an id has room for.
var afterEveryID = strings.Repeat(string(utf8.MaxRune), like.MaxIDBytes/utf8.UTFMax+1)

// span is a stretch of one partition, read from its end towards its start.
type span struct {
	table     string
	index     Index
	partition string
	// prefix begins every sort key; before follows it in the last one already seen.
	prefix, before string
}

// query returns limit rows unless the span has fewer. It resumes by a key condition, so the
// row that a cursor names need not exist any more. Given some attributes, it reads only those.
func query[T any](ctx context.Context, s *Store, sp span, limit int, only ...string) ([]T, error) {
	// '~' follows every character that can come after the prefix: a digit or a type's name.
	last := sp.prefix + cmp.Or(sp.before, "~")
	input := &dynamodb.QueryInput{
		TableName:                 &sp.table,
		KeyConditionExpression:    aws.String("#p = :p AND #s < :last"),
		ExpressionAttributeNames:  map[string]string{"#p": sp.index.Partition, "#s": sp.index.Sort},
		ExpressionAttributeValues: row{":p": text(sp.partition), ":last": text(last)},
		ScanIndexForward:          aws.Bool(false),
		ConsistentRead:            aws.Bool(sp.index.Partition == Primary.Partition),
	}
	if sp.index.Name != "" {
		input.IndexName = &sp.index.Name
	}
	if len(only) > 0 {
		for _, name := range only {
			input.ExpressionAttributeNames["#"+name] = name
		}
		input.ProjectionExpression = aws.String("#" + strings.Join(only, ", #"))
	}
	spare := 0
	if sp.prefix != "" {
		// BETWEEN includes the row that was last seen.
		spare = 1
		input.KeyConditionExpression = aws.String("#p = :p AND #s BETWEEN :first AND :last")
		input.ExpressionAttributeValues[":first"] = text(sp.prefix)
	}
	var rows []row
	for len(rows) < limit {
		input.Limit = aws.Int32(int32(limit - len(rows) + spare))
		out, err := s.DB.Query(ctx, input)
		if err != nil {
			return nil, failed("query", err)
		}
		for _, r := range out.Items {
			if textOf(r, sp.index.Sort) != last && len(rows) < limit {
				rows = append(rows, r)
			}
		}
		if input.ExclusiveStartKey = out.LastEvaluatedKey; len(out.LastEvaluatedKey) == 0 {
			break
		}
	}
	return decodeAll[T](rows)
}

// Likes reads a user's likes of one type, newest first and consistently.
// The edges hold their item, state, LikedAt and revision only.
func (s *Store) Likes(ctx context.Context, list model.ListKey, before model.Position, limit int) ([]model.Edge, error) {
	edges, err := query[model.Edge](ctx, s, span{s.EdgesTable, Recent, string(list.Owner), list.Type + "#", string(before)}, limit)
	for i := range edges {
		edges[i].Type = list.Type
	}
	return edges, err
}

// Edges reads a page of everything that a user holds, tombstones too, consistently.
func (s *Store) Edges(ctx context.Context, owner model.UserKey, from string, limit int) ([]model.Edge, error) {
	return query[model.Edge](ctx, s, span{s.EdgesTable, Primary, string(owner), "", from}, limit)
}

// EdgesOfType reads up to limit of a user's edges of one type, tombstones too, in no useful order. They hold
// their item, state and times only: an investigation reads 100,000, and decoding them is most of its work.
func (s *Store) EdgesOfType(ctx context.Context, list model.ListKey, limit int) ([]model.Edge, error) {
	all := span{s.EdgesTable, Primary, string(list.Owner), list.Type + "#", afterEveryID}
	edges, err := query[model.Edge](ctx, s, all, limit, "item", "version", "reaction", "likedAt", "arrivedAt", "v")
	for i := range edges {
		edges[i].Type = list.Type
	}
	return edges, err
}

// ShardLikes reads the likes that one shard counts, or hides, newest first. The index may lag.
// The edges hold their keys, user, reaction and LikedAt only.
func (s *Store) ShardLikes(ctx context.Context, shard model.ShardKey, uncounted bool, before model.Position, limit int) ([]model.Edge, error) {
	edges, err := query[model.Edge](ctx, s, span{s.EdgesTable, Likers, likersKey(shard, uncounted), "", string(before)}, limit)
	for i := range edges {
		edges[i].Ref, edges[i].Shard, edges[i].Uncounted = shard.Ref, shard.Number, uncounted
	}
	return edges, err
}

// Authored reads the heads of an author's items, the last named first. The index may lag.
func (s *Store) Authored(ctx context.Context, list model.ListKey, before model.Position, limit int) ([]model.Shard, error) {
	return query[model.Shard](ctx, s, span{s.CountersTable, Authored, authorKey(list), "", string(before)}, limit)
}

// Children lists the ids of up to limit of the items under a parent. The index may lag.
func (s *Store) Children(ctx context.Context, kind, parent string, limit int) ([]string, error) {
	type head struct {
		Key string `dynamodbav:"pk"`
	}
	// The index holds keys only, so that no like writes to it.
	heads, err := query[head](ctx, s, span{s.CountersTable, Children, parentKey(kind, parent), "", ""}, limit)
	ids, prefix := make([]string, len(heads)), shardPrefix+likersKey(model.Ref{Type: kind}.Head(), false)
	for i, h := range heads {
		ids[i] = strings.TrimPrefix(h.Key, prefix)
	}
	return ids, err
}

// Newsworthy is a shard that has likes in an author's inbox.
type Newsworthy struct {
	Ref      model.Ref
	Position model.Position
}

// NewsFor reads an author's inbox, latest first. An item comes once for each of its shards that has news. The index may lag.
func (s *Store) NewsFor(ctx context.Context, author model.UserKey, before model.Position, limit int) ([]Newsworthy, error) {
	type indexed struct {
		Key      string         `dynamodbav:"pk"`
		Position model.Position `dynamodbav:"inboxAt"`
	}
	// The index holds keys only, so that a like writes to it only by moving its entry.
	rows, err := query[indexed](ctx, s, span{s.CountersTable, Inbox, string(author), "", string(before)}, limit)
	news := make([]Newsworthy, len(rows))
	for i, r := range rows {
		kind, rest, _ := strings.Cut(strings.TrimPrefix(r.Key, shardPrefix), "#")
		_, item, _ := strings.Cut(rest, "#")
		news[i] = Newsworthy{model.Ref{Type: kind, Item: item}, r.Position}
	}
	return news, err
}

// Blocks reads the blocked users, newest first.
func (s *Store) Blocks(ctx context.Context, before model.Position, limit int) ([]model.Block, error) {
	return query[model.Block](ctx, s, span{s.CountersTable, Primary, blocksKey, "", string(before)}, limit)
}

// Block reads the entry of a blocked user; there is none if they were just unblocked.
func (s *Store) Block(ctx context.Context, user model.User) (blocks []model.Block, err error) {
	wanted := tableKey{s.CountersTable, blockKey(user.Key.Fact(model.FieldBlock, model.Yes, user.Block().At))}
	err = s.get(ctx, []tableKey{wanted}, func(r row) error {
		block, err := Decode[model.Block](r)
		blocks = append(blocks, block)
		return err
	})
	return blocks, err
}

// EndedBlocks reads up to limit blocks whose time was up before now.
func (s *Store) EndedBlocks(ctx context.Context, now int64, limit int) ([]model.BlockEnd, error) {
	return query[model.BlockEnd](ctx, s, span{s.CountersTable, Primary, blockEndsKey, "", string(model.At(now+1, ""))}, limit)
}

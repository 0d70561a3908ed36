package store

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/likes/likes/pkg/internal/model"
)

// NoticeLife outlasts the day between two passes, each of which makes the earlier notices needless.
const NoticeLife = 48 * time.Hour

// Notice says that some items of one type have changed, so that a saved ranking can be brought up to date.
type Notice struct {
	Position model.Position `dynamodbav:"sk"`
	Items    []ChangedItem  `dynamodbav:"items"`
}

// ChangedItem is an item with the parents whose rankings it may have entered or left.
type ChangedItem struct {
	Item    string   `dynamodbav:"i"`
	Parents []string `dynamodbav:"p,omitempty"`
}

// PutNotice stores a notice about items of a type.
func (s *Store) PutNotice(ctx context.Context, kind string, notice Notice) error {
	keys := key(changedPrefix+kind, string(notice.Position))
	keys[ExpiryAttribute] = s.expiry(NoticeLife)
	r, err := encode(notice, keys)
	if err != nil {
		return err
	}
	return s.put(ctx, r)
}

// Notices reads up to limit notices after a position, oldest first and consistently. A page of large ones may be short.
func (s *Store) Notices(ctx context.Context, kind string, after model.Position, limit int) (notices []Notice, more bool, err error) {
	out, err := s.DB.Query(ctx, &dynamodb.QueryInput{
		TableName: &s.CountersTable, ConsistentRead: aws.Bool(true), Limit: aws.Int32(int32(limit)),
		KeyConditionExpression:    aws.String("pk = :p AND sk > :after"),
		ExpressionAttributeValues: row{":p": text(changedPrefix + kind), ":after": text(string(after))},
	})
	if err != nil {
		return nil, false, failed("query", err)
	}
	notices, err = decodeAll[Notice](out.Items)
	return notices, len(out.LastEvaluatedKey) > 0, err
}

// NoticesBefore reads notices, newest first.
func (s *Store) NoticesBefore(ctx context.Context, kind string, before model.Position, limit int) ([]Notice, error) {
	return query[Notice](ctx, s, span{s.CountersTable, Primary, changedPrefix + kind, "", string(before)}, limit)
}

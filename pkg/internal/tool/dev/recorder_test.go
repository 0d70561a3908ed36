package dev

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	random "math/rand/v2"
	"os"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/internal/config"
)

func startIn(t *testing.T, dir string) *Server {
	c := config.Defaults()
	c.Stack = "t" + rand.Text()[:10]
	s, err := Start(t.Context(), Options{Config: c, Data: dir, Log: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}

func (s *Server) allRows(t *testing.T) (rows [2][]item) {
	for i, table := range []string{s.stack.Config.EdgesTable, s.stack.Config.CountersTable} {
		out, err := s.stack.DynamoDB.Scan(t.Context(), &dynamodb.ScanInput{TableName: &table})
		require.NoError(t, err)
		rows[i] = out.Items
	}
	return rows
}

// writeAtRandom makes one write of any kind, without a message. One in three has a condition that may fail.
func (s *Server) writeAtRandom(t *testing.T, dice *random.Rand) (err error) {
	table := &[]string{s.stack.Config.EdgesTable, s.stack.Config.CountersTable}[dice.IntN(2)]
	key := func(sort string) item {
		return item{"pk": &types.AttributeValueMemberS{Value: fmt.Sprint("row", dice.IntN(12))}, "sk": &types.AttributeValueMemberS{Value: sort}}
	}
	row, add := key("a"), aws.String("ADD n :n")
	row["n"] = &types.AttributeValueMemberN{Value: fmt.Sprint(dice.IntN(1000))}
	condition := []*string{nil, nil, aws.String("attribute_not_exists(pk)")}[dice.IntN(3)]
	switch db, ctx := s.tables, t.Context(); dice.IntN(4) {
	case 0:
		_, err = db.PutItem(ctx, &dynamodb.PutItemInput{TableName: table, Item: row, ConditionExpression: condition})
	case 1:
		_, err = db.DeleteItem(ctx, &dynamodb.DeleteItemInput{TableName: table, Key: key("a"), ConditionExpression: condition})
	case 2:
		_, err = db.UpdateItem(ctx, &dynamodb.UpdateItemInput{TableName: table, Key: key("b"), UpdateExpression: add, ExpressionAttributeValues: item{":n": row["n"]}})
	default:
		_, err = db.TransactWriteItems(ctx, &dynamodb.TransactWriteItemsInput{TransactItems: []types.TransactWriteItem{
			{Put: &types.Put{TableName: table, Item: row, ConditionExpression: condition}},
			{Delete: &types.Delete{TableName: table, Key: key("b")}},
			{Update: &types.Update{TableName: table, Key: key("c"), UpdateExpression: add, ExpressionAttributeValues: item{":n": row["n"]}}},
		}})
	}
	if condition != nil {
		return nil
	}
	return err
}

func TestEveryKindOfWriteOutlivesAKill(t *testing.T) {
	dir := t.TempDir()
	s := startIn(t, dir)
	for round := range uint64(3) {
		var writers sync.WaitGroup
		for writer := range uint64(4) {
			writers.Go(func() {
				for dice, i := random.New(random.NewPCG(round, writer)), 0; i < 30; i++ {
					assert.NoError(t, s.writeAtRandom(t, dice))
				}
			})
		}
		writers.Wait()
		before, killed := s.allRows(t), t.TempDir()
		require.NoError(t, os.CopyFS(killed, os.DirFS(dir)))
		dir, s = killed, startIn(t, killed)
		for table, rows := range s.allRows(t) {
			assert.NotEmpty(t, rows)
			assert.ElementsMatch(t, before[table], rows)
		}
	}
}

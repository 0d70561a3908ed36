package dev

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/tool/local"
)

type item = map[string]types.AttributeValue

// recorder puts every write to the embedded tables in the journal, whichever function makes it.
type recorder struct {
	stack   *local.Stack
	journal *journal
	// turn keeps the journal in the tables' order, and lets nobody read a row that a kill could still take back.
	turn sync.RWMutex
}

// recordingDynamoDB is the stack's client, with a recorder.
func recordingDynamoDB(stack *local.Stack, j *journal) *dynamodb.Client {
	r := &recorder{stack: stack, journal: j}
	return dynamodb.New(stack.DynamoDB.Options(), dynamodb.WithAPIOptions(func(steps *middleware.Stack) error {
		return steps.Initialize.Add(middleware.InitializeMiddlewareFunc("Record", r.handle), middleware.Before)
	}))
}

// touched is a row that a call writes.
type touched struct {
	table *string
	// row has at least the key.
	row    item
	effect effect
}

type effect int

const (
	put effect = iota
	deleted
	// updated leaves a row that has to be read.
	updated
)

func touchedBy(input any) (rows []touched) {
	switch in := input.(type) {
	case *dynamodb.PutItemInput:
		return []touched{{in.TableName, in.Item, put}}
	case *dynamodb.DeleteItemInput:
		return []touched{{in.TableName, in.Key, deleted}}
	case *dynamodb.UpdateItemInput:
		return []touched{{in.TableName, in.Key, updated}}
	case *dynamodb.TransactWriteItemsInput:
		for _, w := range in.TransactItems {
			switch {
			case w.Put != nil:
				rows = append(rows, touched{w.Put.TableName, w.Put.Item, put})
			case w.Delete != nil:
				rows = append(rows, touched{w.Delete.TableName, w.Delete.Key, deleted})
			case w.Update != nil:
				rows = append(rows, touched{w.Update.TableName, w.Update.Key, updated})
			}
		}
	}
	return rows
}

func (r *recorder) handle(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (middleware.InitializeOutput, middleware.Metadata, error) {
	rows := touchedBy(in.Parameters)
	if len(rows) == 0 {
		r.turn.RLock()
		defer r.turn.RUnlock()
		return next.HandleInitialize(ctx, in)
	}
	r.turn.Lock()
	defer r.turn.Unlock()
	if err := ctx.Err(); err != nil {
		return middleware.InitializeOutput{}, middleware.Metadata{}, err
	}
	// A call that was given up on could still be stored after the next.
	ctx = context.WithoutCancel(ctx)
	out, metadata, err := next.HandleInitialize(ctx, in)
	if _, refused := errors.AsType[smithy.APIError](err); refused {
		return out, metadata, err
	}
	if recordErr := r.record(ctx, rows, err == nil); recordErr != nil {
		err = errors.Join(err, fmt.Errorf("the data directory: %w", recordErr))
	}
	return out, metadata, err
}

// record reads the rows back unless the call is known to have been stored.
func (r *recorder) record(ctx context.Context, rows []touched, stored bool) (err error) {
	write := savedWrite{Format: rowsFormat}
	for _, t := range rows {
		if t.effect == updated || !stored {
			if t, err = r.readBack(ctx, t); err != nil {
				return err
			}
		}
		saved := savedRow{Table: countersTable, Gone: t.effect == deleted}
		if *t.table == r.stack.Config.EdgesTable {
			saved.Table = edgesTable
		}
		if saved.Row, err = attributevalue.MarshalMapJSON(t.row); err != nil {
			return err
		}
		write.Rows = append(write.Rows, saved)
	}
	line, err := json.Marshal(write)
	if err != nil {
		return err
	}
	return r.journal.addRows(line)
}

func (r *recorder) readBack(ctx context.Context, t touched) (touched, error) {
	key := item{store.Primary.Partition: t.row[store.Primary.Partition], store.Primary.Sort: t.row[store.Primary.Sort]}
	out, err := r.stack.DynamoDB.GetItem(ctx, &dynamodb.GetItemInput{TableName: t.table, Key: key, ConsistentRead: aws.Bool(true)})
	if err != nil || len(out.Item) == 0 {
		return touched{t.table, key, deleted}, err
	}
	return touched{t.table, out.Item, put}, nil
}

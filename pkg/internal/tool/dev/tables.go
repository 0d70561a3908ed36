package dev

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/likes/likes/pkg/internal/tool/local"
)

// maxBatchWrites is DynamoDB's limit on one BatchWriteItem.
const maxBatchWrites = 25

// The tables' names in the data directory.
const (
	edgesTable    = "edges"
	countersTable = "counters"
)

func (d *directory) eachSavedRow(visit func(row savedRow, key rowKey, expired bool) error) error {
	file, err := os.Open(d.file(tablesFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	for in, number := json.NewDecoder(file), 1; ; number++ {
		var row savedRow
		err := in.Decode(&row)
		if errors.Is(err, io.EOF) {
			return nil
		}
		key, expired, rowErr := row.heading()
		if err = cmp.Or(err, rowErr); err != nil {
			return fmt.Errorf("%s is damaged at line %d: %w; mend it, or remove it to start empty", file.Name(), number, err)
		}
		if err := visit(row, key, expired); err != nil {
			return fmt.Errorf("%s, line %d: %w", file.Name(), number, err)
		}
	}
}

func (d *directory) loadTables(ctx context.Context, stack *local.Stack) error {
	tables := map[string]string{edgesTable: stack.Config.EdgesTable, countersTable: stack.Config.CountersTable}
	batch, size := map[string][]types.WriteRequest{}, 0
	err := d.eachSavedRow(func(saved savedRow, _ rowKey, _ bool) error {
		row, err := attributevalue.UnmarshalMapJSON(saved.Row)
		table := tables[saved.Table]
		batch[table] = append(batch[table], types.WriteRequest{PutRequest: &types.PutRequest{Item: row}})
		if size++; err == nil && size%maxBatchWrites == 0 {
			err = writeAll(ctx, stack.DynamoDB, batch)
			clear(batch)
		}
		return err
	})
	if err != nil {
		return err
	}
	return writeAll(ctx, stack.DynamoDB, batch)
}

func writeAll(ctx context.Context, db *dynamodb.Client, batch map[string][]types.WriteRequest) error {
	for len(batch) > 0 {
		out, err := db.BatchWriteItem(ctx, &dynamodb.BatchWriteItemInput{RequestItems: batch})
		if err != nil {
			return fmt.Errorf("loading the saved tables: %w", err)
		}
		batch = out.UnprocessedItems
	}
	return nil
}

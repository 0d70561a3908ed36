package local

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/redis/go-redis/v9"
)

// Empty removes the stack's messages, rows and keys, and nothing else that its servers hold.
// Nothing may use the stack meanwhile.
func (s *Stack) Empty(ctx context.Context) error {
	c := s.Config
	for _, url := range []string{c.LiveQueue, c.BulkQueue, c.LiveDeadQueue, c.BulkDeadQueue, c.ChangeQueue, c.RelayQueue, c.RelayDeadQueue} {
		if url == "" {
			continue
		}
		if _, err := s.SQS.PurgeQueue(ctx, &sqs.PurgeQueueInput{QueueUrl: &url}); err != nil {
			return fmt.Errorf("emptying queue %s: %w", url, err)
		}
	}
	for _, table := range []string{c.EdgesTable, c.CountersTable} {
		if err := s.dropTable(ctx, table); err != nil {
			return fmt.Errorf("emptying table %s: %w", table, err)
		}
	}
	if err := CreateTables(ctx, s.DynamoDB, s.name, &c); err != nil {
		return err
	}
	if s.Redis == nil {
		return nil
	}
	if cluster, ok := s.Redis.(*redis.ClusterClient); ok {
		return cluster.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error { return s.dropKeys(ctx, node) })
	}
	return s.dropKeys(ctx, s.Redis)
}

func (s *Stack) dropTable(ctx context.Context, table string) error {
	_, err := s.DynamoDB.DeleteTable(ctx, &dynamodb.DeleteTableInput{TableName: &table})
	if _, gone := errors.AsType[*types.ResourceNotFoundException](err); err != nil && !gone {
		return err
	}
	waiter := dynamodb.NewTableNotExistsWaiter(s.DynamoDB, func(o *dynamodb.TableNotExistsWaiterOptions) { o.MinDelay = 50 * time.Millisecond })
	return waiter.Wait(ctx, &dynamodb.DescribeTableInput{TableName: &table}, time.Minute)
}

func (s *Stack) dropKeys(ctx context.Context, node redis.Cmdable) error {
	// One key a command, because a cluster refuses keys of different slots together.
	deletions := node.Pipeline()
	keys := node.Scan(ctx, 0, s.Config.Stack+":*", 1000).Iterator()
	for key := range keys.Vals(ctx) {
		deletions.Del(ctx, key)
	}
	_, err := deletions.Exec(ctx)
	return errors.Join(keys.Err(), err)
}

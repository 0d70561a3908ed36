package local

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/config"
)

// A test holds what is made here equal to template.yaml.

const retentionSeconds = 14 * 24 * 60 * 60

func keysOf(index store.Index) []types.KeySchemaElement {
	return []types.KeySchemaElement{
		{AttributeName: &index.Partition, KeyType: types.KeyTypeHash},
		{AttributeName: &index.Sort, KeyType: types.KeyTypeRange},
	}
}

func including(attributes ...string) *types.Projection {
	return &types.Projection{ProjectionType: types.ProjectionTypeInclude, NonKeyAttributes: attributes}
}

func table(name string, indexes ...store.Index) *dynamodb.CreateTableInput {
	input := &dynamodb.CreateTableInput{TableName: &name, BillingMode: types.BillingModePayPerRequest, KeySchema: keysOf(store.Primary)}
	names := []string{store.Primary.Partition, store.Primary.Sort}
	for _, index := range indexes {
		for _, name := range []string{index.Partition, index.Sort} {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		input.AttributeDefinitions = append(input.AttributeDefinitions, types.AttributeDefinition{AttributeName: &name, AttributeType: types.ScalarAttributeTypeS})
	}
	return input
}

// Tables describes the edges table and the counters table.
func Tables(stack string) (edges, counters *dynamodb.CreateTableInput) {
	edges, counters = table(stack+"-edges", store.Recent, store.Likers), table(stack+"-counters", store.Authored, store.Children, store.Inbox)
	edges.LocalSecondaryIndexes = []types.LocalSecondaryIndex{
		{IndexName: &store.Recent.Name, KeySchema: keysOf(store.Recent), Projection: including("item", "reaction", "version", "likedAt", "rev", "v")},
	}
	edges.GlobalSecondaryIndexes = []types.GlobalSecondaryIndex{
		{IndexName: &store.Likers.Name, KeySchema: keysOf(store.Likers), Projection: including("user", "reaction", "likedAt", "v")},
	}
	counters.GlobalSecondaryIndexes = []types.GlobalSecondaryIndex{
		{IndexName: &store.Authored.Name, KeySchema: keysOf(store.Authored), Projection: &types.Projection{ProjectionType: types.ProjectionTypeAll}},
		{IndexName: &store.Children.Name, KeySchema: keysOf(store.Children), Projection: &types.Projection{ProjectionType: types.ProjectionTypeKeysOnly}},
		{IndexName: &store.Inbox.Name, KeySchema: keysOf(store.Inbox), Projection: &types.Projection{ProjectionType: types.ProjectionTypeKeysOnly}},
	}
	return edges, counters
}

// CreateTables makes the tables that are missing, and names them in c.
func CreateTables(ctx context.Context, db *dynamodb.Client, name string, c *config.Config) error {
	edges, counters := Tables(name)
	c.EdgesTable, c.CountersTable = *edges.TableName, *counters.TableName
	for _, input := range []*dynamodb.CreateTableInput{edges, counters} {
		_, err := db.CreateTable(ctx, input)
		if err == nil {
			_, err = db.UpdateTimeToLive(ctx, &dynamodb.UpdateTimeToLiveInput{
				TableName:               input.TableName,
				TimeToLiveSpecification: &types.TimeToLiveSpecification{AttributeName: aws.String(store.ExpiryAttribute), Enabled: aws.Bool(true)},
			})
		}
		if _, exists := errors.AsType[*types.ResourceInUseException](err); exists {
			err = addIndexes(ctx, db, input)
		}
		if err != nil {
			return fmt.Errorf("creating table %s: %w", *input.TableName, err)
		}
	}
	return nil
}

// addIndexes gives a table that an earlier release made the global indexes that it lacks, as an update of the stack would.
func addIndexes(ctx context.Context, db *dynamodb.Client, wanted *dynamodb.CreateTableInput) error {
	made, err := db.DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: wanted.TableName})
	for _, index := range wanted.GlobalSecondaryIndexes {
		if err != nil || slices.ContainsFunc(made.Table.GlobalSecondaryIndexes, func(i types.GlobalSecondaryIndexDescription) bool { return *i.IndexName == *index.IndexName }) {
			continue
		}
		create := &types.CreateGlobalSecondaryIndexAction{IndexName: index.IndexName, KeySchema: index.KeySchema, Projection: index.Projection}
		_, err = db.UpdateTable(ctx, &dynamodb.UpdateTableInput{
			TableName: wanted.TableName, AttributeDefinitions: wanted.AttributeDefinitions, GlobalSecondaryIndexUpdates: []types.GlobalSecondaryIndexUpdate{{Create: create}},
		})
	}
	return err
}

// CreateQueues makes the queues that are missing, and names them in c.
func CreateQueues(ctx context.Context, client *sqs.Client, name string, c *config.Config) (err error) {
	if c.LiveQueue, c.LiveDeadQueue, err = createLane(ctx, client, name+"-live"); err != nil {
		return err
	}
	if c.BulkQueue, c.BulkDeadQueue, err = createLane(ctx, client, name+"-bulk"); err != nil {
		return err
	}
	if c.File.NeedsRelay() {
		if c.RelayQueue, c.RelayDeadQueue, err = createLane(ctx, client, name+"-relay"); err != nil {
			return err
		}
	}
	if c.ChangeQueue != "" {
		c.ChangeQueue, err = createQueue(ctx, client, name+"-changes", map[string]string{})
	}
	return err
}

func createLane(ctx context.Context, client *sqs.Client, name string) (url, deadURL string, err error) {
	if deadURL, err = createQueue(ctx, client, name+"-dead", map[string]string{}); err != nil {
		return "", "", err
	}
	const arn = sqstypes.QueueAttributeNameQueueArn
	dead, err := client.GetQueueAttributes(ctx, &sqs.GetQueueAttributesInput{QueueUrl: &deadURL, AttributeNames: []sqstypes.QueueAttributeName{arn}})
	if err != nil {
		return "", "", err
	}
	policy, err := json.Marshal(map[string]string{"deadLetterTargetArn": dead.Attributes[string(arn)], "maxReceiveCount": strconv.Itoa(queue.MaxReceiveCount)})
	if err != nil {
		return "", "", err
	}
	url, err = createQueue(ctx, client, name, map[string]string{"RedrivePolicy": string(policy), "VisibilityTimeout": strconv.Itoa(queue.VisibilitySeconds)})
	return url, deadURL, err
}

func createQueue(ctx context.Context, client *sqs.Client, name string, attributes map[string]string) (string, error) {
	attributes["MessageRetentionPeriod"] = strconv.Itoa(retentionSeconds)
	out, err := client.CreateQueue(ctx, &sqs.CreateQueueInput{QueueName: &name, Attributes: attributes})
	if err != nil {
		return "", fmt.Errorf("creating queue %s: %w", name, err)
	}
	return *out.QueueUrl, nil
}

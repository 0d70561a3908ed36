// Package local runs the service on one machine: it makes the tables and queues,
// and stands in for the triggers.
package local

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/redis/go-redis/v9"

	"github.com/likes/likes/pkg/internal/backend/connect"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/service"
)

// Region is every local store's.
const Region = "us-east-1"

// AWS is the configuration for a local endpoint. It never reads real credentials.
func AWS(endpoint string) aws.Config {
	return aws.Config{Region: Region, BaseEndpoint: &endpoint, Credentials: credentials.NewStaticCredentialsProvider("test", "test", "")}
}

// Endpoints are the URLs of running stores.
type Endpoints struct{ Redis, DynamoDB, SQS string }

// Stack is a set of tables and queues, with clients for them.
type Stack struct {
	Config   config.Config
	Redis    redis.UniversalClient
	DynamoDB *dynamodb.Client
	SQS      *sqs.Client

	name string
}

// Open connects, and makes what is missing of the tables and queues that begin with name.
func Open(ctx context.Context, at Endpoints, name string, c config.Config) (_ *Stack, err error) {
	s := &Stack{name: name, DynamoDB: connect.DynamoDB(AWS(at.DynamoDB), c.AWSTimeout()), SQS: connect.SQS(AWS(at.SQS), c.AWSTimeout())}
	// A store that has only just started may be slower than any request may be.
	if err := CreateTables(ctx, connect.DynamoDB(AWS(at.DynamoDB), time.Minute), name, &c); err != nil {
		return nil, err
	}
	if err := CreateQueues(ctx, connect.SQS(AWS(at.SQS), time.Minute), name, &c); err != nil {
		return nil, err
	}
	if s.Config = c; c.Size == config.Small {
		return s, nil
	}
	c.RedisURL = at.Redis
	if c.RedisCluster, err = isCluster(ctx, c); err != nil {
		return nil, fmt.Errorf("Redis: %w", err) //nolint:staticcheck // A name.
	}
	s.Config = c
	s.Redis, err = connect.Redis(c)
	return s, err
}

func isCluster(ctx context.Context, c config.Config) (bool, error) {
	c.RedisCluster = false
	node, err := connect.Redis(c)
	if err != nil {
		return false, err
	}
	defer node.Close()
	err = node.Ping(ctx).Err()
	return err == nil && node.ClusterSlots(ctx).Err() == nil, err
}

// Parts is what a service on this stack is made from. A nil log discards.
func (s *Stack) Parts(log *slog.Logger) service.Parts {
	return service.Parts{
		Config: s.Config, Redis: s.Redis, DynamoDB: s.DynamoDB, SQS: s.SQS,
		Clock: clock.System{}, Log: cmp.Or(log, slog.New(slog.DiscardHandler)),
	}
}

// Close releases the clients and leaves the data.
func (s *Stack) Close() {
	if s.Redis != nil {
		_ = s.Redis.Close()
	}
}

// RunTriggers runs them until the returned function is called, which waits for their last batches.
func RunTriggers(log *slog.Logger, triggers ...Trigger) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for _, t := range triggers {
		running.Go(func() { t.Run(ctx, log) })
	}
	return func() { cancel(); running.Wait() }
}

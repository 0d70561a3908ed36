package faults

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/redis/go-redis/v9"

	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/test/testkit"
	"github.com/likes/likes/pkg/internal/tool/tap"
)

// weather is which faults a round meets. Every weather has imports, stalls, clock skew, duplicated, delayed
// and reordered messages, calls made twice, conflicts, throttles and unprocessed keys.
type weather string

const (
	// calm adds a stale index. No call fails, so G4 applies.
	calm weather = "calm"
	// forgetful adds jobs, crashes of requests, evictions and flushes. No settle
	// is lost, so reads must be right as soon as the queues are empty.
	forgetful weather = "forgetful"
	// storm adds all the rest. Reads must be right after the maximum age, or after reconcile.
	storm weather = "storm"
)

const indexLag = 3 * time.Second

var errNetwork = errors.New("injected network failure")

// fault draws whether a fault happens, and records it.
func (w *world) fault(p float64, name, where string) bool {
	if !w.chance(p) {
		return false
	}
	w.stats[name]++
	w.logf("%s: %s", where, name)
	return true
}

func (w *world) latency() time.Duration {
	if w.chance(0.004) {
		return w.upTo(1500 * time.Millisecond)
	}
	if w.chance(0.04) {
		return w.upTo(400 * time.Millisecond)
	}
	return w.upTo(4 * time.Millisecond)
}

// intercept is the client boundary of every instance.
func (w *world) intercept(ctx context.Context, call tap.Call) (output any, err error) {
	a := actorOf(ctx)
	if a == nil {
		return w.perform(call)
	}
	where := a.name + " " + call.Service + " " + call.Operation
	if in, ok := call.Input.(*sqs.SendMessageInput); ok {
		m, _ := queue.Decode(*in.MessageBody)
		a.sent = append(a.sent, m.Changes...)
	}
	// Sending a script's source is part of the call that needed it, or a seed
	// would play out differently on a server that knows the script.
	cmds, _ := call.Input.([]redis.Cmder)
	if len(cmds) > 0 && cmds[0].Name() == "eval" {
		output, err = w.perform(call)
	} else if err = w.travel(ctx, where, "crash before a call", "call refused"); err != nil {
		return nil, err
	} else {
		w.logf("%s", where)
		output, err = w.degrade(call, where)
		if tx, is := call.Input.(*dynamodb.TransactWriteItemsInput); is && err == nil {
			w.storedByItsRequest(a, tx.TransactItems)
		}
	}
	if slices.ContainsFunc(cmds, unknownScript) {
		return output, err
	}
	if err := w.travel(ctx, where, "crash after a call", "reply lost"); err != nil {
		return nil, err
	}
	return output, err
}

func unknownScript(cmd redis.Cmder) bool {
	return cmd.Err() != nil && strings.Contains(cmd.Err().Error(), "NOSCRIPT")
}

// travel is the way to a server, or back. Other actors run meanwhile.
func (w *world) travel(ctx context.Context, where, crashName, failureName string) error {
	a := actorOf(ctx)
	var crash, failure float64
	if w.weather == storm {
		crash, failure = 0.01, 0.015
	} else if w.weather == forgetful && a.isWrite {
		crash = 0.02
	}
	if w.sleep(ctx, w.latency()) != nil || w.fault(crash, crashName, where) {
		a.dead = true
		return errCrashed
	}
	if w.fault(failure, failureName, where) {
		return errNetwork
	}
	return nil
}

// degrade makes a call, with the troubles that are particular to its service.
func (w *world) degrade(call tap.Call, where string) (any, error) {
	switch in := call.Input.(type) {
	case *dynamodb.TransactWriteItemsInput:
		if w.fault(0.06, "transaction conflict", where) {
			return nil, w.cancelled(in, "TransactionConflict")
		}
		if w.fault(0.03, "throttle", where) {
			return nil, w.cancelled(in, "ThrottlingError")
		}
	case *dynamodb.UpdateItemInput:
		// Under so many conflicts every item would soon have all its shards, and stay that way.
		if decodeAs[map[string]int64](w, in.ExpressionAttributeValues)[":n"] > int64(w.maxShards) {
			return nil, &types.ProvisionedThroughputExceededException{}
		}
	case *dynamodb.BatchGetItemInput:
		if w.fault(0.03, "unprocessed keys", where) {
			return w.readSome(in, call)
		}
	case *dynamodb.QueryInput:
		if index := aws.ToString(in.IndexName); index == store.Likers.Name || index == store.Authored.Name {
			return w.readIndex(in, call, where)
		}
	default:
		if call.Service != tap.DynamoDB && w.fault(0.03, "call made twice", where) {
			_, _ = w.perform(call)
		}
	}
	return w.perform(call)
}

func (w *world) cancelled(in *dynamodb.TransactWriteItemsInput, code string) error {
	reasons := slices.Repeat([]types.CancellationReason{{Code: aws.String("None")}}, len(in.TransactItems))
	reasons[w.rng.IntN(min(len(reasons), 2))].Code = &code
	return &types.TransactionCanceledException{CancellationReasons: reasons}
}

func (w *world) readSome(in *dynamodb.BatchGetItemInput, call tap.Call) (any, error) {
	table := pick(w.scheduler, slices.Sorted(maps.Keys(in.RequestItems)))
	output, err := call.Do()
	if err == nil {
		out := output.(*dynamodb.BatchGetItemOutput)
		delete(out.Responses, table)
		out.UnprocessedKeys = map[string]types.KeysAndAttributes{table: in.RequestItems[table]}
	}
	return output, err
}

type indexAnswer struct {
	at  time.Time
	out dynamodb.QueryOutput
}

// readIndex may repeat a recent answer, or leave out the rows that were written lately.
func (w *world) readIndex(in *dynamodb.QueryInput, call tap.Call, where string) (any, error) {
	question := fmt.Sprint(testkit.Text(in.ExpressionAttributeValues, ":p"), testkit.Text(in.ExpressionAttributeValues, ":last"), *in.Limit, rowKey(in.ExclusiveStartKey))
	stale := w.weather != forgetful && w.fault(0.3, "stale index", where)
	if earlier, ok := w.indexAnswers[question]; stale && ok && w.now.Sub(earlier.at) < indexLag {
		return &earlier.out, nil
	}
	output, err := call.Do()
	if err != nil {
		return nil, err
	}
	out := output.(*dynamodb.QueryOutput)
	if stale {
		out.Items = slices.DeleteFunc(out.Items, func(r testkit.Row) bool { return w.now.Sub(w.writtenAt[rowKey(r)]) < indexLag })
	} else {
		w.indexAnswers[question] = indexAnswer{w.now, *out}
	}
	return out, nil
}

// perform holds messages back, so that the test decides when each is delivered and how often.
func (w *world) perform(call tap.Call) (any, error) {
	switch in := call.Input.(type) {
	case *sqs.SendMessageInput:
		w.enqueue(*in.QueueUrl, *in.MessageBody, time.Duration(in.DelaySeconds)*time.Second)
		return &sqs.SendMessageOutput{}, nil
	case *sqs.SendMessageBatchInput:
		for _, entry := range in.Entries {
			w.enqueue(*in.QueueUrl, *entry.MessageBody, 0)
		}
		return &sqs.SendMessageBatchOutput{}, nil
	case *sqs.ChangeMessageVisibilityBatchInput:
		return &sqs.ChangeMessageVisibilityBatchOutput{}, nil
	}
	output, err := call.Do()
	if tx, ok := call.Input.(*dynamodb.TransactWriteItemsInput); ok && err == nil {
		w.committed(tx)
	}
	return output, err
}

// limitKey matches the keys of rate limits. They soon expire by the real clock, so drawing among them would not replay.
var limitKey = regexp.MustCompile(`:limit:|:wait$`)

// disturbRedis loses some of Redis, between two calls.
func (w *world) disturbRedis() {
	if w.weather == calm || w.observer.Cache == nil {
		return
	}
	switch {
	case w.fault(0.003, "Redis flushed", "world"):
		w.stores.Flush()
	case w.fault(0.015, "key evicted", "world"):
		if keys := slices.DeleteFunc(w.stores.Keys(), limitKey.MatchString); len(keys) > 0 {
			w.stores.Evict(pick(w.scheduler, keys))
		}
	case w.weather != storm:
		return
	case w.replica == nil && w.chance(0.005):
		w.replica = w.stores.Dump()
	case w.replica != nil && w.fault(0.01, "failover", "world"):
		w.stores.Restore(w.replica)
		w.replica = nil
	case w.fault(0.001, "everything stalls", "world"):
		w.now = w.now.Add(w.upTo(40 * time.Second))
	default:
		return
	}
	// A write that outlived its settled entry would be counted twice until it expired, which only a storm allows.
	for _, a := range w.actors {
		a.dead = a.dead || a.isWrite && w.weather == forgetful
	}
}

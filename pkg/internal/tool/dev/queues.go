package dev

import (
	"context"
	"errors"
	"path"
	"strings"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/tool/local"
)

// watchedQueues is the service's SQS client. It takes note of each message as it is sent,
// because a queue cannot be looked into without taking from it.
type watchedQueues struct {
	*sqs.Client
	// lanes and deadLanes give the name in the journal of a queue that a function reads, by its URL and by that of its dead letters.
	lanes, deadLanes map[string]string
	changeQueue      string
	// journal is nil without a data directory.
	journal *journal
	backlog backlog
	changes changeLog
}

func watch(stack *local.Stack, data *directory, onChange func(string)) *watchedQueues {
	c := stack.Config
	q := &watchedQueues{
		Client: stack.SQS, changeQueue: c.ChangeQueue, changes: changeLog{onChange: onChange},
		lanes:     map[string]string{c.LiveQueue: liveLane, c.BulkQueue: bulkLane},
		deadLanes: map[string]string{c.LiveDeadQueue: liveLane, c.BulkDeadQueue: bulkLane},
	}
	if c.RelayQueue != "" {
		q.lanes[c.RelayQueue] = relayLane
	}
	if data != nil {
		q.journal = data.journal
	}
	return q
}

func (q *watchedQueues) SendMessage(ctx context.Context, in *sqs.SendMessageInput, options ...func(*sqs.Options)) (out *sqs.SendMessageOutput, err error) {
	err = q.send(*in.QueueUrl, []string{*in.MessageBody}, func() error {
		out, err = q.Client.SendMessage(ctx, in, options...)
		return err
	})
	return out, err
}

func (q *watchedQueues) SendMessageBatch(ctx context.Context, in *sqs.SendMessageBatchInput, options ...func(*sqs.Options)) (out *sqs.SendMessageBatchOutput, err error) {
	var bodies []string
	for _, entry := range in.Entries {
		bodies = append(bodies, *entry.MessageBody)
	}
	err = q.send(*in.QueueUrl, bodies, func() error {
		out, err = q.Client.SendMessageBatch(ctx, in, options...)
		return err
	})
	return out, err
}

func (q *watchedQueues) send(url string, bodies []string, call func() error) error {
	if lane, found := q.lanes[url]; found {
		return q.sendWork(lane, bodies, call)
	}
	if err := call(); err != nil {
		return err
	}
	if url == q.changeQueue {
		q.changes.add(bodies)
	} else if lane, found := q.deadLanes[url]; found {
		if q.backlog.bury(bodies); q.journal != nil {
			q.journal.bury(lane, bodies)
		}
	}
	return nil
}

// changesOn is nil for the relay's errands, which are no changes to be stored.
func changesOn(lane string, bodies []string) []string {
	if lane == relayLane {
		return nil
	}
	return bodies
}

// sendWork takes its notes first: the consumer may have a message before the call returns.
func (q *watchedQueues) sendWork(lane string, bodies []string, call func() error) error {
	if q.journal != nil {
		if err := q.journal.addMessages(lane, bodies); err != nil {
			return err
		}
	}
	q.backlog.add(changesOn(lane, bodies))
	err := call()
	if err != nil {
		if q.backlog.remove(changesOn(lane, bodies)); q.journal != nil {
			err = errors.Join(err, q.journal.done(lane, bodies))
		}
	}
	return err
}

// sendAgain queues what is in the journal already. Errands stay there while the stack has no relay.
func (q *watchedQueues) sendAgain(ctx context.Context, left []message) error {
	for url, lane := range q.lanes {
		var bodies []string
		for _, m := range left {
			if m.lane == lane {
				bodies = append(bodies, m.body)
			}
		}
		q.backlog.add(changesOn(lane, bodies))
		if err := (queue.Queue{SQS: q.Client, URL: url}).SendBodies(ctx, bodies); err != nil {
			return err
		}
	}
	return nil
}

// consumedBy takes note of the messages that a function is done with, before its trigger deletes them.
func (q *watchedQueues) consumedBy(function local.Invoke) local.Invoke {
	return func(ctx context.Context, event events.SQSEvent) (events.SQSEventResponse, error) {
		response, err := function(ctx, event)
		if err != nil {
			return response, err
		}
		lane, done := q.laneOf(event), succeeded(event, response)
		if q.journal != nil {
			if err := q.journal.done(lane, done); err != nil {
				return response, err
			}
		}
		q.backlog.consumed(changesOn(lane, done))
		return response, nil
	}
}

func (q *watchedQueues) laneOf(batch events.SQSEvent) string {
	for url, lane := range q.lanes {
		if strings.HasSuffix(batch.Records[0].EventSourceARN, ":"+path.Base(url)) {
			return lane
		}
	}
	return ""
}

func succeeded(batch events.SQSEvent, response events.SQSEventResponse) (bodies []string) {
	failed := map[string]bool{}
	for _, failure := range response.BatchItemFailures {
		failed[failure.ItemIdentifier] = true
	}
	for _, record := range batch.Records {
		if !failed[record.MessageId] {
			bodies = append(bodies, record.Body)
		}
	}
	return bodies
}

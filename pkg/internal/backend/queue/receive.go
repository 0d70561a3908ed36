package queue

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
)

// ReceiveCount is the attribute that counts a message's deliveries.
const ReceiveCount = string(types.MessageSystemAttributeNameApproximateReceiveCount)

const causeAttribute = "cause"

// Delivery is a received message.
type Delivery struct {
	ID, Receipt, Body string
	Attempt           int
	// Failure is why a dead letter was given up on, if the consumer said.
	Failure string
}

// Receive takes up to limit messages and hides them for hideSeconds (0: the queue's own time).
func (q Queue) Receive(ctx context.Context, limit int, waitSeconds, hideSeconds int32) ([]Delivery, error) {
	out, err := q.SQS.ReceiveMessage(ctx, &sqs.ReceiveMessageInput{
		QueueUrl:                    &q.URL,
		MaxNumberOfMessages:         int32(min(limit, MaxBatch)),
		WaitTimeSeconds:             waitSeconds,
		VisibilityTimeout:           hideSeconds,
		MessageAttributeNames:       []string{causeAttribute},
		MessageSystemAttributeNames: []types.MessageSystemAttributeName{types.MessageSystemAttributeNameApproximateReceiveCount},
	})
	if err != nil {
		return nil, fmt.Errorf("SQS receive: %w", err)
	}
	deliveries := make([]Delivery, len(out.Messages))
	for i, m := range out.Messages {
		attempt, _ := strconv.Atoi(m.Attributes[ReceiveCount])
		deliveries[i] = Delivery{
			ID: aws.ToString(m.MessageId), Receipt: aws.ToString(m.ReceiptHandle), Body: aws.ToString(m.Body),
			Attempt: attempt, Failure: aws.ToString(m.MessageAttributes[causeAttribute].StringValue),
		}
	}
	return deliveries, nil
}

// Delete acknowledges deliveries.
func (q Queue) Delete(ctx context.Context, deliveries []Delivery) error {
	for chunk := range slices.Chunk(deliveries, MaxBatch) {
		input := &sqs.DeleteMessageBatchInput{QueueUrl: &q.URL}
		for i, d := range chunk {
			input.Entries = append(input.Entries, types.DeleteMessageBatchRequestEntry{Id: entryID(i), ReceiptHandle: &d.Receipt})
		}
		out, err := q.SQS.DeleteMessageBatch(ctx, input)
		if err == nil {
			err = entryError(out.Failed)
		}
		if err != nil {
			return fmt.Errorf("SQS delete: %w", err)
		}
	}
	return nil
}

// Postpone sets when each delivery comes back.
func (q Queue) Postpone(ctx context.Context, deliveries []Delivery, seconds func(Delivery) int32) error {
	for chunk := range slices.Chunk(deliveries, MaxBatch) {
		input := &sqs.ChangeMessageVisibilityBatchInput{QueueUrl: &q.URL}
		for i, d := range chunk {
			input.Entries = append(input.Entries, types.ChangeMessageVisibilityBatchRequestEntry{
				Id: entryID(i), ReceiptHandle: &d.Receipt, VisibilityTimeout: seconds(d),
			})
		}
		out, err := q.SQS.ChangeMessageVisibilityBatch(ctx, input)
		if err == nil {
			err = entryError(out.Failed)
		}
		if err != nil {
			return fmt.Errorf("SQS postpone: %w", err)
		}
	}
	return nil
}

package queue

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
)

const (
	// MaxAttempts is how often the consumer tries a message before it buries it.
	MaxAttempts = 20
	// MaxReceiveCount is the queues' own limit, for a consumer that dies instead.
	MaxReceiveCount = 25
	// VisibilitySeconds is six times the consumer's timeout plus the longest window.
	VisibilitySeconds = 660

	deadHideSeconds = 30
)

// Bury copies a message to the dead-letter queue with its cause, which SQS's own move would not keep.
func (l Lane) Bury(ctx context.Context, d Delivery, cause error) error {
	return l.Dead.send(ctx, &sqs.SendMessageInput{
		MessageBody: &d.Body,
		MessageAttributes: map[string]types.MessageAttributeValue{
			causeAttribute: {DataType: aws.String("String"), StringValue: aws.String(escapeForSQS.Replace(fmt.Sprintf("%.1000s", cause)))},
		},
	})
}

// takeDead receives up to limit dead letters, each with a cause.
func (l Lane) takeDead(ctx context.Context, limit int) ([]Delivery, error) {
	var letters []Delivery
	for len(letters) < limit {
		// Without a wait, SQS asks only some of its servers.
		batch, err := l.Dead.Receive(ctx, limit-len(letters), 1, deadHideSeconds)
		if err != nil || len(batch) == 0 {
			return letters, err
		}
		for _, d := range batch {
			if d.Failure == "" {
				d.Failure = fmt.Sprintf("the function crashed or timed out on it %d times", MaxReceiveCount)
			}
			if err := l.check(d.Body); err != nil {
				d.Failure = err.Error()
			}
			letters = append(letters, d)
		}
	}
	return letters, nil
}

// DeadLetters lists up to limit dead letters and leaves them where they are.
func (l Lane) DeadLetters(ctx context.Context, limit int) ([]Delivery, error) {
	letters, err := l.takeDead(ctx, limit)
	if err != nil {
		return nil, err
	}
	return letters, l.release(ctx, letters)
}

func (l Lane) release(ctx context.Context, letters []Delivery) error {
	return l.Dead.Postpone(ctx, letters, func(Delivery) int32 { return 0 })
}

// Redrive sends up to limit dead letters back. Unreadable ones would only return, so they are
// kept, and stay hidden for a moment so that the next call reaches those behind them.
func (l Lane) Redrive(ctx context.Context, limit int) (sent, kept []Delivery, err error) {
	letters, err := l.takeDead(ctx, limit)
	if err != nil {
		return nil, nil, err
	}
	var bodies []string
	for _, d := range letters {
		if err := l.check(d.Body); err != nil {
			kept = append(kept, d)
		} else {
			sent, bodies = append(sent, d), append(bodies, d.Body)
		}
	}
	if err := l.SendBodies(ctx, bodies); err != nil {
		return nil, nil, err
	}
	if len(letters) < limit {
		if err := l.release(ctx, kept); err != nil {
			return nil, nil, err
		}
	}
	return sent, kept, l.Dead.Delete(ctx, sent)
}

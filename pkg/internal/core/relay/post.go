package relay

import (
	"context"
	"fmt"

	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/telemetry"
)

const (
	firstWaitSeconds = 5
	// Chance shortens each wait by up to one in jitterPart.
	jitterPart      = 2
	patienceSeconds = 24 * 60 * 60
)

// post tries once. After a failure it queues the next try or, after a day of them, a dead letter.
func (r *Relay) post(ctx context.Context, post queue.Post) error {
	var failure error
	if receiver := r.receivers[post.Webhook]; receiver != nil {
		failure = receiver.send(ctx, post)
	} else {
		// This is tried again, as the other functions can get a new likes.yaml before the relay does.
		failure = fmt.Errorf("no webhook in %s has this name", config.FileName)
	}
	if failure == nil {
		telemetry.Count(ctx, telemetry.WebhooksSent, 1)
		return nil
	}
	telemetry.Count(ctx, telemetry.WebhooksFailed, 1)
	if post.WaitedSeconds < patienceSeconds {
		// Waiting as long again as all the waits before doubles each one.
		wait := min(firstWaitSeconds+max(post.WaitedSeconds, 0), queue.MaxDelaySeconds)
		// Posts that failed together, as in an outage, must not all come back in the same second.
		wait -= int32(r.clock.Jitter(int(wait)/jitterPart + 1))
		post.WaitedSeconds += wait
		telemetry.Log(ctx).Warn("a webhook failed, and will be tried again", "webhook", post.Webhook, "error", failure)
		return r.lane.SendErrand(ctx, queue.Errand{Post: &post}, wait)
	}
	// A redrive gives it another day.
	post.WaitedSeconds = 0
	body, err := queue.EncodeErrand(queue.Errand{Post: &post})
	if err != nil {
		return err
	}
	return r.bury(ctx, body, fmt.Errorf("the webhook %q failed for a day: %w", post.Webhook, failure))
}

// Package changefeed hands change events to those who asked for them: the change queue, and each webhook by way of the relay.
package changefeed

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/model"
)

// Feed is off if it has neither a change queue nor a webhook.
type Feed struct {
	// Changes gets every event, if it has a URL.
	Changes  queue.Queue
	Relay    queue.Queue
	Webhooks []config.Webhook
}

// On reports whether anyone wants any event.
func (f Feed) On() bool { return f.Changes.URL != "" || len(f.Webhooks) > 0 }

// Wants reports whether anyone wants an event of this type and cause.
func (f Feed) Wants(kind string, cause model.Cause) bool {
	return f.Changes.URL != "" || slices.ContainsFunc(f.Webhooks, func(w config.Webhook) bool { return w.Wants(kind, cause) })
}

// Send returns once SQS holds every copy. After an error, some may have been sent.
func (f Feed) Send(ctx context.Context, events []string) (err error) {
	if f.Changes.URL != "" {
		err = f.Changes.SendBodies(ctx, events)
	}
	if len(f.Webhooks) > 0 {
		err = errors.Join(err, f.post(ctx, events))
	}
	return err
}

// post gives each webhook a message of its own, so that one's failure repeats nothing for another.
func (f Feed) post(ctx context.Context, events []string) error {
	var errands []string
	for _, text := range events {
		var event model.Event
		if err := json.Unmarshal([]byte(text), &event); err != nil {
			return fmt.Errorf("unreadable event: %w", err)
		}
		for _, hook := range f.Webhooks {
			if !hook.Wants(event.Type, event.Cause) {
				continue
			}
			body, err := queue.EncodeErrand(queue.Errand{Post: &queue.Post{Webhook: hook.Name, Event: json.RawMessage(text)}})
			if err != nil {
				return err
			}
			errands = append(errands, body)
		}
	}
	return f.Relay.SendBodies(ctx, errands)
}

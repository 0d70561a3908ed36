package writer

import (
	"context"

	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/core/jobs"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

// watch queues an event for the user's history, to go with the next round trip. The function that it
// returns judges that history, and blocks a user who trips a rule. The like that tripped it is hidden with the rest.
func (w *Writer) watch(ctx context.Context, redis *cache.Session, r Request, event string) (judge func()) {
	owner, history := model.KeyOf(r.User), new(string)
	// Blocking a visitor would be no use, as they can make up another secret.
	if len(w.Rules) > 0 && !r.Unlimited && !model.IsVisitor(r.User) {
		history = redis.AppendHistory(owner, event)
	}
	return func() {
		if redis.Run(ctx) != nil {
			return
		}
		hit, keep := w.Rules.Review(*history)
		if hit != "" {
			if err := w.punish(ctx, r.User, hit); err != nil {
				telemetry.Log(ctx).Error("the block was not queued", "error", err)
				return
			}
		}
		if keep != *history {
			redis.ReplaceHistory(ctx, owner, keep)
		}
	}
}

func (w *Writer) punish(ctx context.Context, user, hit string) error {
	telemetry.Count(ctx, telemetry.RuleHits, 1)
	telemetry.Log(ctx).Warn("bot rule hit", "user", user, "reason", hit, "enforced", w.EnforceRules)
	if !w.EnforceRules {
		return nil
	}
	return w.Jobs.Start(ctx, jobs.ForUser(w.Clock.NewID(), model.JobBlock, user, hit, w.Clock.Now()))
}

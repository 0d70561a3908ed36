package cli

import (
	"fmt"
	"math"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/clock"
)

type verifyCommand struct {
	Wait time.Duration `default:"1m" help:"How long the queues may fail to shrink before the check starts anyway, as on a busy site."`
	target
}

func (v verifyCommand) Run(c *console) error {
	admin, err := v.admin(c.ctx)
	if err != nil {
		return err
	}
	if err := v.awaitQueues(c, admin); err != nil {
		return err
	}
	bar := c.progress(-1, "verifying")
	report, err := admin.Verify(c.ctx, func(r client.Report) {
		bar.Describe("verifying: " + r.Phase)
		_ = bar.Set64(r.Checked.Edges + r.Checked.Shards + r.Checked.Users)
	})
	_ = bar.Finish()
	for _, d := range report.Differences {
		subject := ""
		if d.User != "" {
			subject = fmt.Sprintf(" %s user %q:", d.Type, d.User)
		} else if d.Item != "" {
			subject = fmt.Sprintf(" %s item %q:", d.Type, d.Item)
		}
		c.printf("%s:%s %s", d.Where, subject, d.Detail)
	}
	if err != nil {
		return err
	}
	c.printf("Checked %d likes and unlikes, %d item counters, %d users and %d cached counts and lists: %d differences.",
		report.Checked.Edges, report.Checked.Shards, report.Checked.Users, report.Checked.Cached, report.Found)
	if report.Skipped != "" {
		c.notef("Warning: %s.", report.Skipped)
	}
	if report.Deferred > 0 {
		c.printf("%d counters were changing too fast to be judged.", report.Deferred)
	}
	if report.Found > 0 {
		return errReported
	}
	return nil
}

func (v verifyCommand) awaitQueues(c *console, admin *client.Client) error {
	bar := c.progress(-1, "waiting for the queues")
	for least, since := int64(math.MaxInt64), time.Now(); ; {
		status, err := admin.Status(c.ctx)
		if err != nil {
			return err
		}
		if status.Queued < least {
			least, since = status.Queued, time.Now()
		}
		if status.Queued == 0 || time.Since(since) >= v.Wait {
			_ = bar.Finish()
			if status.Queued+status.DeadLetters > 0 {
				c.notef("Warning: %d queued messages and %d dead letters are not stored, and are not checked.", status.Queued, status.DeadLetters)
			}
			return nil
		}
		_ = bar.Set64(status.Queued)
		if err := (clock.System{}).Sleep(c.ctx, 250*time.Millisecond); err != nil {
			return err
		}
	}
}

// Package doctor tries each part of a running stack from outside, and names what is wrong.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/likes/likes/pkg/client"
)

// reconcileSilence is three of reconcile's five-minute turns.
const reconcileSilence = 15 * time.Minute

// Finding is what became of one part.
type Finding struct {
	Part string
	// Detail is what was seen.
	Detail string
	// Fix is the likely cure. It is empty unless the part failed.
	Fix string
	// Warning marks what works, but deserves a look.
	Warning bool
}

// Doctor examines one stack.
type Doctor struct {
	// Admin needs its HTTP client.
	Admin *client.Client
	// Origins are sites whose pages must be let in, beside those that the stack names.
	Origins []string
	// Patience is how long a queued change may take to be stored.
	Patience time.Duration
	Report   func(Finding)

	failed bool
}

func (d *Doctor) pass(part, format string, args ...any) {
	d.Report(Finding{Part: part, Detail: fmt.Sprintf(format, args...)})
}

func (d *Doctor) fail(part string, cause error, fix string) {
	d.failed = true
	d.Report(Finding{Part: part, Detail: cause.Error(), Fix: fix})
}

// Examine reports whether every part works. It leaves out the parts that rest on one that failed.
func (d *Doctor) Examine(ctx context.Context) (healthy bool) {
	config, answers := d.checkAddress(ctx)
	if !answers {
		return false
	}
	routed := d.checkRoutes(ctx, config.Types[0])
	checks, err := d.Admin.Checks(ctx)
	if !d.checkToken(err) {
		return false
	}
	d.checkCORS(ctx, config.Types[0], slices.Concat(checks.Origins, d.Origins))
	reachable := d.checkServices(checks.Checks)
	for _, warning := range checks.Warnings {
		d.Report(Finding{Part: "settings", Detail: warning, Warning: true})
	}
	if reachable {
		d.checkStatus(ctx)
	}
	if reachable && routed {
		d.checkLike(ctx, config.Types[0])
	}
	return !d.failed
}

func (d *Doctor) checkAddress(ctx context.Context) (client.Config, bool) {
	anonymous := *d.Admin
	anonymous.Token = ""
	config, err := anonymous.Config(ctx)
	if err == nil && len(config.Types) == 0 {
		err = errors.New("it does not answer as a Likes stack does")
	}
	switch refused, answered := errors.AsType[*client.Error](err); {
	case err == nil:
		d.pass("address", "%s", d.Admin.URL)
	case answered && refused.Status >= http.StatusInternalServerError:
		d.fail("query function", err, startFix)
	default:
		d.fail("address", err, "Give the stack's Url output as --url or LIKES_URL, with no /v1 after it.")
	}
	return config, err == nil
}

const startFix = "The function does not start, or Lambda throttles it. The log group in the FunctionLogs output has the cause, which is most often a setting."

func (d *Doctor) checkToken(err error) bool {
	switch {
	case err == nil:
		d.pass("token", "an admin's")
	case errors.Is(err, client.ErrUnauthorized):
		d.fail("token", err, "Make one with likes token --admin. The Jwks parameter must hold that key, as likes keygen prints it, and Issuer and Audience must match.")
	case errors.Is(err, client.ErrForbidden):
		d.fail("token", err, "It is valid, but not an admin's. Make one with likes token --admin.")
	case errors.Is(err, client.ErrNotFound):
		d.fail("checks", err, "The stack is older than this command: run likes deploy.")
	default:
		d.fail("token", err, "Its keys may be out of reach, as a URL in Jwks is from the stack's own VPC. The log group in the FunctionLogs output has the cause.")
	}
	return err == nil
}

var fixes = map[string]struct{ connection, rest string }{
	client.ServiceRedis: {
		"Check that the cache is available, and that its security group lets the functions in on ports 6379 and 6380.",
		"The server lacks something that this script needs. It must be Valkey, or Redis 7.0 or later, with scripts allowed.",
	},
	client.ServiceDynamoDB: {
		"Check the names in ExistingEdgesTable and ExistingCountersTable. With your own VPC, its subnets need a route to DynamoDB, such as a gateway endpoint.",
		"The table lacks this index, or is still building it. docs/recovery.md says how to add it to an existing table.",
	},
	client.ServiceSQS: {connection: "With your own VPC, its subnets need a route to SQS, such as an interface endpoint. With SqsRoute=ipv6, go back to endpoint."},
}

// checkServices reports whether a like can be queued and stored, which takes no Redis.
func (d *Doctor) checkServices(checks []client.Check) (reachable bool) {
	reachable = true
	for _, check := range checks {
		part, fix := check.Service+" "+check.Name, fixes[check.Service].rest
		if check.Name == client.CheckConnection {
			part, fix = check.Service, fixes[check.Service].connection
			reachable = reachable && (check.Error == "" || check.Service == client.ServiceRedis)
		}
		if check.Error == "" {
			d.pass(part, "answers")
		} else {
			d.fail(part, errors.New(check.Error), fix)
		}
	}
	return reachable
}

func (d *Doctor) checkStatus(ctx context.Context) {
	status, err := d.Admin.Status(ctx)
	if err != nil {
		d.fail("queues", err, "One of the stack's queues cannot be read. Look for drift in CloudFormation.")
		return
	}
	for _, q := range status.Queues {
		if q.DeadLetters > 0 {
			d.fail(q.Name+" queue", fmt.Errorf("%d dead letters", q.DeadLetters), "likes redrive --dry-run lists their causes.")
		} else {
			d.pass(q.Name+" queue", "%d queued, no dead letters", q.Queued)
		}
	}
	switch last := status.Reconcile.LastRun; {
	case last.IsZero():
		d.Report(Finding{Part: "reconcile", Detail: "has not run yet; it should within 5 minutes of the start", Warning: true})
	case time.Since(last) > reconcileSilence:
		d.fail("reconcile", fmt.Errorf("its last run ended %s ago", time.Since(last).Round(time.Minute)),
			`Look for "reconcile failed" in the functions' log. With no such line, its schedule is disabled.`)
	default:
		d.pass("reconcile", "ran %s ago", time.Since(last).Round(time.Second))
	}
}

package ledger

import (
	"context"
	"errors"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

const (
	// patience is how many failures a group meets before it is split, or lets other groups go first.
	patience = 3
	// throttlesToStop is how many throttles in a row show that the table, and no single row, is at its limit.
	throttlesToStop = 64
)

// group is tasks that are tried in one transaction.
type group struct {
	tasks []Task
	// failures counts the transactions that these tasks have lost in a row.
	failures int
}

// Apply does the tasks, which must have different keys, and returns the first error.
// A row that is unreadable, fought over or throttled fails only the tasks that need it.
func (l *Ledger) Apply(ctx context.Context, tasks []Task) error {
	for waiting, throttles := pack(tasks), 0; len(waiting) > 0; {
		g, rest := waiting[0], waiting[1:]
		stored, err := l.commit(ctx, g.tasks)
		contention, contended := errors.AsType[*store.Contention](err)
		switch {
		case err == nil:
			waiting, throttles = slices.Concat(groupsOf(0, g.tasks[stored:]), rest), 0
		case errors.Is(err, store.ErrBadRow):
			waiting = slices.Concat(isolateBadRow(g, err), rest)
		case !contended, throttles == throttlesToStop, l.backOff(ctx, g, contention) != nil:
			// DynamoDB itself is failing, or time is up, so the rest would only wait in turn.
			waiting = fail(err, waiting...)
		case contention.Throttled:
			waiting, throttles = afterThrottle(g, rest, contention), throttles+1
		default:
			waiting = slices.Concat(afterConflict(g, err), rest)
		}
	}
	for _, task := range tasks {
		if task.Err() != nil {
			return task.Err()
		}
	}
	return nil
}

// State stores facts for a request. If a follower must not miss them, the request queues them too.
func (l *Ledger) State(ctx context.Context, facts []model.Fact) error {
	var tasks Tasks
	tasks.Add(model.Message{Facts: facts})
	// Each task holds its own error.
	_ = l.Apply(ctx, tasks.All)
	for _, task := range tasks.All {
		if err := task.Err(); err != nil && !errors.Is(err, ErrUnsettled) {
			return err
		}
	}
	return nil
}

// groupsOf makes a group of each part that has tasks.
func groupsOf(failures int, parts ...[]Task) (groups []group) {
	for _, tasks := range parts {
		if len(tasks) > 0 {
			groups = append(groups, group{tasks, failures})
		}
	}
	return groups
}

func (g group) halves(failures int) []group {
	return groupsOf(failures, g.tasks[:len(g.tasks)/2], g.tasks[len(g.tasks)/2:])
}

// fail gives up on groups, and returns none to try.
func fail(err error, groups ...group) []group {
	for _, g := range groups {
		for _, task := range g.tasks {
			task.fail(err)
		}
	}
	return nil
}

func (l *Ledger) backOff(ctx context.Context, g group, c *store.Contention) error {
	telemetry.Count(ctx, telemetry.Conflicts, 1)
	l.spread(ctx, g, c)
	return clock.Backoff(ctx, l.Clock, g.failures)
}

func isolateBadRow(g group, err error) []group {
	if len(g.tasks) == 1 {
		return fail(err, g)
	}
	return g.halves(g.failures)
}

// afterConflict splits a group that keeps losing, because halves meet fewer other writers.
func afterConflict(g group, err error) []group {
	switch g.failures++; {
	case g.failures >= patience && len(g.tasks) > 1:
		return g.halves(patience - 1)
	case g.failures >= maxAttempts:
		return fail(err, g)
	}
	return []group{g}
}

// afterThrottle lets the tasks that do not need the throttled row go first.
func afterThrottle(g group, rest []group, c *store.Contention) []group {
	if g.failures++; g.failures < patience {
		return slices.Concat([]group{g}, rest)
	}
	if first, later := separate(g.tasks, c); len(first) > 0 {
		return slices.Concat(groupsOf(patience-1, first), rest, groupsOf(g.failures, later))
	}
	// What is left is one item's tasks, or one user's. Other groups of just that row would meet the same throttle.
	var others, alike []group
	for _, other := range rest {
		if sharesRow(other.tasks, g.tasks[0]) {
			alike = append(alike, other)
		} else {
			others = append(others, other)
		}
	}
	if g.failures >= maxAttempts {
		fail(c, append(alike, g)...)
		return others
	}
	return slices.Concat(others, []group{g}, alike)
}

// sharesRow reports whether tasks are all about the item of another, or all about its user.
func sharesRow(tasks []Task, with Task) bool {
	user, _ := with.user()
	return !slices.ContainsFunc(tasks, func(t Task) bool { return t.Item() != with.Item() }) ||
		!slices.ContainsFunc(tasks, func(t Task) bool { return !writesUser(t, user) })
}

func writesUser(task Task, among ...model.UserKey) bool {
	user, writes := task.user()
	return writes && slices.Contains(among, user)
}

// separate puts last the tasks on the rows that DynamoDB blamed. If it blamed none, that is the second half of the items.
func separate(tasks []Task, c *store.Contention) (first, later []Task) {
	items := slices.Clone(c.Counters)
	for _, edge := range c.Edges {
		items = append(items, edge.Ref)
	}
	if len(items) == 0 && len(c.Users) == 0 {
		for _, task := range tasks {
			items = appendNew(items, task.Item())
		}
		items = items[len(items)/2:]
	}
	for _, task := range tasks {
		if slices.Contains(items, task.Item()) || writesUser(task, c.Users...) {
			later = append(later, task)
		} else {
			first = append(first, task)
		}
	}
	return first, later
}

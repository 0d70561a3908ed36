package jobs

import (
	"context"
	"strings"
	"time"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/core/ledger"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

// maxLag is how long a sweep waits for an index. After that the counter is what is wrong.
const maxLag = 5 * time.Minute

type outcome int

const (
	more outcome = iota
	lagging
	finished
)

// A stage adds one page of rows to those to visit, and says where the next begins, or "" after its last.
type stage func(ctx context.Context, cursor string, visit *ledger.Tasks) (next string, err error)

// plan is a job's sweep. A checkpoint names a stage by its index, so their order is a stored format.
type plan struct {
	stages []stage
	// indexed is the first stage that reads a global index, which may lag.
	indexed int
	// unswept says that rows which the fence counted have not been visited yet.
	unswept bool
	// search looks through a whole table for them, so it joins the stages for one round only.
	search stage
	// patience, if set, is how long to wait for the index where unswept rows may only seem so.
	patience time.Duration
}

// sweep hands one page of rows to the ledger. The ledger reads each again and obeys the
// marks as they stand, so sweeps may overlap, and a stale page cannot subtract twice.
func (j *Jobs) sweep(ctx context.Context, job model.Job, p *Progress) (outcome, error) {
	plan, err := j.planFor(ctx, job, p)
	if err != nil {
		return more, err
	}
	// The first round most often misses a row only because the index lags.
	if plan.unswept && plan.search != nil && p.LaggingSince > 0 && p.RoundBegan == p.LaggingSince {
		plan.stages = append(plan.stages, plan.search)
	}
	if p.Stage >= len(plan.stages) {
		return j.conclude(ctx, plan, p), nil
	}
	var tasks ledger.Tasks
	next, err := plan.stages[p.Stage](ctx, p.Cursor, &tasks)
	if err != nil {
		return more, err
	}
	if err := j.Ledger.Apply(ctx, tasks.All); err != nil {
		return more, err
	}
	for _, task := range tasks.All {
		if kind, offered := j.Ledger.Types[task.Item().Type]; kind.Private || !offered {
			p.Private++
		}
	}
	p.Swept += int64(len(tasks.All))
	if p.Cursor = next; next == "" {
		p.Stage++
	}
	return more, nil
}

func (j *Jobs) planFor(ctx context.Context, job model.Job, p *Progress) (plan, error) {
	switch job.Kind {
	case model.JobDelete:
		return j.planForDeletion(ctx, job)
	case model.JobRemove, model.JobRestore:
		return j.planForRemoval(ctx, job.Removal.ID, p)
	case model.JobLock, model.JobUnlock, model.JobAuthorBlock, model.JobAuthorUnblock:
		// A rule leaves stored likes alone.
		return plan{}, nil
	}
	return j.planForUser(ctx, job)
}

// planForUser visits a user's edges and, for an erasure, the items of each type that they wrote.
func (j *Jobs) planForUser(ctx context.Context, job model.Job) (plan, error) {
	user, err := j.Store.User(ctx, job.Owner)
	p := plan{stages: []stage{j.edgesOf(user)}, indexed: 1}
	if job.Kind == model.JobErase {
		for _, kind := range j.Types {
			p.stages = append(p.stages, j.itemsBy(model.ListKey{Owner: user.Key, Type: kind}))
		}
		p.unswept, p.search = user.Unswept > 0, j.retiredItemsBy(user.Key)
	}
	return p, err
}

// planForDeletion visits each shard's counted likes, and then its hidden ones.
func (j *Jobs) planForDeletion(ctx context.Context, job model.Job) (p plan, err error) {
	items, err := j.Store.Items(ctx, job.Ref)
	if err != nil {
		return p, err
	}
	for _, shard := range items[0] {
		p.stages = append(p.stages, j.likesIn(shard.ShardKey, false), j.likesIn(shard.ShardKey, true))
		p.unswept = p.unswept || shard.Unswept > 0
	}
	return p, nil
}

func (j *Jobs) edgesOf(user model.User) stage {
	return func(ctx context.Context, cursor string, visit *ledger.Tasks) (next string, err error) {
		edges, next, err := j.Store.Edges(ctx, user.Key, cursor, j.PageSize)
		for _, e := range edges {
			if !e.Past(user.ErasedAt).Equal(e) || e.Hidden != e.HiddenFor(user, j.Clock.Now().UnixMicro()) || len(user.Claims) > 0 {
				visit.Edge(e.Key())
			}
		}
		return next, err
	}
}

func (j *Jobs) itemsBy(author model.ListKey) stage {
	return func(ctx context.Context, cursor string, visit *ledger.Tasks) (next string, err error) {
		heads, err := j.Store.Authored(ctx, author, model.Position(cursor), j.PageSize)
		for _, head := range heads {
			visit.Item(head.Ref)
		}
		if len(heads) == j.PageSize {
			next = string(store.AuthoredPosition(heads[len(heads)-1]))
		}
		return next, err
	}
}

// retiredItemsBy scans, because nothing lists the types that a stack once had.
func (j *Jobs) retiredItemsBy(author model.UserKey) stage {
	return func(ctx context.Context, cursor string, visit *ledger.Tasks) (next string, err error) {
		// No key holds a line break. Another stage's cursor, left from before the types changed, starts the scan anew.
		var from store.Key
		if partition, sort, found := strings.Cut(cursor, "\n"); found {
			from = store.Key{Partition: partition, Sort: sort}
		}
		counters, last, err := j.Store.ScanCounters(ctx, from, j.PageSize)
		if err != nil && len(store.BadRows(err)) == 0 {
			return "", err
		}
		for _, c := range counters {
			if c.Shard != nil && c.Shard.Author != "" && model.KeyOf(c.Shard.Author) == author {
				visit.Item(c.Shard.Ref)
			}
		}
		if last != (store.Key{}) {
			next = last.Partition + "\n" + last.Sort
		}
		return next, nil
	}
}

func (j *Jobs) likesIn(shard model.ShardKey, hidden bool) stage {
	return func(ctx context.Context, cursor string, visit *ledger.Tasks) (next string, err error) {
		edges, err := j.Store.ShardLikes(ctx, shard, hidden, model.Position(cursor), j.PageSize)
		for _, e := range edges {
			visit.Edge(e.Key())
		}
		if len(edges) == j.PageSize {
			next = string(store.LikerPosition(edges[len(edges)-1]))
		}
		return next, err
	}
}

// conclude ends a sweep, or sends it round again for rows that a global index did not show yet.
func (j *Jobs) conclude(ctx context.Context, plan plan, p *Progress) outcome {
	now := j.Clock.Now().UnixMicro()
	switch {
	case !plan.unswept:
		return finished
	case p.LaggingSince == 0:
		p.LaggingSince = now
	case plan.patience > 0 && p.RoundBegan-p.LaggingSince > plan.patience.Microseconds():
		return finished
	case p.RoundBegan-p.LaggingSince > maxLag.Microseconds():
		telemetry.Log(ctx).Warn("a sweep found fewer rows than were counted; reconcile will mend the counter")
		return finished
	}
	p.Stage, p.RoundBegan, p.Missed = plan.indexed, now, false
	return lagging
}

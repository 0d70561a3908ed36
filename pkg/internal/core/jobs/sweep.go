package jobs

import (
	"context"
	"slices"
	"time"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/core/ledger"
	"github.com/likes/likes/pkg/internal/core/walk"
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

// A stage adds one page of rows to those to visit, and says where the next begins. That is the zero Key after its last.
type stage func(ctx context.Context, from store.Key, visit *ledger.Tasks) (next store.Key, err error)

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
// facts as they stand, so sweeps may overlap, and a stale page cannot subtract twice.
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
	next, err := plan.stages[p.Stage](ctx, p.place(), &tasks)
	if err != nil {
		return more, err
	}
	for _, task := range tasks.All {
		if edge, is := task.(*ledger.EdgeTask); is {
			edge.For = job.Fact.Field
		}
	}
	if err := j.Ledger.Apply(ctx, tasks.All); err != nil {
		return more, err
	}
	for _, task := range tasks.All {
		kind, offered := j.Ledger.Types[task.Item().Type]
		if _, isApart := task.(*ledger.ApartTask); !isApart {
			p.count(task, kind.Private || !offered)
		}
	}
	p.moveTo(next)
	return more, nil
}

func (j *Jobs) planFor(ctx context.Context, job model.Job, p *Progress) (plan, error) {
	if job.Kind() == model.KindUndo {
		return j.planForUndo(job, p), nil
	}
	switch job.Fact.Field.Traits().Sweep {
	case model.UsersLikes, model.UsersLikesAndItems:
		return j.planForUser(ctx, job.Fact)
	case model.AllOfAUser:
		return j.planForUserMerge(ctx, job)
	case model.ItemsLikes:
		return j.planForItem(ctx, job.Fact)
	case model.MatchedLikes:
		return j.planForRemoval(ctx, job.Fact, p)
	}
	return plan{}, nil
}

// planForUser visits those of a user's edges that their facts change and, if the field says so, the items of each type that they wrote and their personal facts.
func (j *Jobs) planForUser(ctx context.Context, f model.Fact) (plan, error) {
	user, err := j.Store.User(ctx, f.User)
	outOfLine := func(e model.Edge) bool { return e.OutOfLine(user, j.Clock.Now().UnixMicro()) }
	p := plan{stages: []stage{j.visiting(walk.EdgesOf(j.Store, f.User), outOfLine)}, indexed: 1}
	if f.Field.Traits().Sweep == model.UsersLikesAndItems {
		for _, kind := range j.Types {
			p.stages = append(p.stages, j.visiting(walk.ItemsBy(j.Store, model.ListKey{Owner: f.User, Type: kind}), everyEdge))
		}
		for _, field := range model.PersonalFields {
			p.stages = append(p.stages, j.visiting(walk.FactsOf(j.Store, field, f.User), everyEdge))
		}
		p.unswept = user.Unswept > 0
		p.search = pastBadRows(j.visiting(walk.AllItemsBy(j.Store, f.User), everyEdge))
	}
	return p, err
}

// planForItem visits each shard's counted likes, and then its uncounted ones.
func (j *Jobs) planForItem(ctx context.Context, f model.Fact) (p plan, err error) {
	items, err := j.Store.Items(ctx, f.Ref)
	if err != nil {
		return p, err
	}
	if f.Field == model.FieldItemMerge {
		if items[0][0].Merge().Text != f.Text {
			// The merge was refused.
			return p, nil
		}
		p.stages = []stage{j.visitingAuthorsLike(f.Into())}
		p.unswept = slices.ContainsFunc(items[0], func(shard model.Shard) bool { return shard.People()+shard.Uncounted > 0 })
	}
	for _, shard := range items[0] {
		for _, uncounted := range []bool{false, true} {
			p.stages = append(p.stages, j.visiting(walk.LikesIn(j.Store, shard.ShardKey, uncounted), everyEdge))
		}
		p.unswept = p.unswept || shard.Unswept > 0
	}
	return p, nil
}

// visiting is the stage that visits a walk's items and facts, and those of its edges that are wanted.
func (j *Jobs) visiting(rows walk.Walk, wanted func(model.Edge) bool) stage {
	return func(ctx context.Context, from store.Key, visit *ledger.Tasks) (store.Key, error) {
		page, err := rows(ctx, from, j.PageSize)
		for _, e := range page.Edges {
			if wanted(e) {
				visit.Edge(e.Key())
			}
		}
		for _, head := range page.Heads {
			visit.Item(head.Ref)
		}
		for _, f := range page.Facts {
			visit.Apart(f)
		}
		return page.Next, err
	}
}

func everyEdge(model.Edge) bool { return true }

// pastBadRows keeps another's unreadable row from stopping a scan.
func pastBadRows(scan stage) stage {
	return func(ctx context.Context, from store.Key, visit *ledger.Tasks) (store.Key, error) {
		next, err := scan(ctx, from, visit)
		return next, store.UnlessBadRows(err)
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

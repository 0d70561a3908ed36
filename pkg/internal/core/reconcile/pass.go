package reconcile

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/core/ranking"
	"github.com/likes/likes/pkg/internal/model"
)

const (
	scanPage  = 5000
	checkPage = 500
	// maxCandidates bounds the size of a checkpoint.
	maxCandidates = 100
	clockSkew     = 100 * time.Millisecond
)

// The phases of a pass, in order.
const (
	summingCounters = iota
	summingEdges
	checking
	seekingLostRows
	addingUpAuthors
	passDone
)

var phaseNames = [...]string{"summing counters", "summing likes", "checking", "seeking lost rows", "adding up authors", ""}

// Pass is the state of a full pass between runs.
type Pass struct {
	Began      int64     `json:"began"`
	ReportOnly bool      `json:"report_only,omitempty"`
	Phase      int       `json:"phase"`
	From       store.Key `json:"mark"`
	Sketch     sketch    `json:"sketch"`
	// Candidates are the counters to recount before the scan goes on. The first may be half done.
	Candidates []*candidate     `json:"suspects,omitempty"`
	Found      int64            `json:"found"`
	Repaired   int64            `json:"repaired"`
	Rankings   ranking.Progress `json:"rankings,omitzero"`
	// Census is nil on a pass that only verifies, or that an earlier release began.
	Census *census `json:"census,omitempty"`
}

// NewPass starts a pass.
func (r *Reconciler) NewPass() *Pass { return &Pass{Sketch: make(sketch, sketchBytes)} }

// Check refuses a pass that no release wrote.
func (p *Pass) Check() error {
	isCut := len(p.Sketch) != sketchBytes || p.Census != nil && len(p.Census.MayBePrivate) != censusBytes
	if isCut || p.Phase < 0 || p.Phase > passDone || slices.Contains(p.Candidates, nil) {
		return errors.New("the state of the check is damaged")
	}
	return nil
}

func (p *Pass) done() bool { return p.Phase == passDone && len(p.Candidates) == 0 }

func (p *Pass) moveTo(next store.Key) {
	if p.From = next; next == (store.Key{}) {
		p.Phase++
	}
}

// advance works until the pass is done, the budget is spent or ctx ends within margin.
// It takes the first step whatever is left of either, so that a pass always ends.
func (r *run) advance(ctx context.Context, p *Pass, margin time.Duration) (err error) {
	if p.Began == 0 {
		// Counters written just before would look as if they had changed during the pass, and each be recounted.
		err = r.Clock.Sleep(ctx, 2*clockSkew)
		p.Began = r.Clock.Now().UnixMicro()
		if r.keepsRankings {
			p.Census = newCensus(r.Ranker.Types, p.Began)
		}
	}
	if r.keepsRankings {
		r.survey = r.Ranker.Survey(p.Began, &p.Rankings)
	}
	for spent := false; err == nil && !p.done() && !spent; spent = r.rowsRead >= r.RowsPerRun || clock.Near(ctx, margin) {
		err = r.step(ctx, p)
	}
	p.Found, p.Repaired = p.Found+r.report.Found, p.Repaired+r.report.Repaired
	r.report.Done, r.report.Phase = p.done(), phaseNames[p.Phase]
	return err
}

// step reads one page of rows, and leaves the pass where a checkpoint can be saved.
func (r *run) step(ctx context.Context, p *Pass) error {
	switch {
	case len(p.Candidates) > 0:
		return r.judge(ctx, p)
	case p.Phase == summingCounters:
		return r.sumCounters(ctx, p)
	case p.Phase == summingEdges:
		return r.sumEdges(ctx, p)
	case p.Phase == checking:
		return r.check(ctx, p)
	case p.Phase == seekingLostRows:
		return r.seekLostRows(ctx, p)
	default:
		return r.addUpAuthors(ctx, p)
	}
}

func (r *run) scanCounters(ctx context.Context, p *Pass, most int) ([]store.Counter, store.Key, error) {
	counters, next, err := r.Store.ScanCounters(ctx, p.From, r.pageSize(most))
	r.rowsRead += len(counters) + len(store.BadRows(err))
	return counters, next, r.pastBadRows(ctx, err)
}

func (r *run) scanEdges(ctx context.Context, p *Pass) ([]model.Edge, store.Key, error) {
	edges, next, err := r.Store.ScanEdges(ctx, p.From, r.pageSize(scanPage))
	r.rowsRead += len(edges) + len(store.BadRows(err))
	return edges, next, r.pastBadRows(ctx, err)
}

func (r *run) sumCounters(ctx context.Context, p *Pass) error {
	counters, next, err := r.scanCounters(ctx, p, scanPage)
	if err == nil {
		err = r.findLargeParents(ctx, counters)
	}
	if err != nil {
		return err
	}
	p.Census.noteAudiences(store.Heads(counters))
	for _, c := range counters {
		if c.Shard != nil {
			p.Sketch.subtract(shardTerm(c.Shard.ShardKey, c.Shard.Tally))
		} else if c.User != nil {
			p.Sketch.subtract(userTerm(*c.User))
		}
	}
	p.moveTo(next)
	return nil
}

func (r *run) sumEdges(ctx context.Context, p *Pass) error {
	edges, next, err := r.scanEdges(ctx, p)
	if err == nil {
		err = r.addLikes(ctx, p.Census, edges)
	}
	if err != nil {
		return err
	}
	for _, e := range edges {
		if e.Liked() {
			shard, user := edgeTerms(e)
			p.Sketch.add(shard)
			p.Sketch.add(user)
		}
	}
	r.report.Checked.Edges += int64(len(edges))
	p.moveTo(next)
	return nil
}

// vouchesFor reports whether the sums show a counter to be right: its bucket is even, and it did not change between the two scans.
func (p *Pass) vouchesFor(t term, updatedAt int64) bool {
	return p.Sketch.at(t.bucket) == 0 && !p.changedSinceBegan(updatedAt)
}

func (p *Pass) changedSinceBegan(updatedAt int64) bool {
	return updatedAt >= p.Began-clockSkew.Microseconds()
}

// check makes candidates of the counters that the sums do not vouch for, and examines the rest.
func (r *run) check(ctx context.Context, p *Pass) error {
	counters, next, err := r.scanCounters(ctx, p, checkPage)
	if err != nil {
		return err
	}
	var sound []store.Counter
	var candidates []*candidate
	checked := r.report.Checked
	for _, c := range counters {
		switch {
		case c.Shard != nil && (!p.vouchesFor(shardTerm(c.Shard.ShardKey, c.Shard.Tally), c.Shard.UpdatedAt) || r.lacksTimeline(*c.Shard)):
			candidates = append(candidates, &candidate{Shard: &c.Shard.ShardKey, row: &c})
		case c.User != nil && !p.vouchesFor(userTerm(*c.User), c.User.UpdatedAt):
			candidates = append(candidates, &candidate{User: c.User.Key, row: &c})
		default:
			sound = append(sound, c)
		}
		if c.Shard != nil {
			checked.Shards++
		} else if c.User != nil {
			checked.Users++
		}
		if len(candidates) == maxCandidates {
			next = c.Key
			break
		}
	}
	r.report.Checked = checked
	if err := r.examine(ctx, p, sound); err != nil {
		return err
	}
	p.Candidates = append(p.Candidates, candidates...)
	p.moveTo(next)
	return nil
}

// seekLostRows looks for likes whose counter has no row, which no scan of the counters can meet. Any uneven bucket
// may hide one. That a counter in it changed meanwhile rules nothing out: on a busy site every bucket has such a counter.
func (r *run) seekLostRows(ctx context.Context, p *Pass) error {
	if p.Sketch.isZero() {
		p.moveTo(store.Key{})
		return nil
	}
	edges, next, err := r.scanEdges(ctx, p)
	if err != nil {
		return err
	}
	edges = slices.DeleteFunc(edges, func(e model.Edge) bool { return !e.Liked() })
	var keys store.Keys
	for _, e := range edges {
		shard, user := edgeTerms(e)
		if p.Sketch.at(shard.bucket) != 0 && !r.seen[e.Home()] {
			keys.Shards = append(keys.Shards, e.Home())
		}
		if p.Sketch.at(user.bucket) != 0 && !r.seen[e.Owner] {
			keys.Users = append(keys.Users, e.Owner)
		}
	}
	rows, err := r.Store.Read(ctx, keys)
	if err := r.pastBadRows(ctx, err); err != nil {
		return err
	}
	r.rowsRead += len(rows.Shards) + len(rows.Users)
	for _, e := range edges {
		if shard, read := rows.Shards[e.Home()]; read && r.firstSight(e.Home()) && shard.Rev == 0 {
			p.Candidates = append(p.Candidates, &candidate{Shard: &shard.ShardKey})
		}
		if user, read := rows.Users[e.Owner]; read && r.firstSight(e.Owner) && user.Rev == 0 {
			p.Candidates = append(p.Candidates, &candidate{User: user.Key})
		}
		if len(p.Candidates) >= maxCandidates {
			next = store.KeyOfEdge(e)
			break
		}
	}
	p.moveTo(next)
	return nil
}

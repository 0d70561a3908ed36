package reconcile

import (
	"context"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

const (
	recountPage = 5000
	judgeTries  = 3
)

// candidate is a shard, or else a user's row, that is to be recounted from its edges.
type candidate struct {
	Shard *model.ShardKey `json:"shard,omitempty"`
	User  model.UserKey   `json:"user,omitempty"`
	// Tries counts the recounts that came to nothing because the counter was changing.
	Tries        int           `json:"tries,omitempty"`
	ShardRecount *shardRecount `json:"shard_recount,omitempty"`
	UserRecount  *userRecount  `json:"user_recount,omitempty"`

	// row is the counter as last read. A checkpoint drops it.
	row *store.Counter
}

// verdict is what one step of a recount comes to.
type verdict int

const (
	unfinished verdict = iota
	right
	wrong
	changing
)

// judge takes one step in the recount of the first candidate, and examines it once there is a verdict.
func (r *run) judge(ctx context.Context, p *Pass) error {
	s, step := p.Candidates[0], r.judgeUser
	if s.Shard != nil {
		step = r.judgeShard
	}
	var v verdict
	err := r.readCandidate(ctx, s, false)
	if err == nil {
		v, err = step(ctx, p, s)
	}
	if v == changing {
		s.Tries, s.ShardRecount, s.UserRecount = s.Tries+1, nil, nil
	}
	switch {
	case len(store.BadRows(err)) > 0:
		p.Candidates = p.Candidates[1:]
		return r.pastBadRows(ctx, err)
	case err != nil, v == unfinished, v == changing && s.Tries < judgeTries:
		return err
	case v == changing:
		r.report.Deferred++
	}
	if p.Candidates = p.Candidates[1:]; v == wrong && r.report.ReportOnly {
		// The cache was right to differ from it.
		return r.checkHeads(ctx, p, []store.Counter{*s.row})
	}
	return r.examine(ctx, p, []store.Counter{*s.row})
}

// readCandidate sets s.row, if it is not set or again says so.
func (r *run) readCandidate(ctx context.Context, s *candidate, again bool) error {
	if s.row != nil && !again {
		return nil
	}
	r.rowsRead++
	if s.Shard != nil {
		shard, err := r.Store.Shard(ctx, *s.Shard)
		if err == nil {
			s.row = &store.Counter{Shard: &shard}
		}
		return err
	}
	user, err := r.Store.User(ctx, s.User)
	if err == nil {
		s.row = &store.Counter{User: &user}
	}
	return err
}

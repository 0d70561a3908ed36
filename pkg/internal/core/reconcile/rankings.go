package reconcile

import (
	"context"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// Rankings is what reconcile does for the rankings, beside its survey.
type Rankings interface {
	// Keep is called by every run.
	Keep(context.Context) error
	// Renew is called at the end of the pass that began at a time.
	Renew(ctx context.Context, began int64) error
}

func (r *run) findLargeParents(ctx context.Context, counters []store.Counter) error {
	if r.survey == nil {
		return nil
	}
	return r.survey.FindLargeParents(ctx, store.Heads(counters))
}

func (r *run) shortlist(ctx context.Context, counters []store.Counter) error {
	if r.survey == nil {
		return nil
	}
	return r.survey.Add(ctx, store.Heads(counters))
}

func (r *run) addUpAuthors(ctx context.Context, p *Pass) error {
	if r.survey == nil {
		p.Phase++
		return nil
	}
	limit := r.pageSize(scanPage)
	done, err := r.survey.AddUpAuthors(ctx, limit)
	if err == nil && done {
		p.Phase++
	} else {
		r.rowsRead += limit
	}
	return err
}

func (r *run) saveSurvey(ctx context.Context, p *Pass) error {
	if r.survey == nil {
		return nil
	}
	if err := r.survey.Save(ctx); err != nil || !p.done() {
		return err
	}
	if err := r.saveHistories(ctx, p.Census); err != nil {
		return err
	}
	return r.pastCache(r.Rankings.Renew(ctx, p.Began))
}

// lacksTimeline reports whether the run is to work out a shard's timeline: the shard is from before
// there were any, or has been repaired, or its type's weights have changed.
func (r *run) lacksTimeline(shard model.Shard) bool {
	kind, offered := r.Ranker.Types[shard.Type]
	return r.survey != nil && offered && (shard.People() > 0 || len(shard.Gains) > 0) && shard.Weights != kind.WeightsID()
}

// addToTimeline adds likes from the likers index. It reads the recent ones again, as the index cannot tell one that was imported without a time.
func (r *run) addToTimeline(ctx context.Context, timeline *model.Timeline, likes []model.Edge) error {
	now := r.Clock.Now().UnixMicro()
	var recent store.Keys
	for _, e := range likes {
		if e.LikedAt >= model.Windows[len(model.Windows)-1].Start(now) {
			recent.Edges = append(recent.Edges, e.Key())
		} else {
			timeline.FirstAt = model.Earliest(timeline.FirstAt, e.LikedAt)
		}
	}
	rows, err := r.Store.Read(ctx, recent)
	if err != nil {
		return err
	}
	r.rowsRead += len(rows.Edges)
	for _, e := range rows.Edges {
		timeline.CountIn(e, r.Ranker.Types[e.Type].ScoreOf(e.Counted()), 1, now)
	}
	return nil
}

package api

import (
	"net/http"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/core/jobs"
	"github.com/likes/likes/pkg/internal/core/reader"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
	"github.com/likes/likes/pkg/like"
)

// audit logs an admin's action, at a level that no log setting hides.
func (r *request) audit(action string, attrs ...any) {
	telemetry.Log(r.ctx).Warn("admin action", append([]any{"action", action, "by", r.caller.Name()}, attrs...)...)
}

func (a *API) block(r *request) (any, error)   { return a.startForUser(r, model.JobBlock) }
func (a *API) unblock(r *request) (any, error) { return a.startForUser(r, model.JobUnblock) }
func (a *API) erase(r *request) (any, error)   { return a.startForUser(r, model.JobErase) }

func (a *API) startForUser(r *request, kind model.JobKind) (any, error) {
	// The target is never the token's own user by default.
	user, err := r.id("user")
	if err != nil {
		return nil, err
	}
	reason := r.query.Get("reason")
	if err := model.CheckReason(reason); err != nil {
		return nil, badRequest("%s", err)
	}
	job := jobs.ForUser(a.Clock.NewID(), kind, user, reason, a.Clock.Now())
	if kind == model.JobErase {
		return a.start(r, job, "user_key", job.Owner)
	}
	return a.start(r, job, "user", user)
}

func (a *API) deleteItem(r *request) (any, error) {
	ref, err := r.ref()
	if err != nil {
		return nil, err
	}
	return a.start(r, jobs.ForItem(a.Clock.NewID(), ref, a.Clock.Now()), "type", ref.Type, "item", ref.Item)
}

func (a *API) start(r *request, job model.Job, target ...any) (any, error) {
	r.audit(string(job.Kind), append(target, "job", job.ID)...)
	return accepted{client.Started{Job: job.ID}}, a.Jobs.Start(r.ctx, job)
}

func (a *API) job(r *request) (any, error) {
	id := r.http.PathValue("id")
	missing := refuse(http.StatusNotFound, "there is no job %.64q; a job is kept for 30 days", id)
	if like.CheckID(id) != nil {
		return nil, missing
	}
	p, found, err := a.Jobs.Progress(r.ctx, id)
	if err == nil && !found {
		err = missing
	}
	return client.Job{
		ID: id, Kind: string(p.Kind), Done: p.FinishedAt > 0, Swept: p.Swept,
		StartedAt: model.Time(p.StartedAt), FinishedAt: model.Time(p.FinishedAt),
	}, err
}

func (a *API) blocks(r *request) (any, error) {
	l := list{"blocks"}
	before, limit, err := r.page(l)
	if err != nil {
		return nil, err
	}
	blocks, err := a.Store.Blocks(r.ctx, before, limit+1)
	page := reader.PageOf(0, blocks, limit, model.Block.Position)
	return client.BlocksPage{Next: l.cursor(page.Next), Users: convert(page.Entries, func(b model.Block) client.Block {
		return client.Block{User: b.User, Reason: b.Reason, BlockedAt: model.Time(b.At)}
	})}, err
}

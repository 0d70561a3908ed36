package api

import (
	"cmp"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/core/audit"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

// logAction logs what an admin or a moderator did, at a level that no log setting hides.
func (r *request) logAction(action string, err error, attrs ...any) {
	telemetry.Log(r.ctx).Warn("admin action", append([]any{"action", action, "by", r.caller.Name()}, append(attrs, "ok", err == nil)...)...)
}

// auditHourly is for what a migration does over and over. If the entry cannot be written, the next such request tries again.
func (a *API) auditHourly(r *request, kind string, err error) {
	if err != nil {
		return
	}
	if err := a.Audit.RecordHourly(r.ctx, r.caller.Name(), kind); err != nil {
		telemetry.Log(r.ctx).Warn("the audit trail lacks an entry", "action", kind, "error", err)
	}
}

// auditActing records a write that an admin made as another user. A log outlives an erasure, so it names the user by their key.
func (a *API) auditActing(r *request, action string, err error, attrs ...any) {
	if r.caller.Role == auth.Admin && r.user != r.caller.User {
		r.logAction(action, err, append([]any{"user_key", model.KeyOf(r.user)}, attrs...)...)
		a.auditHourly(r, "act", err)
	}
}

func (a *API) auditTrail(r *request) (any, error) {
	user, err := r.optionalID("user")
	item, itemErr := r.optionalID("item")
	by, byErr := r.optionalID("by")
	l := list{"audit", user, item, by}
	before, limit, pageErr := r.page(l)
	if err = cmp.Or(err, itemErr, byErr, pageErr); err != nil {
		return nil, err
	}
	filter := audit.Filter{User: user, Item: item, By: by, Shows: func(kind string) bool { return r.mayGovern(a.Types[kind]) == nil }}
	entries, next, err := a.Audit.Page(r.ctx, filter, before, limit)
	return client.AuditPage{Next: l.cursor(next), Entries: convert(entries, func(e audit.Entry) client.AuditEntry {
		return client.AuditEntry{
			At: model.Time(e.At), By: e.ByID, Action: e.Kind, Type: e.Type, Item: e.Item,
			User: e.UserID, Author: e.AuthorID, Reason: e.Reason, Job: e.Job, Outcome: e.Outcome,
			Likes: e.Likes, Until: model.Time(e.Until),
		}
	})}, err
}

package api

import (
	"cmp"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/api/access"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/inbox"
	"github.com/likes/likes/pkg/internal/model"
)

func (a *API) inbox(r *request) (any, error) {
	l := list{"inbox", r.user}
	before, limit, err := r.page(l)
	if err = cmp.Or(r.needsUser(), err); err != nil {
		return nil, err
	}
	author := model.KeyOf(r.user)
	page, err := a.Inbox.Page(r.ctx, author, before, limit, func(kind config.Type) bool {
		return a.may(r, access.SeeLikers, access.Subject{Type: kind, Owner: &author})
	})
	return client.InboxPage{Unseen: page.Unseen, Next: l.cursor(page.Next), Entries: convert(page.Entries, inboxEntry)}, err
}

func inboxEntry(e inbox.Entry) client.InboxEntry {
	return client.InboxEntry{
		Ref: client.Ref(e.Ref), Parent: e.Parent, At: model.Time(e.At), Seen: e.Seen, Count: e.Count, Users: append([]string{}, e.Users...),
	}
}

func (a *API) markSeen(r *request) (any, error) {
	until, err := r.time("until")
	if err = cmp.Or(r.needsUser(), err); err != nil {
		return nil, err
	}
	if model.Micros(until) <= 0 {
		return nil, badRequest("until is missing, or before 1970; give the at of the latest entry that was shown")
	}
	err = a.Writer.MarkSeen(r.ctx, r.user, until.UnixMicro())
	a.auditActing(r, "mark seen", err)
	return struct{}{}, err
}

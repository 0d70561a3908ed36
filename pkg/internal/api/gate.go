package api

import (
	"cmp"
	"errors"

	"github.com/likes/likes/pkg/internal/api/access"
	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/limits"
	"github.com/likes/likes/pkg/internal/core/reader"
	"github.com/likes/likes/pkg/internal/model"
)

// pass settles who is calling, for which type and as whom, and refuses a request that may not take its route's action.
func (a *API) pass(route Route, r *request) error {
	if err := a.authenticate(r); err != nil {
		return err
	}
	name := r.http.PathValue("type")
	r.kind = a.Types[name]
	r.shareable = r.http.Header["Authorization"] == nil && !r.kind.Private
	if route.Function == Query && r.caller.Role <= auth.User {
		r.ctx = limits.From(r.ctx, a.address(r.http))
	}
	if route.traits&static != 0 {
		return nil
	}
	if name != "" {
		if err := a.checkType(name); err != nil {
			return err
		}
	}
	// Someone who may not use the route learns nothing of how to.
	slip := r.readParameters(route)
	r.identify(route)
	if route.traits&acting != 0 && (r.query.Has("user") || route.Action == access.Like && r.query.Has("author")) {
		if err := a.allow(r, access.ActAs, access.Subject{}); err != nil {
			return err
		}
	}
	return cmp.Or(a.allowRoute(route, r, slip), slip)
}

func (r *request) readParameters(route Route) error {
	if err := r.parseQuery(route); err != nil {
		return err
	}
	if _, err := r.optionalID("user"); err != nil || route.traits&withBody != 0 {
		return err
	}
	return r.refuseBody()
}

// identify settles whom the request is made as.
func (r *request) identify(route Route) {
	r.who = access.Caller{Role: r.caller.Role, Moderates: r.caller.Moderates, Views: r.caller.Views, IsVisitor: r.visitor != ""}
	r.who.ActsAs = route.traits&acting != 0 && r.query.Has("user")
	switch {
	case r.who.ActsAs:
		r.user = r.query.Get("user")
	case r.who.IsVisitor && route.traits&visitors != 0 && r.kind.Visitors():
		r.user = r.visitor
	default:
		r.user = r.caller.User
	}
	if r.user != "" || r.caller.Role != auth.Anonymous {
		r.who.Key = model.KeyOf(cmp.Or(r.user, r.caller.Name()))
	}
}

// allowRoute looks up whose the route's subject is only if that decides, and if the request has no slip.
func (a *API) allowRoute(route Route, r *request, slip error) error {
	r.subject = access.Subject{Type: r.kind}
	if route.Action == access.SeeLikes || route.Action == access.SeeReceived {
		if r.query.Has("of") {
			r.subject.Owner = new(model.KeyOf(r.query.Get("of")))
		}
	}
	err := a.allow(r, route.Action, r.subject)
	if errors.Is(err, access.ErrWhose) {
		if slip != nil {
			return slip
		}
		var owner model.UserKey
		if owner, err = a.ownerOf(route.Action, r); err != nil {
			return err
		}
		r.subject.Owner = &owner
		err = a.allow(r, route.Action, r.subject)
	}
	switch {
	case r.caller.Role == auth.Admin:
		r.rank = model.RankAdmin
	case r.who.Moderates && r.needsGrant(route.Action, r.subject):
		r.rank = model.RankModerator
	}
	return err
}

func (a *API) ownerOf(action access.Action, r *request) (model.UserKey, error) {
	switch {
	case action == access.SeeJob:
		p, _, err := a.progress(r)
		return p.StartedBy, err
	case action == access.SeeHistory && !r.query.Has("item"):
		// A whole type's is that of the empty id, which nobody has.
		return model.KeyOf(r.query.Get("author")), nil
	}
	ref, err := r.ref()
	if err != nil {
		return "", err
	}
	return a.Reader.Author(r.ctx, a.viewer(r), ref)
}

// allow is access.Allow for a request. It reads whether a moderator or a viewer is blocked only once that matters, and then once.
func (a *API) allow(r *request, action access.Action, subject access.Subject) error {
	if err := access.Allow(r.who, action, subject); err != nil || !r.needsGrant(action, subject) {
		return err
	}
	if !r.blockIsRead {
		user, err := a.Store.User(r.ctx, model.KeyOf(r.caller.Name()))
		r.who.Blocked = user.Blocks(a.Clock.Now().UnixMicro())
		r.blockIsRead, r.blockErr = true, err
	}
	return cmp.Or(r.blockErr, access.Allow(r.who, action, subject))
}

// may is allow for a part of an answer, which is left out if it cannot be checked.
func (a *API) may(r *request, action access.Action, subject access.Subject) bool {
	return a.allow(r, action, subject) == nil
}

// viewer is whom the request reads as.
func (a *API) viewer(r *request) reader.Viewer {
	viewer := reader.Viewer{Key: model.KeyOf(cmp.Or(r.user, r.visitor))}
	if r.user != "" && !model.IsVisitor(r.user) {
		viewer.Member = viewer.Key
	}
	viewer.SeesAll = func() (bool, error) {
		err := a.allow(r, access.SeeEveryItem, access.Subject{})
		if _, denied := errors.AsType[access.Denial](err); denied {
			return false, nil
		}
		return err == nil, err
	}
	return viewer
}

func (r *request) needsGrant(action access.Action, subject access.Subject) bool {
	without := r.who
	without.Moderates = false
	return r.who.Views || r.who.Moderates && access.Allow(without, action, subject) != nil
}

// about is the subject of a type's name. One that the stack no longer has may have been private.
func (a *API) about(kind string) access.Subject {
	if t, offered := a.Types[kind]; offered || kind == "" {
		return access.Subject{Type: t}
	}
	return access.Subject{Type: config.Type{Name: kind, Private: true}}
}

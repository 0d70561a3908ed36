package api

import (
	"cmp"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/writer"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/like"
)

// maxTapAge is part of a tombstone's life: an older like could outlive the unlike that beats it.
const maxTapAge = 7 * 24 * time.Hour

func (a *API) like(r *request) (any, error) {
	reaction, err := r.reaction()
	author, authorErr := r.optionalID("author")
	if err = cmp.Or(err, authorErr); err != nil {
		return nil, err
	}
	write, give := writer.Request{Author: author}, model.Only
	if r.kind.Several {
		give = model.Adding
	}
	write.Holding = give(cmp.Or(reaction, r.kind.Reactions[0]), 0)
	if model.IsVisitor(r.user) {
		write.VisitorsPerAddress = r.kind.VisitorsPerAddress
	}
	return a.set(r, "like", write)
}

func (a *API) unlike(r *request) (any, error) {
	// Where a user holds one reaction, that one goes whatever the request names.
	if !r.kind.Several || !r.query.Has("reaction") {
		return a.set(r, "unlike", writer.Request{})
	}
	reaction, err := a.reactionToRemove(r)
	if err != nil {
		return nil, err
	}
	return a.set(r, "unlike", writer.Request{Change: model.Change{Holding: model.Removing(reaction, 0)}})
}

func (a *API) set(r *request, action string, write writer.Request) (_ any, err error) {
	if err := r.needsUser(); err != nil {
		return nil, err
	}
	if write.Ref, err = r.ref(); err != nil {
		return nil, err
	}
	tapped, err := a.tapTime(r)
	if err != nil {
		return nil, err
	}
	write.Change = write.At(tapped)
	write.User, write.Unlimited = r.user, r.caller.Role == auth.Admin
	if r.caller.Role <= auth.User {
		write.Address = a.address(r.http)
	}
	if write.Unlimited && r.user != r.caller.User {
		// A log outlives an erasure, so it names the user by their key.
		r.audit(action, "user_key", model.KeyOf(r.user), "type", write.Type, "item", write.Item)
	}
	result, err := a.Writer.Set(r.ctx, write)
	if err != nil {
		return nil, err
	}
	if !result.Known {
		result.Holding = result.Change.Holding
	}
	answer := client.Result{Item: write.Item, Liked: result.Holding.Liked(), Reaction: result.Holding.Newest(), Held: heldOf(r.kind, result.Holding)}
	if !result.Known {
		return accepted{answer}, nil
	}
	if answer.Changed = &result.Changed; r.seesCounts(r.kind) {
		answer.Count, answer.Score = &result.Count.People, new(r.kind.Score(result.Count.Reactions))
	}
	return answer, nil
}

func heldOf(kind config.Type, h like.Holding) client.Held {
	return client.HeldOf(kind.InOrder(h.Held())...)
}

func (a *API) tapTime(r *request) (int64, error) {
	at, err := r.time("at")
	switch now := a.Clock.Now(); {
	case err != nil || at.IsZero():
		return 0, err
	case at.Before(now.Add(-maxTapAge)):
		return 0, badRequest("at is more than 7 days old; older likes go through POST /v1/import")
	case at.After(now.Add(model.MaxAhead)):
		return 0, badRequest("at is more than %s ahead of the server's clock", model.MaxAhead)
	}
	return at.UnixMicro(), nil
}

func (a *API) describeItem(r *request) (any, error) {
	ref, err := r.ref()
	author, authorErr := r.optionalID("author")
	parent, parentErr := r.optionalID("parent")
	created, createdErr := r.time("created")
	if err = cmp.Or(err, authorErr, parentErr, createdErr); err != nil {
		return nil, err
	}
	description := writer.Description{Author: author, Parent: parent}
	if r.query.Has("created") {
		if err := model.CheckTime("created", created, a.Clock.Now()); err != nil {
			return nil, badRequest("%s", err)
		}
		description.Created = created.UnixMicro()
	}
	return client.Authorship{Item: ref.Item, Author: author, Parent: parent, Created: model.Time(description.Created)}, a.Writer.Describe(r.ctx, ref, description)
}

func (a *API) claim(r *request) (any, error) {
	var body client.Claim
	if err := cmp.Or(r.needsUser(), r.body(maxBodyBytes, &body)); err != nil {
		return nil, err
	}
	visitor, err := visitorOf(body.Visitor)
	if err != nil {
		return nil, badRequest("%s", err)
	}
	admin := r.caller.Role == auth.Admin
	if admin && r.user != r.caller.User {
		r.audit("claim", "user_key", model.KeyOf(r.user))
	}
	job, err := a.Writer.Claim(r.ctx, visitor, r.user, admin)
	return accepted{client.Started{Job: job}}, err
}

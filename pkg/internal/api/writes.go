package api

import (
	"cmp"
	"maps"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/api/access"
	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/writer"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/like"
)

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
	write.TypeRules = r.kind.TypeRules
	if r.kind.Networks && r.caller.Role <= auth.User {
		write.From = a.network(r.http)
	}
	if model.IsVisitor(r.user) {
		write.VisitorsPerAddress = r.kind.VisitorsPerAddress
	}
	return a.set(r, "like", write)
}

func (a *API) unlike(r *request) (any, error) {
	if !r.query.Has("reaction") {
		return a.set(r, "unlike", writer.Request{})
	}
	reaction, err := a.reactionToRemove(r)
	if err != nil {
		return nil, err
	}
	// Where a user holds one reaction, that one goes. The button names the one that it shows, which may be out of date.
	if !r.kind.Several {
		return a.set(r, "unlike", writer.Request{})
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
	write.Change, write.Room = write.At(tapped), r.kind.Room()
	write.User, write.Unlimited = r.user, r.caller.Role == auth.Admin
	if r.caller.Role <= auth.User {
		write.Address = a.address(r.http)
	}
	result, err := a.Writer.Set(r.ctx, write)
	a.auditActing(r, action, err, "type", write.Type, "item", write.Item)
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
	answer.Changed = &result.Changed
	if a.may(r, access.SeeCounts, r.subject) {
		answer.Count, answer.Score = &result.Count.People, new(r.kind.Score(result.Count.Reactions))
		// An item with no likes has an empty object, where a nil map would be left out.
		answer.Reactions = map[string]int64{}
		maps.Copy(answer.Reactions, result.Count.Reactions)
	}
	return answer, nil
}

// heldOf never returns nil, which would be JSON's null.
func heldOf(kind config.Type, h like.Holding) []string {
	return kind.InOrder(append([]string{}, h.Held()...))
}

func (a *API) tapTime(r *request) (int64, error) {
	at, err := r.time("at")
	switch now := a.Clock.Now(); {
	case err != nil || at.IsZero():
		return 0, err
	case at.Before(now.Add(-model.MaxTapAge)):
		return 0, badRequest("at is more than 7 days old; older likes go through POST /v1/import")
	case at.After(now.Add(model.MaxAhead)):
		return 0, badRequest("at is more than %s ahead of the server's clock", model.MaxAhead)
	}
	return at.UnixMicro(), nil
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
	job, err := a.Writer.Claim(r.ctx, visitor, r.user, r.caller.Role == auth.Admin)
	a.auditActing(r, "claim", err)
	return accepted{client.Started{Job: job}}, err
}

// Package access says who may see and do what. It reads nothing: its caller brings all that it goes by.
package access

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/model"
)

// Action is something that a request does or learns. Each route names one, and some parts of an answer need another.
type Action string

// The actions.
const (
	Open     Action = "use what is open to all"
	Like     Action = "like"
	Claim    Action = "claim"
	UseInbox Action = "use an inbox"
	// ActAs is to name a user, or a like's author, in the request.
	ActAs Action = "act as another"

	SeeCounts    Action = "see counts"
	SeeRankings  Action = "see rankings"
	SeeAuthors   Action = "see the ranking of authors"
	SeeHistory   Action = "see history"
	SeeBudget    Action = "see the budget"
	SeeLikers    Action = "see an item's likers"
	SeeLikes     Action = "see a user's likes"
	SeeUncounted Action = "see a user's likes that do not count"
	SeeReceived  Action = "see what an author has received"
	SeeJob       Action = "see a job"
	// SeeEveryItem is to see hidden items, and those in circles, as if they were public.
	SeeEveryItem Action = "see every item"

	Govern Action = "look up, lock or hide an item"
	// Manage is what only the site's backend knows how to do, such as to set an item's author.
	Manage     Action = "manage items, circles and authors' blocks"
	Moderate   Action = "moderate"
	Administer Action = "administer"
)

// Caller is who asks.
type Caller struct {
	Role      auth.Role
	Moderates bool
	// Views limits the caller to a viewer's figures.
	Views bool
	// Blocked takes away the grant of a moderator or a viewer, and nothing else.
	Blocked   bool
	IsVisitor bool
	// Key is that of whom the request is made as. ActsAs says that the request named them, and is held to what they may see.
	Key    model.UserKey
	ActsAs bool
}

// Subject is what an action is about. The zero Subject is nothing in particular.
type Subject struct {
	Type config.Type
	// Owner is whose it is: a list's user, an item's author or a job's starter. It is nil if that is not known, and for the caller's own list.
	Owner *model.UserKey
}

// Denial is a refusal, in words for the caller.
type Denial struct {
	Reason string
	// Anonymous says that a token might help.
	Anonymous bool
}

func (d Denial) Error() string { return d.Reason }

// ErrWhose says that the answer depends on the subject's Owner.
var ErrWhose = errors.New("it depends on whose it is")

func deny(format string, args ...any) error { return Denial{Reason: fmt.Sprintf(format, args...)} }

// Allow returns nil if the caller may take the action, and otherwise a Denial or ErrWhose.
func Allow(c Caller, action Action, s Subject) error {
	if c.Views {
		return c.allowViewer(action, s)
	}
	err := c.allowWithoutGrant(action, s)
	switch {
	case err == nil || !c.Moderates || !c.grantCovers(action):
		return err
	case c.Blocked && errors.Is(err, ErrWhose):
		return err
	case c.Blocked:
		return deny("this user is blocked, and so is no moderator")
	case s.Type.Private && action == SeeJob:
		return err
	case s.Type.Private:
		return deny("the type %s is private, so a moderator may not do this", s.Type.Name)
	}
	return nil
}

func (c Caller) allowViewer(action Action, s Subject) error {
	switch {
	case c.Blocked:
		return deny("this user is blocked, and so is no viewer")
	case !slices.Contains([]Action{Open, SeeCounts, SeeRankings, SeeHistory, SeeBudget}, action):
		return deny("a token with the scope %s reads only counts, rankings, history and the budget", auth.ScopeView)
	case s.Type.Private:
		return deny("the type %s is private: only a backend may read this", s.Type.Name)
	}
	return nil
}

func (c Caller) grantCovers(action Action) bool {
	switch action {
	case SeeRankings, SeeAuthors, SeeHistory, SeeLikers, SeeLikes, SeeUncounted, SeeReceived, SeeEveryItem:
		return !c.ActsAs
	}
	return action == Govern || action == Moderate || action == SeeJob
}

func (c Caller) allowWithoutGrant(action Action, s Subject) error {
	switch action {
	case Open:
		return nil
	case Like:
		return c.needsLiker(s.Type)
	case Claim, UseInbox:
		return c.needs(auth.User)
	case ActAs:
		if c.Role == auth.User {
			return deny("user= and author= need the scope %s", auth.ScopeAct)
		}
		return c.needs(auth.Backend)
	case Govern, Manage:
		return c.needs(auth.Backend)
	case Moderate, SeeJob:
		return c.needsModerator(action, s)
	case Administer, SeeBudget:
		return c.needs(auth.Admin)
	}
	return c.allowToSee(action, s)
}

func (c Caller) allowToSee(action Action, s Subject) error {
	switch isOwn := s.Owner == nil || c.owns(s); action {
	case SeeCounts:
		return c.among(config.Anyone, "", s)
	case SeeRankings, SeeAuthors:
		return c.among(s.Type.Top, "top", s)
	case SeeHistory:
		return c.among(config.Author, "", s)
	case SeeLikers:
		return c.among(s.Type.Likers, "likers", s)
	case SeeLikes:
		if s.Owner == nil || isOwn && !s.Type.Private {
			return c.needsLiker(s.Type)
		}
		return c.among(s.Type.Lists, "lists", s)
	case SeeReceived:
		if isOwn {
			return c.among(config.Users, "", s)
		}
		return cmp.Or(c.among(config.Users, "", s), c.among(config.Self, "", s))
	case SeeEveryItem:
		return c.among(config.Backend, "", s)
	case SeeUncounted:
		if isOwn {
			return nil
		}
	}
	return deny("the caller may not %s", action)
}

func (c Caller) owns(s Subject) bool { return s.Owner != nil && c.Key != "" && *s.Owner == c.Key }

// among refuses a caller who is not in the audience that a type has for something about other people. A refusal names the setting, if one says so.
func (c Caller) among(audience, setting string, s Subject) error {
	err := c.inAudience(audience, s)
	if denial, is := errors.AsType[Denial](err); is && setting != "" && !s.Type.Private {
		denial.Reason += fmt.Sprintf(" (the type %s has %s: %s in likes.yaml, or by default)", s.Type.Name, setting, audience)
		return denial
	}
	return err
}

func (c Caller) inAudience(audience string, s Subject) error {
	switch name := s.Type.Name; {
	case c.Role >= auth.Backend && !c.ActsAs:
		return nil
	case s.Type.Private:
		return deny("the type %s is private: only a backend may read this", name)
	case audience == config.Anyone:
		return nil
	case audience == config.Backend:
		return cmp.Or(c.needs(auth.Backend), deny("only a backend may read this, and with user= it sees what that user may"))
	case audience == config.Nobody, audience == config.Self:
		return deny("only a backend may read this")
	case audience == config.Users || c.Role == auth.Anonymous:
		return c.needs(auth.User)
	case s.Owner == nil:
		return ErrWhose
	case !c.owns(s):
		return deny("only the author may read this")
	}
	return nil
}

func (c Caller) needsLiker(kind config.Type) error {
	if c.IsVisitor && kind.Visitors() {
		return nil
	}
	return c.needs(auth.User)
}

// needsModerator names a moderator's scope first, so that nobody is made an admin only to moderate.
func (c Caller) needsModerator(action Action, s Subject) error {
	switch {
	case c.Role == auth.Anonymous || c.Role == auth.Admin:
		return c.needs(auth.Admin)
	case action == SeeJob && s.Owner == nil:
		return ErrWhose
	case action == SeeJob && c.owns(s):
		return nil
	}
	return deny("this request needs the scope %s or %s", auth.ScopeModerate, auth.ScopeAdmin)
}

func (c Caller) needs(role auth.Role) error {
	switch {
	case c.Role >= role:
		return nil
	case c.Role == auth.Anonymous:
		return Denial{Reason: "this request needs a bearer token", Anonymous: true}
	case role == auth.Admin:
		return deny("this request needs the scope %s", auth.ScopeAdmin)
	}
	return deny("this request needs the scope %s", auth.ScopeAct)
}

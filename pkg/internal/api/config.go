package api

import (
	"errors"
	"slices"
	"strings"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/api/access"
	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/config"
)

// config also tells a caller who may use the console what they are there, and where the site's pages are.
func (a *API) config(r *request) (any, error) {
	answer := ConfigOf(a.Config)
	_, isNoModerator := errors.AsType[access.Denial](a.allow(r, access.Moderate, r.subject))
	switch {
	case r.caller.Role == auth.Admin:
		answer.Grant = config.GrantAdmin
	case !isNoModerator:
		answer.Grant = config.GrantModerate
	case r.caller.Views:
		answer.Grant = config.GrantView
	default:
		return answer, nil
	}
	isWildcard := func(origin string) bool { return strings.Contains(origin, "*") }
	answer.Origins = slices.DeleteFunc(slices.Clone(a.Config.CORSOrigins), isWildcard)
	return answer, nil
}

// ConfigOf is what a client needs to know of a stack's settings.
func ConfigOf(c config.Config) client.Config {
	answer := client.Config{Types: c.Types, Reactions: c.ByType()[c.Types[0]].Reactions, ByType: map[string]client.TypeConfig{}}
	for name, t := range c.ByType() {
		answer.ByType[name] = client.TypeConfig{
			Reactions: t.Reactions, Weights: t.Weights, Any: t.AnyEmoji, Custom: t.Custom, Several: t.Several, Private: t.Private, Visitors: t.Visitors(),
			Likers: t.Likers, Top: t.Top, Lists: t.Lists, Sorts: t.Sorts, NoSelf: t.NoSelf, KnownOnly: t.KnownOnly, Networks: t.Networks, Inbox: t.Inbox,
		}
	}
	return answer
}

package e2e

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/api"
	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The callers, by one letter each. A table lists those whom a request lets in.
//
//	n nobody   v a visitor   u a user   w the user who is the item's author, the list's owner and the job's starter
//	m a moderator   x a moderator who is blocked   b a backend   s a backend acting as u   a an admin, who is blocked too
//	r a viewer, under the author's id   q a viewer who is blocked
const (
	everyone   = "nvuwmxbsa"
	orViewer   = everyone + "r"
	allCallers = orViewer + "q"
	signedIn   = "uwmxbsa"
	backends   = "bsa"
	moderators = "ma"
	admins     = "a"
)

// Each type has one setting apart from the defaults.
const everySetting = `types:
  post: {}
  visited: {visitors: true}
  saved: {private: true}
  likers-anyone: {likers: anyone}
  likers-users: {likers: users}
  likers-nobody: {likers: nobody}
  top-anyone: {top: anyone}
  top-users: {top: users}
  lists-users: {lists: users}
  lists-anyone: {lists: anyone}`

// asked is a request, and who may make it: on most types, and on those whose setting says otherwise.
type asked struct {
	query, body string
	usually     string
	byType      map[string]string
}

func onlyOnSaved(callers string) map[string]string { return map[string]string{"saved": callers} }

func ofRankings(viewers string) asked {
	return asked{"", "", "mba" + viewers, map[string]string{"saved": "ba", "top-anyone": everyone + viewers, "top-users": signedIn + viewers}}
}

const removalBody = `{"type":"{type}","item":"X","users":["B"],"reason":"r"}`

// whoMay is written from docs/openapi.yaml and docs/types.md. A new route fails the test until it is here.
var whoMay = map[string][]asked{
	"PUT /v1/likes/{type}": {
		// x and a are refused by their block, which is a rule and no matter of access.
		{"item=Z", "", signedIn, map[string]string{"visited": "v" + signedIn}},
		{"item=Z&author=W", "", backends, nil},
	},
	"DELETE /v1/likes/{type}": {{"item=Z", "", signedIn, map[string]string{"visited": "v" + signedIn}}},
	"POST /v1/claims":         {{"", `{"visitor":"` + otherSecret + `"}`, signedIn, nil}},
	"PUT /v1/items/{type}": {
		{"item=Y&locked=false", "", "m" + backends, onlyOnSaved(backends)},
		{"item=Y&hidden=false", "", "m" + backends, onlyOnSaved(backends)},
		{"item=Y", "", backends, nil},
		{"item=Y&hidden=false&circle=", "", backends, nil},
		{"item=Y&locked=false&parent=P", "", backends, nil},
	},
	"GET /v1/items/{type}":  {{"item=X", "", "m" + backends, onlyOnSaved(backends)}},
	"PUT /v1/circles":       {{"circle=c&user=C", "", backends, nil}},
	"DELETE /v1/circles":    {{"circle=c&user=C", "", backends, nil}},
	"GET /v1/circles":       {{"user=U", "", backends, nil}},
	"GET /v1/counts/{type}": {{"item=X", "", orViewer, onlyOnSaved(everyone)}},
	"POST /v1/counts":       {{"", `{"items":[]}`, orViewer, nil}},
	"GET /v1/likes/{type}": {
		{"", "", signedIn, map[string]string{"visited": "v" + signedIn}},
		{"of=W", "", "wmba", map[string]string{"saved": "ba", "lists-users": signedIn, "lists-anyone": everyone}},
	},
	"GET /v1/likers/{type}": {
		{"item=X", "", "wmba", map[string]string{"saved": "ba", "likers-anyone": everyone, "likers-users": signedIn, "likers-nobody": "mba"}},
	},
	"GET /v1/received/{type}": {{"", "", signedIn, onlyOnSaved("ba")}, {"of=W", "", "wmba", onlyOnSaved("ba")}},
	"GET /v1/top/{type}":      {ofRankings("r")},
	"GET /v1/authors/{type}":  {ofRankings("")},
	"GET /v1/history/{type}": {
		{"", "", "mbar", onlyOnSaved("ba")},
		{"item=X", "", "wmbar", onlyOnSaved("ba")},
		{"author=W", "", "wmbar", onlyOnSaved("ba")},
	},
	"GET /v1/inbox":      {{"", "", signedIn, nil}},
	"PUT /v1/inbox/seen": {{"until=2026-01-01T00:00:00Z", "", signedIn, nil}},
	"GET /v1/config":     {{"", "", orViewer, nil}},

	"PUT /v1/blocks":             {{"user=C", "", moderators, nil}},
	"DELETE /v1/blocks":          {{"user=D", "", moderators, nil}},
	"GET /v1/blocks":             {{"", "", moderators, nil}},
	"GET /v1/jobs/{id}":          {{"", "", "w" + moderators, nil}},
	"PUT /v1/author-blocks":      {{"author=V&user=C", "", backends, nil}},
	"DELETE /v1/author-blocks":   {{"author=V&user=C", "", backends, nil}},
	"GET /v1/author-blocks":      {{"author=V", "", backends, nil}},
	"POST /v1/removals":          {{"", removalBody, moderators, onlyOnSaved(admins)}},
	"DELETE /v1/removals":        {{"job=none", "", moderators, nil}},
	"GET /v1/removals":           {{"job=none", "", moderators, nil}},
	"GET /v1/audit":              {{"", "", moderators, nil}},
	"POST /v1/undo":              {{"act=none", "", moderators, nil}},
	"GET /v1/investigate/{type}": {{"item=X", "", moderators, onlyOnSaved(admins)}},
	"GET /v1/suspects":           {{"", "", moderators, nil}},

	"DELETE /v1/items/{type}": {{"item=Y", "", admins, nil}},
	"DELETE /v1/users":        {{"user=C", "", admins, nil}},
	"POST /v1/merges":         {{"", `{"from":"F","into":"G"}`, admins, nil}},
	"POST /v1/import":         {{"", `{"likes":[]}`, admins, nil}},
	"GET /v1/export":          {{"user=C", "", admins, nil}},
	"GET /v1/status":          {{"", "", admins + "r", nil}},
	"GET /v1/checks":          {{"", "", admins, nil}},
	"GET /v1/inspect/{type}":  {{"item=X", "", admins, nil}},
	"POST /v1/verify":         {{"", `{"state":"none"}`, admins, nil}},
	"GET /v1/dead-letters":    {{"limit=none", "", admins, nil}},
	"POST /v1/redrive":        {{"limit=none", "", admins, nil}},
}

func TestEveryCallerOnEveryRouteAndSetting(t *testing.T) {
	t.Parallel()
	s := startAsWritten(t, withFile(everySetting))
	for _, kind := range s.Config.Types {
		must(s.Admin.Describe(ctx, client.Ref{Type: kind, Item: "X"}, client.ItemOpts{Author: "W"}))
	}
	job := must(s.User("W").Claim(ctx, secret))
	must(s.Admin.Block(ctx, "X", client.BlockOpts{}))
	must(s.Admin.Block(ctx, "root", client.BlockOpts{}))
	s.Drain()
	backend := "Bearer " + s.Token("B", auth.Backend)
	headers := map[rune]string{
		'v': "Visitor " + secret, 'u': "Bearer " + s.User("U").Token, 'w': "Bearer " + s.User("W").Token, 'b': backend, 's': backend,
		'm': "Bearer " + s.moderator("M").Token, 'x': "Bearer " + s.moderator("X").Token, 'a': "Bearer " + s.Admin.Token,
		'r': "Bearer " + s.viewer("W").Token, 'q': "Bearer " + s.viewer("X").Token,
	}
	// letIn lists the callers whom a request does not deny. With asAnother they all name the user U.
	letIn := func(route api.Route, line, body string, asAnother bool) (callers string) {
		for _, caller := range allCallers {
			target := line
			if asAnother || caller == 's' && actsAs(route) {
				target += "&user=U"
			}
			got := s.send("", target, body, func(r *http.Request) {
				if caller != 'n' {
					r.Header.Set("Authorization", headers[caller])
				}
			})
			assert.Less(t, got.Code, 500, "%c: %s", caller, target)
			if denied := got.Code == 401 || got.Code == 403 && got.Problem.Code == ""; denied {
				assert.True(t, got.Code == 403 || caller == 'n' || caller == 'v', "a good token got 401: %s", target)
			} else {
				callers += string(caller)
			}
		}
		return callers
	}
	for _, route := range api.Routes {
		name := route.Method + " " + route.Path
		requests := whoMay[name]
		if _, isFile := servedFiles[route.Path]; isFile {
			requests = []asked{{"", "", allCallers, nil}}
		}
		require.NotEmpty(t, requests, name)
		for _, request := range requests {
			kinds := s.Config.Types
			if !strings.Contains(name+request.body, "{type}") {
				kinds = kinds[:1]
			}
			for _, kind := range kinds {
				fill := strings.NewReplacer("{type}", kind, "{id}", job).Replace
				line, body := fill(name+"?"+request.query), fill(request.body)
				assert.Equal(t, cmp.Or(request.byType[kind], request.usually), letIn(route, line, body, false), line)
				if actsAs(route) {
					assert.Empty(t, strings.Trim(letIn(route, line, body, true), backends), "only a backend may act as another: %s", line)
				}
			}
		}
	}
}

// actsAs reports whether the manual gives a route's user= as whom the request is made as.
func actsAs(route api.Route) bool {
	doc, _ := spec()
	parameters := doc.Paths.Find(route.Path).GetOperation(route.Method).Parameters
	return slices.ContainsFunc(parameters, func(p *openapi3.ParameterRef) bool { return p.Ref == "#/components/parameters/user" })
}

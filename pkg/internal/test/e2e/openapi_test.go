package e2e

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/api"
	"github.com/likes/likes/pkg/internal/backend/queue"
)

// The document leaves room for new fields, but an answer of today must have none that it lacks.
var spec = sync.OnceValues(func() (*openapi3.T, routers.Router) {
	doc := must(openapi3.NewLoader().LoadFromFile("../../../../docs/openapi.yaml"))
	for _, schema := range doc.Components.Schemas {
		if len(schema.Value.Properties) > 0 {
			schema.Value.AdditionalProperties.Has = new(false)
		}
	}
	doc.Servers = nil
	for _, text := range []string{"text/javascript", "text/html", "text/css"} {
		openapi3filter.RegisterBodyDecoder(text, openapi3filter.PlainBodyDecoder)
	}
	return doc, must(legacy.NewRouter(doc))
})

var servedFiles = map[string]string{
	"/v1/like-button.js": "text/javascript", "/v1/like-picker.js": "text/javascript", "/v1/like-emoji.json": "application/json",
	"/console": "text/html", "/console.js": "text/javascript", "/console.css": "text/css",
}

func (s *stack) heldToSpec(next http.Handler) http.Handler {
	_, router := spec()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		got := httptest.NewRecorder()
		next.ServeHTTP(got, r)
		if route, params, err := router.FindRoute(r); err == nil {
			assert.NoError(s.t, openapi3filter.ValidateResponse(ctx, &openapi3filter.ResponseValidationInput{
				RequestValidationInput: &openapi3filter.RequestValidationInput{Request: r, PathParams: params, Route: route},
				Status:                 got.Code, Header: got.Header(), Body: io.NopCloser(bytes.NewReader(got.Body.Bytes())),
				Options: &openapi3filter.Options{IncludeResponseStatus: true, ExcludeResponseBody: got.Header().Get("Content-Encoding") != ""},
			}), "%s %s", r.Method, route.Path)
			if got.Code < 300 {
				s.answered.Store(r.Method+" "+route.Path, true)
			}
		}
		maps.Copy(w.Header(), got.Header())
		w.WriteHeader(got.Code)
		_, _ = w.Write(got.Body.Bytes())
	})
}

func TestOpenAPIListsExactlyTheRoutes(t *testing.T) {
	doc, _ := spec()
	var documented, served []string
	for path, item := range doc.Paths.Map() {
		for method := range item.Operations() {
			documented = append(documented, method+" "+path)
		}
	}
	for _, route := range api.Routes {
		served = append(served, route.Method+" "+route.Path)
	}
	assert.ElementsMatch(t, served, documented)
}

func TestEveryRouteAnswersAsDocumented(t *testing.T) {
	t.Parallel()
	s := start(t)
	must(s.Admin.Describe(ctx, x, client.ItemOpts{Author: "author"}))
	s.like("A", x)
	s.unlike("A", y)
	s.load(client.Row{Type: "post", Item: "X", User: "B"})
	must(s.Admin.Block(ctx, "C", client.BlockOpts{Reason: "spam"}))
	must(s.Admin.Unblock(ctx, "D"))
	must(s.Admin.Erase(ctx, "E"))
	must(s.User("A").Claim(ctx, secret))
	job := must(s.Admin.DeleteItem(ctx, z))
	s.RequireExact()
	require.NoError(t, s.Service.Lanes[0].Bury(ctx, queue.Delivery{Body: "?"}, errDown))

	assert.True(t, must(s.Admin.Job(ctx, job)).Done)
	assert.Len(t, must(s.Admin.As("A").Feed(ctx, client.Feed{Items: []client.Ref{x}, Likers: 1}))[0].Likers, 1)
	assert.Len(t, s.likes("A"), 1)
	assert.Len(t, s.likers(x), 2)
	assert.Len(t, s.received("author").Items, 1)
	assert.Len(t, must(s.Admin.Ranks(ctx, "post", client.Order{Window: client.Hour}, client.Page{Limit: 5})).Items, 1)
	assert.Len(t, must(s.Admin.Ranks(ctx, "post", client.Order{}, client.Page{})).Items, 1)
	s.pass()
	assert.Len(t, s.authors(), 1)
	assert.Len(t, must(s.Admin.Blocks(ctx, client.Page{})).Users, 1)
	assert.Len(t, collect(s.Admin.Export(ctx, client.ExportOpts{}), func(r client.Row) string { return r.Kind }), 8)
	must(s.Admin.BlockForAuthor(ctx, "author", "A"))
	assert.Len(t, must(s.Admin.AuthorBlocks(ctx, client.AuthorBlocksOpts{User: "A"})).Blocks, 1)
	must(s.Admin.Undo(ctx, must(s.Admin.UnblockForAuthor(ctx, "author", "A")), client.UndoOpts{}))
	removal := must(s.Admin.Remove(ctx, client.Removal{Ref: x, Visitors: true, Reason: "r"})).Job
	assert.True(t, must(s.Admin.Removal(ctx, removal)).Visitors)
	must(s.Admin.Restore(ctx, removal, ""))
	assert.NotEmpty(t, s.audit(client.AuditFilter{}))
	assert.EqualValues(t, 1, must(s.Admin.Status(ctx)).DeadLetters)
	assert.Equal(t, []string{"*"}, must(s.Admin.Checks(ctx)).Origins)
	assert.EqualValues(t, 2, must(s.Admin.Inspect(ctx, x)).Stored)
	assert.Len(t, must(s.Admin.DeadLetters(ctx)), 1)
	assert.Len(t, must(s.Admin.Redrive(ctx)).Kept, 1)
	assert.Equal(t, []string{"like", "love"}, must(s.Admin.Config(ctx)).Reactions)
	assert.Contains(t, s.send("", "GET /v1/counts/post?item=X", "").Body.String(), `"count":2`)
	assert.Equal(t, 2, must(s.Admin.Investigate(ctx, x)).LookedAt)
	assert.Empty(t, must(s.Admin.Suspects(ctx)))
	assert.True(t, must(s.Admin.AddMember(ctx, "team", "A")).Member)
	assert.Equal(t, []string{"team"}, s.circles("A"))
	assert.False(t, must(s.Admin.RemoveMember(ctx, "team", "A")).Member)
	assert.Equal(t, "author", must(s.Admin.Item(ctx, x)).Author)
	assert.Len(t, must(s.Admin.History(ctx, "post", client.HistoryOpts{})).Days, 30)
	assert.Empty(t, must(s.User("author").Inbox(ctx, client.Page{})).Entries)
	assert.NoError(t, s.User("author").MarkSeen(ctx, s.Clock.Now()))
	must(s.Admin.Merge(ctx, client.Merge{From: "F", Into: "G"}))
	for path, contentType := range servedFiles {
		assert.Contains(t, s.send("", "GET "+path, "").Header().Get("Content-Type"), contentType, path)
	}

	for _, route := range api.Routes {
		_, answered := s.answered.Load(route.Method + " " + route.Path)
		assert.True(t, answered, "%s %s was not tried", route.Method, route.Path)
	}
}

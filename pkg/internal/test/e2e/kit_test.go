package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/stretchr/testify/assert"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/service"
	"github.com/likes/likes/pkg/internal/test/testkit"
	"github.com/likes/likes/pkg/internal/tool/tap"
)

var (
	ctx     = context.Background()
	x, y, z = post("X"), post("Y"), post("Z")
	errDown = errors.New("injected failure")

	asReconcile = testkit.AsFunction(ctx, "reconcile")
)

func post(item string) client.Ref { return client.Ref{Type: "post", Item: item} }

func must[T any](value T, err error) T { return testkit.Must(value, err) }

// stack holds every answer to docs/openapi.yaml.
type stack struct {
	*testkit.Stack
	t *testing.T
	// answered lists the routes that have answered with success.
	answered sync.Map
}

// start lets users read the likers and the rankings of the types that do not say otherwise.
func start(t *testing.T, options ...testkit.Option) *stack {
	t.Helper()
	return startAsWritten(t, append(options, visibleTo(config.Users, config.Users))...)
}

// startAsWritten leaves the defaults, which list nothing.
func startAsWritten(t *testing.T, options ...testkit.Option) *stack {
	t.Helper()
	return hold(t, testkit.New(t, options...))
}

// startIn is start for a test of what only one size does.
func startIn(size string, t *testing.T, options ...testkit.Option) *stack {
	t.Helper()
	if testkit.Size != size {
		t.Skipf("it is for the %s size", size)
	}
	return start(t, options...)
}

func startFull(t *testing.T, options ...testkit.Option) *stack {
	return startIn(config.Full, t, options...)
}
func startSmall(t *testing.T, options ...testkit.Option) *stack {
	return startIn(config.Small, t, options...)
}

// startOnce is start for a test whose requests are answered before any store is asked, and so alike in every run.
func startOnce(t *testing.T, options ...testkit.Option) *stack {
	t.Helper()
	if !testkit.IsFirstRun() {
		t.Skip("it depends on neither size nor store")
	}
	return start(t, options...)
}

// startQueuing is start for a test of queued writes, which a small stack has only for items that are contended.
func startQueuing(t *testing.T, options ...testkit.Option) *stack {
	t.Helper()
	s := start(t, options...)
	s.Contend()
	return s
}

func (s *stack) hasRedis() bool { return s.Service.Cache != nil }

func hold(t *testing.T, inner *testkit.Stack) *stack {
	s := &stack{Stack: inner, t: t}
	s.Handler = s.heldToSpec(s.Handler)
	return s
}

func with(change func(*config.Config)) testkit.Option {
	return func(p *service.Parts) { change(&p.Config) }
}

func bounded(change func(*cache.Bounds)) testkit.Option {
	return func(p *service.Parts) {
		p.Bounds = cache.DefaultBounds(p.Config.BatchWindow(), p.Config.CacheMaxAge())
		change(&p.Bounds)
	}
}

func (s *stack) like(user string, ref client.Ref, options ...client.WriteOption) client.Result {
	return must(s.Admin.As(user).Like(ctx, ref, options...))
}

func (s *stack) unlike(user string, ref client.Ref, options ...client.WriteOption) client.Result {
	return must(s.Admin.As(user).Unlike(ctx, ref, options...))
}

func (s *stack) load(rows ...client.Row) {
	assert.Empty(s.t, must(s.Admin.Import(ctx, rows)).Refused)
	s.Drain()
}

func (s *stack) count(ref client.Ref) int64 { return must(s.Client("").Count(ctx, ref)).Count }

func (s *stack) liked(user string, ref client.Ref) bool {
	return *must(s.Admin.As(user).Count(ctx, ref)).Liked
}

func (s *stack) queued() []queue.Delivery { return s.Take(s.Config.LiveQueue) }

func collect[T, U any](entries iter.Seq2[T, error], id func(T) U) []U {
	ids := []U{}
	for entry, err := range entries {
		ids = append(ids, id(must(entry, err)))
	}
	return ids
}

func (s *stack) likes(user string) []string {
	return collect(s.Admin.As(user).AllLikes(ctx, "post"), func(l client.Like) string { return l.Item })
}

func (s *stack) total(user string) int64 {
	return must(s.Admin.As(user).Likes(ctx, "post", client.LikesOpts{})).Total
}

func (s *stack) likers(ref client.Ref) []string {
	return collect(s.Admin.AllLikers(ctx, ref), func(l client.Liker) string { return l.User })
}

func (s *stack) received(author string) client.ReceivedPage {
	return must(s.Admin.As(author).Received(ctx, "post", client.Page{}))
}

// atEveryStage checks with the changes queued, then stored, then with Redis flushed.
func (s *stack) atEveryStage(check func()) {
	s.t.Helper()
	check()
	s.onceStored(check)
}

func (s *stack) onceStored(check func()) {
	s.t.Helper()
	s.Drain()
	check()
	s.RequireExact()
	s.Flush()
	check()
}

// ageOut moves past the cache's maximum age.
func (s *stack) ageOut() { s.Clock.Advance(s.Config.CacheMaxAge() + time.Second) }

// warm fills the cache for a user and an item, and has Redis learn every script of a like.
func (s *stack) warm(user string, ref client.Ref) {
	s.unlike("warm", post("warm"))
	s.Drain()
	s.liked(user, ref)
}

// around runs between once, just after the first call that matches and before its caller goes on.
func (s *stack) around(matches func(tap.Call) bool, between func()) {
	var done atomic.Bool
	s.t.Cleanup(func() { assert.True(s.t, done.Load(), "the call was never made") })
	s.Intercept(func(_ context.Context, call tap.Call) (any, error) {
		output, err := call.Do()
		if matches(call) && done.CompareAndSwap(false, true) {
			between()
		}
		return output, err
	})
}

// ahead is around for something that happens just before the call.
func (s *stack) ahead(matches func(tap.Call) bool, first func()) {
	var done atomic.Bool
	s.t.Cleanup(func() { assert.True(s.t, done.Load(), "the call was never made") })
	s.Intercept(func(_ context.Context, call tap.Call) (any, error) {
		if matches(call) && done.CompareAndSwap(false, true) {
			first()
		}
		return call.Do()
	})
}

// readsRow matches a read of the row whose key has some ending.
func readsRow(ending string) func(tap.Call) bool {
	hasEnding := func(key testkit.Row) bool { return strings.HasSuffix(testkit.Text(key, "pk"), ending) }
	return func(call tap.Call) bool {
		get, is := call.Input.(*dynamodb.BatchGetItemInput)
		if !is {
			return false
		}
		for _, table := range get.RequestItems {
			if slices.ContainsFunc(table.Keys, hasEnding) {
				return true
			}
		}
		return false
	}
}

func operation(name string) func(tap.Call) bool {
	return func(call tap.Call) bool { return call.Operation == name }
}

// down fails every call to some services.
func (s *stack) down(services ...string) {
	s.Intercept(func(_ context.Context, call tap.Call) (any, error) {
		if slices.Contains(services, call.Service) {
			return nil, errDown
		}
		return call.Do()
	})
}

type answer struct {
	*httptest.ResponseRecorder
	Problem client.Problem
}

// send makes a request as it is written.
func (s *stack) send(token, line, body string, edits ...func(*http.Request)) answer {
	method, target, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, target, strings.NewReader(body))
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	for _, edit := range edits {
		edit(r)
	}
	a := answer{ResponseRecorder: httptest.NewRecorder()}
	s.Handler.ServeHTTP(a.ResponseRecorder, r)
	_ = json.Unmarshal(a.Body.Bytes(), &a.Problem)
	return a
}

func together(n int, run func(i int)) {
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { run(i) })
	}
	group.Wait()
}

// await fails the test where a bare receive would hang it.
func (s *stack) await(done <-chan struct{}) {
	select {
	case <-done:
	case <-time.After(time.Minute):
		s.t.Error("what the test waits for did not happen")
	}
}

// top spells a ranking of posts as "item score, item score".
func (s *stack) top(window client.Window) string {
	var entries []string
	for _, ranked := range must(s.Admin.Ranks(ctx, "post", client.Order{Window: window}, client.Page{})).Items {
		entries = append(entries, fmt.Sprint(ranked.Item, " ", ranked.Score))
	}
	return strings.Join(entries, ", ")
}

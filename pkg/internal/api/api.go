// Package api is the HTTP interface. docs/openapi.yaml describes it.
package api

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/api/access"
	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/audit"
	"github.com/likes/likes/pkg/internal/core/inbox"
	"github.com/likes/likes/pkg/internal/core/investigate"
	"github.com/likes/likes/pkg/internal/core/jobs"
	"github.com/likes/likes/pkg/internal/core/ranking"
	"github.com/likes/likes/pkg/internal/core/reader"
	"github.com/likes/likes/pkg/internal/core/reconcile"
	"github.com/likes/likes/pkg/internal/core/transfer"
	"github.com/likes/likes/pkg/internal/core/writer"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

// Both end before the functions' own timeout, so that a caller gets a cause.
const (
	requestTimeout = 8 * time.Second
	adminTimeout   = 25 * time.Second
)

// slowRequest is how long a request takes to be always logged.
const slowRequest = 250 * time.Millisecond

// Cache is what an admin may ask of the stack's cache.
type Cache interface {
	Ping(context.Context) error
	Memory(context.Context) model.Memory
	Trials(context.Context) []model.Trial
}

// API answers one stack's requests.
type API struct {
	Types    config.Types
	Config   config.Config
	Clock    clock.Clock
	Verifier *auth.Verifier
	Sink     *telemetry.Sink

	Reader     *reader.Reader
	Inbox      *inbox.Reader
	Writer     *writer.Writer
	Rankings   ranking.Reader
	Scout      *investigate.Scout
	Authors    *ranking.Ranker
	Jobs       *jobs.Jobs
	Audit      *audit.Trail
	Transfer   *transfer.Transfer
	Reconciler *reconcile.Reconciler

	// The admin's routes look at these directly.
	Store *store.Store
	Cache Cache
	Lanes []queue.Lane
}

// Handler serves the routes of the given functions.
func (a *API) Handler(functions ...Function) http.Handler {
	mux := http.NewServeMux()
	methods := map[string][]string{}
	for _, route := range Routes {
		if slices.Contains(functions, route.Function) {
			mux.Handle(route.Method+" "+route.Path, a.serve(route))
			methods[route.Path] = append(methods[route.Path], route.Method)
		}
	}
	for path, allowed := range methods {
		mux.Handle(path, a.serve(Route{Path: path, handle: func(_ *API, r *request) (any, error) {
			r.header.Set("Allow", strings.Join(allowed, ", "))
			return nil, refuse(http.StatusMethodNotAllowed, "this route takes %s", strings.Join(allowed, ", "))
		}}))
	}
	mux.Handle("/", a.serve(Route{Path: "/", handle: func(*API, *request) (any, error) {
		return nil, refuse(http.StatusNotFound, "there is no such route")
	}}))
	return mux
}

// accepted is an answer with status 202.
type accepted struct{ body any }

func (a *API) serve(route Route) http.HandlerFunc {
	timeout := requestTimeout
	isAdmins := slices.Contains([]access.Action{access.Moderate, access.Administer, access.SeeBudget}, route.Action)
	if isAdmins {
		timeout = adminTimeout
	}
	timeout = max(timeout, 2*a.Config.AWSTimeout())
	name := strings.TrimSpace(route.Method + " " + route.Path)
	return func(w http.ResponseWriter, hr *http.Request) {
		began := a.Clock.Now()
		// A write that has been queued is shown even if its client has gone.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(hr.Context()), timeout)
		defer cancel()
		ctx, invocation := a.Sink.Begin(ctx)
		r := &request{ctx: ctx, http: hr, header: w.Header()}
		r.header.Set("X-Request-Id", invocation.ID)
		r.header.Set("X-Content-Type-Options", "nosniff")
		r.header.Set("Vary", "Authorization")
		r.header.Set("Cache-Control", "private, no-store")

		answer, err := a.answer(route, r)
		if err != nil {
			answer = problemOf(r, route, err)
		}
		// A client dates its taps by this. Date has only whole seconds.
		r.header.Set("X-Likes-Time", strconv.FormatInt(a.Clock.Now().UnixMilli(), 10))
		status := respond(w, r, answer)
		telemetry.Count(ctx, outcomeOf(status), 1)
		took := a.Clock.Now().Sub(began)
		notable := status >= http.StatusBadRequest || took >= slowRequest || isAdmins
		invocation.EndRoutine(ctx, notable, "request", slog.String("route", name), slog.Int("status", status), slog.Int64("micros", took.Microseconds()))
	}
}

func (a *API) answer(route Route, r *request) (answer any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errInternal, cause)
		}
	}()
	if route.Method != "" {
		if err := a.pass(route, r); err != nil {
			return nil, err
		}
	}
	return route.handle(a, r)
}

func respond(w http.ResponseWriter, r *request, answer any) int {
	status, contentType := http.StatusOK, "application/json"
	switch a := answer.(type) {
	case file:
		_, _ = w.Write(a)
		return status
	case accepted:
		status, answer = http.StatusAccepted, a.body
	case client.Problem:
		status, contentType = a.Status, "application/problem+json"
	default:
		if r.shareable {
			r.header.Set("Cache-Control", "public, max-age=1")
		}
	}
	r.header.Set("Content-Type", contentType)
	w.WriteHeader(status)
	// This fails only if the client has gone.
	_ = json.NewEncoder(w).Encode(answer)
	return status
}

func outcomeOf(status int) telemetry.Metric {
	switch {
	case status == http.StatusAccepted:
		return telemetry.RequestsAccepted
	case status == http.StatusTooManyRequests:
		return telemetry.RequestsLimited
	case status >= http.StatusInternalServerError:
		return telemetry.RequestsFailed
	case status >= http.StatusBadRequest:
		return telemetry.RequestsRefused
	}
	return telemetry.RequestsOK
}

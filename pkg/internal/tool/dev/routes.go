package dev

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"time"

	"github.com/rs/cors"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/api"
	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/service"
	"github.com/likes/likes/pkg/internal/tool/local"
	"github.com/likes/likes/pkg/like"
)

// TokenLife is the life of a token from /dev/token, unless for= gives another.
const TokenLife = 24 * time.Hour

//go:embed demo
var demoFiles embed.FS

// Handler adds to a service's API what the gateway would, and the routes that only likes dev has.
func Handler(s *service.Service, signer auth.Signer) http.Handler {
	mux, routes := http.NewServeMux(), s.Handler(api.Like, api.Query)
	mux.Handle("/", CORS(s.Config).Handler(routes))
	mux.HandleFunc("GET /dev/token", func(w http.ResponseWriter, r *http.Request) { token(w, r, s, signer) })
	mux.HandleFunc("GET /dev/console", func(w http.ResponseWriter, r *http.Request) { console(w, r, s, signer) })
	mux.HandleFunc("GET /dev/health", func(w http.ResponseWriter, r *http.Request) { health(w, r, s, signer, routes) })
	mux.HandleFunc("POST /dev/reconcile", func(w http.ResponseWriter, r *http.Request) {
		if report, err := s.Reconciler.RunToEnd(r.Context(), flag(r, "report_only")); err != nil {
			fail(w, http.StatusServiceUnavailable, err.Error())
		} else {
			answer(w, http.StatusOK, "application/json", report)
		}
	})
	// The directory is embedded, so it is there.
	demo, _ := fs.Sub(demoFiles, "demo")
	mux.Handle("GET /{$}", http.FileServerFS(demo))
	mux.Handle("GET /demo/", http.FileServerFS(demoFiles))
	return mux
}

// CORSOptions is the gateway's CorsConfiguration, to which a test holds it.
func CORSOptions(c config.Config) cors.Options {
	return cors.Options{
		AllowedOrigins: c.CORSOrigins,
		AllowedMethods: []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete},
		AllowedHeaders: []string{"authorization", "content-type"},
		ExposedHeaders: []string{"retry-after", "x-likes-time", "x-request-id"},
		MaxAge:         7200,
	}
}

// CORS answers preflights as the gateway does. It also lets in the pages of this machine, which stand for the site's.
func CORS(c config.Config) *cors.Cors {
	options := CORSOptions(c)
	// A browser gives a page that was opened from a file the origin "null".
	options.AllowedOrigins = slices.Concat(options.AllowedOrigins, []string{"null", "http://localhost:*", "http://127.0.0.1:*"})
	return cors.New(options)
}

func flag(r *http.Request, name string) bool {
	return slices.Contains([]string{"1", "true"}, r.URL.Query().Get(name))
}

func grantOf(s *service.Service, user string, role auth.Role) auth.Grant {
	return auth.Grant{User: user, OwnKey: s.Config.File.OwnKey, Role: role, Expires: s.Clock.Now().Add(TokenLife)}
}

func token(w http.ResponseWriter, r *http.Request, s *service.Service, signer auth.Signer) {
	asked := r.URL.Query().Get
	grant := grantOf(s, asked("user"), auth.RoleFor(flag(r, "backend"), flag(r, "admin")))
	life, lifeErr := time.ParseDuration(cmp.Or(asked("for"), TokenLife.String()))
	grant.Moderates = flag(r, "moderator")
	grant.Views = flag(r, "viewer")
	if grant.Views {
		grant.User = cmp.Or(grant.User, "viewer")
	}
	grant.Expires = s.Clock.Now().Add(life)
	if lifeErr != nil {
		fail(w, http.StatusBadRequest, fmt.Sprintf("for %.32q is not a duration such as 90s or 2h", asked("for")))
	} else if err := like.CheckID(grant.User); err != nil && (grant.Role == auth.User || grant.User != "") {
		fail(w, http.StatusBadRequest, "user "+err.Error())
	} else if signed, err := signer.Sign(grant); err != nil {
		fail(w, http.StatusInternalServerError, err.Error())
	} else {
		answer(w, http.StatusOK, "application/json", map[string]string{"token": signed})
	}
}

// adminOf is an admin's client that calls the routes in this process.
func adminOf(s *service.Service, signer auth.Signer, routes http.Handler) *client.Client {
	return &client.Client{
		URL: "http://likes.invalid", Attempts: 1, HTTP: &http.Client{Transport: local.Direct{Handler: routes}},
		TokenSource: func(context.Context) (string, error) { return signer.Sign(grantOf(s, "likes-dev", auth.Admin)) },
	}
}

// health is GET /v1/status without a token, and with a status code that says whether every store answers.
func health(w http.ResponseWriter, r *http.Request, s *service.Service, signer auth.Signer, routes http.Handler) {
	switch status, err := adminOf(s, signer, routes).Status(r.Context()); {
	case err != nil:
		fail(w, http.StatusServiceUnavailable, "SQS does not answer: "+err.Error())
	case !status.DynamoDB.OK:
		fail(w, http.StatusServiceUnavailable, "DynamoDB does not answer")
	case !status.Redis.OK:
		fail(w, http.StatusServiceUnavailable, "Redis does not answer")
	default:
		answer(w, http.StatusOK, "application/json", status)
	}
}

func fail(w http.ResponseWriter, status int, detail string) {
	answer(w, status, "application/problem+json", client.Problem{Title: http.StatusText(status), Status: status, Detail: detail})
}

func answer(w http.ResponseWriter, status int, contentType string, body any) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/surrogate"
)

const (
	defaultLimit = 20
	maxLimit     = 100
	// maxBodyBytes holds a full feed of the longest ids with every character escaped.
	maxBodyBytes = 256 << 10
)

// repeatable lists the parameters that some route takes more than once.
var repeatable = []string{"item", "among"}

// narrowing lists the parameters that name a part of what a sweeping route acts on.
var narrowing = []string{"type", "item", "reaction", "author", "parent"}

// request is one call, and what is known of it so far.
type request struct {
	ctx  context.Context
	http *http.Request
	// header is the answer's.
	header http.Header
	query  url.Values
	caller auth.Caller
	// onlyModerates says that the caller is let in as a moderator, and lacks the route's role.
	onlyModerates bool
	// user is who the caller acts as, if anyone. On a route and a type that take visitors, it may be visitor.
	user    string
	visitor string
	// kind is the type in the path, if there is one.
	kind config.Type
	// shareable lets a CDN give the answer to others.
	shareable bool
}

func (r *request) parseQuery(route Route) (err error) {
	// A semicolon is part of an id, as it is to the gateway.
	if r.query, err = url.ParseQuery(strings.ReplaceAll(r.http.URL.RawQuery, ";", "%3B")); err != nil {
		return badRequest("the query string is malformed: %.200s", err)
	}
	for _, name := range Parameters {
		if err := r.once(name); err != nil && !slices.Contains(repeatable, name) {
			return err
		}
	}
	if route.traits&sweeping == 0 {
		return nil
	}
	for _, name := range route.Ignores(r.query) {
		if slices.Contains(narrowing, name) {
			return badRequest("this route does not take %s: it acts on a whole user or item, and nothing was done", name)
		}
	}
	return nil
}

func (r *request) once(name string) error {
	if n := len(r.query[name]); n > 1 {
		return badRequest("%s is given %d times; this route takes one", name, n)
	}
	return nil
}

// refuseBadID is model.CheckID as a refusal.
func refuseBadID(name, id string) error {
	if err := model.CheckID(name, id); err != nil {
		return badRequest("%s", err)
	}
	return nil
}

func (r *request) id(name string) (string, error) {
	if err := r.once(name); err != nil {
		return "", err
	}
	return r.query.Get(name), refuseBadID(name, r.query.Get(name))
}

// optionalID is "" if the parameter is not given.
func (r *request) optionalID(name string) (string, error) {
	if !r.query.Has(name) {
		return "", nil
	}
	return r.id(name)
}

// reaction is the configured reaction that the request names, or "" if it names none.
func (r *request) reaction() (string, error) {
	if !r.query.Has("reaction") {
		return "", nil
	}
	reaction, found := r.kind.Match(r.query.Get("reaction"))
	if !found {
		return "", badRequest("reaction %.64q is not %s", reaction, r.kind.Choices())
	}
	return reaction, nil
}

func (r *request) ref() (model.Ref, error) {
	item, err := r.id("item")
	return model.Ref{Type: r.kind.Name, Item: item}, err
}

// time is zero if the parameter is not given.
func (r *request) time(name string) (time.Time, error) {
	if !r.query.Has(name) {
		return time.Time{}, nil
	}
	// An offset's unescaped '+' arrives as a space.
	at, err := time.Parse(time.RFC3339, strings.ToUpper(strings.ReplaceAll(r.query.Get(name), " ", "+")))
	if err != nil || at.IsZero() {
		return at, badRequest("%s %.64q is not an RFC 3339 time", name, r.query.Get(name))
	}
	return at, nil
}

func (r *request) limit() (int, error) {
	if !r.query.Has("limit") {
		return defaultLimit, nil
	}
	limit, err := strconv.Atoi(r.query.Get("limit"))
	if err != nil || limit < 1 || limit > maxLimit {
		return 0, badRequest("limit %.32q is not a whole number from 1 to %d", r.query.Get("limit"), maxLimit)
	}
	return limit, nil
}

// page reads the limit and the cursor of one list.
func (r *request) page(l list) (before model.Position, limit int, err error) {
	if limit, err = r.limit(); err != nil {
		return "", 0, err
	}
	before, err = l.position(r.query.Get("cursor"))
	return before, limit, err
}

// body decodes the body into each of outs.
func (r *request) body(maxBytes int64, outs ...any) error {
	data, err := r.readBody(maxBytes)
	if err != nil {
		return err
	}
	if err := surrogate.Check(data); err != nil {
		return badRequest("the body %s", err)
	}
	for _, out := range outs {
		err = cmp.Or(err, decodeBody(data, out))
	}
	return err
}

func (r *request) readBody(maxBytes int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r.http.Body, maxBytes+1))
	switch {
	case err != nil:
		return nil, badRequest("the body could not be read")
	case int64(len(data)) > maxBytes:
		return nil, refuse(http.StatusRequestEntityTooLarge, "the body is larger than %d bytes", maxBytes)
	case len(bytes.TrimSpace(data)) == 0:
		return nil, badRequest("the body is empty; it must be a JSON object")
	case !utf8.Valid(data):
		// The decoder would turn every such byte into one character, and so merge different ids.
		return nil, badRequest("the body is not valid UTF-8")
	}
	return data, nil
}

func decodeBody(data []byte, out any) error {
	err := json.Unmarshal(data, out)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return badRequest("%s cannot be a JSON %.32s", strings.TrimSuffix("the body's "+wrong.Field, "'s "), wrong.Value)
	} else if err != nil {
		return badRequest("the body is not valid JSON: %.200s", err)
	}
	return nil
}

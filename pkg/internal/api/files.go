package api

import (
	"path"
	"slices"
	"strings"

	"github.com/likes/likes/pkg/internal/api/web"
)

// consolePolicy lets the console use only its own files and this stack's API, and lets no text become markup.
const consolePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

var contentTypes = map[string]string{
	"": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".json": "application/json",
}

// file is an answer that is sent as it is.
type file []byte

// file serves the embedded file that the path names.
func (a *API) file(r *request) (any, error) {
	name := path.Base(r.http.URL.Path)
	r.header.Set("Content-Type", contentTypes[path.Ext(name)])
	r.header.Set("Cache-Control", "public, max-age=3600")
	if strings.HasPrefix(name, "console") {
		// The page, its script and its style change together, so none may outlive a deploy.
		r.header.Set("Cache-Control", "no-cache")
		r.header.Set("Content-Security-Policy", consolePolicy)
		r.header.Set("Referrer-Policy", "no-referrer")
	}
	if path.Ext(name) == "" {
		name += ".html"
	}
	// The gateway compresses nothing.
	read := web.Files.ReadFile
	r.header.Set("Vary", "Accept-Encoding")
	if takesGzip(r.http.Header.Get("Accept-Encoding")) {
		r.header.Set("Content-Encoding", "gzip")
		read = web.Gzipped
	}
	content, err := read("files/" + name)
	return file(content), err
}

// takesGzip is false where gzip has a weight, which no browser gives it and which may be 0.
func takesGzip(accepted string) bool {
	return slices.Contains(strings.Split(strings.ReplaceAll(accepted, " ", ""), ","), "gzip")
}

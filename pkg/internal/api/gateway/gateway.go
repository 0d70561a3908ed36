// Package gateway serves an http.Handler to API Gateway's HTTP API, payload format 2.0.
package gateway

import (
	"bytes"
	"context"
	"encoding/base64"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/aws/aws-lambda-go/events"
)

// Handler is a Lambda handler behind the gateway.
type Handler func(context.Context, events.APIGatewayV2HTTPRequest) (events.APIGatewayV2HTTPResponse, error)

// Adapt passes on the raw query, because the gateway joins repeated parameters with commas.
// Every answer must be text, unless it is compressed.
func Adapt(handler http.Handler) Handler {
	return func(ctx context.Context, event events.APIGatewayV2HTTPRequest) (events.APIGatewayV2HTTPResponse, error) {
		var body io.Reader = strings.NewReader(event.Body)
		if event.IsBase64Encoded {
			body = base64.NewDecoder(base64.StdEncoding, body)
		}
		request := &http.Request{
			Method: event.RequestContext.HTTP.Method,
			URL:    &url.URL{Path: event.RawPath, RawQuery: event.RawQueryString},
			Header: make(http.Header, len(event.Headers)),
			Body:   io.NopCloser(body), RemoteAddr: event.RequestContext.HTTP.SourceIP,
		}
		for name, value := range event.Headers {
			request.Header.Set(name, value)
		}
		w := &recorder{header: http.Header{}, status: http.StatusOK}
		handler.ServeHTTP(w, request.WithContext(ctx))
		response := events.APIGatewayV2HTTPResponse{StatusCode: w.status, Headers: map[string]string{}, Body: w.String()}
		if w.header.Get("Content-Encoding") != "" {
			response.Body, response.IsBase64Encoded = base64.StdEncoding.EncodeToString(w.Bytes()), true
		}
		for name, values := range w.header {
			response.Headers[name] = strings.Join(values, ", ")
		}
		return response, nil
	}
}

type recorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }

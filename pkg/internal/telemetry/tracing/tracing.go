// Package tracing marks each call to a dependency. It does not know X-Ray, whose SDK is in maintenance and brings
// gRPC with it: only the functions link package segments, so the likes command need not compile either.
package tracing

import "context"

// headerKey is where Lambda's runtime puts the trace header.
const headerKey = "x-amzn-trace-id"

// Recorder runs one call to a dependency, and may record it.
type Recorder func(ctx context.Context, service, operation string, call func(context.Context) error) error

var recorder Recorder

// Use must be called before any call is made.
func Use(r Recorder) { recorder = r }

// Header returns the invocation's trace header, which a message carries across the queue.
// It is empty outside Lambda.
func Header(ctx context.Context) string {
	value, _ := ctx.Value(headerKey).(string)
	return value
}

// Call runs one call to a dependency, and records it if the invocation is traced.
func Call(ctx context.Context, service, operation string, call func(context.Context) error) error {
	if Header(ctx) == "" || recorder == nil {
		return call(ctx)
	}
	return recorder(ctx, service, operation, call)
}

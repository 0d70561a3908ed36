package model

import (
	"errors"
	"time"
)

// ErrCache is in every error that is Redis's, so that code which does not know Redis can go on without it.
var ErrCache = errors.New("Redis failed") //nolint:staticcheck // A name.

// Trial is the outcome of trying one part of a service.
type Trial struct {
	Name string
	Err  error
}

// Memory is what Redis says of its memory. A figure that it does not tell is nil.
type Memory struct{ UsedBytes, MaxBytes, Evictions *int64 }

// IndexLag is how long after a change a global index is not trusted to show it.
const IndexLag = 5 * time.Second

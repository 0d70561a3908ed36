package telemetry

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

// PoolFor is how long after a routine invocation's line the metrics of the next ones are pooled.
const PoolFor = 5 * time.Second

// Sink is where a process's invocations are logged.
type Sink struct {
	Log   *slog.Logger
	Stack string
	Now   func() time.Time
	// Pools lets routine invocations share a line.
	Pools bool
	// LogOnly leaves the figures in the log, where they cost nothing more, and makes no metric of them.
	LogOnly bool

	mu     sync.Mutex
	pooled figures
	// since is when the last routine invocation had a line of its own. It dates the pool, which may be written much later.
	since time.Time
}

// pool takes an invocation's figures, unless it is that invocation's turn to have a line.
func (s *Sink) pool(more figures) bool {
	if !s.Pools {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if now := s.Now(); now.Sub(s.since) >= PoolFor {
		s.writePool()
		s.since = now
		return false
	}
	if !s.pooled.hasRoomFor(more) {
		s.writePool()
	}
	for i, m := range more.metrics {
		s.pooled.add(m, more.values[i]...)
	}
	return true
}

// Flush writes what is pooled. Lambda freezes a function between invocations, so no timer can do it.
func (s *Sink) Flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writePool()
}

func (s *Sink) writePool() {
	if attrs := s.pooled.embedded(s, s.since); attrs != nil {
		s.Log.LogAttrs(context.Background(), slog.LevelInfo, "metrics", attrs...)
	}
	s.pooled = figures{}
}

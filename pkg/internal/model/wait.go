package model

import "time"

const (
	// paced is how long after an obeyed Retry-After a client keeps the limit's pace, and not its own.
	paced = 5 * time.Second
	// inFlight is how long after a refusal requests may come that were already on their way.
	inFlight = 300 * time.Millisecond
)

// Wait is the last time that a user was told to wait. A client that obeys then likes at the limit's
// steady pace, which the bot rules must not hold against it. One that comes back early gets no such pardon.
type Wait struct {
	RefusedAt int64 `json:"r" dynamodbav:"refusedAt,omitempty"`
	RetryAt   int64 `json:"t" dynamodbav:"retryAt,omitempty"`
	Ignored   bool  `json:"i" dynamodbav:"ignoredWait,omitempty"`
}

// After returns the wait once the user has been refused again.
func (w Wait) After(refusal Limited, now int64) Wait {
	if now >= w.RetryAt {
		return Wait{RefusedAt: now, RetryAt: now + refusal.Wait.Microseconds()}
	}
	w.Ignored = w.Ignored || now-w.RefusedAt > inFlight.Microseconds()
	return w
}

// Pardons reports whether a like that comes now keeps the limit's pace.
func (w Wait) Pardons(now int64) bool { return !w.Ignored && now < w.RetryAt+paced.Microseconds() }

package model

import (
	"errors"
	"unicode/utf8"
)

// JobKind says what a job does.
type JobKind string

// The kinds of job.
const (
	JobBlock   JobKind = "block"
	JobUnblock JobKind = "unblock"
	JobErase   JobKind = "erase"
	JobDelete  JobKind = "delete"
	JobClaim   JobKind = "claim"
)

// Job orders a block, an unblock, an erasure, a deletion or a claim.
type Job struct {
	ID    string  `json:"id"`
	Kind  JobKind `json:"kind"`
	At    int64   `json:"at"`
	Owner UserKey `json:"owner,omitempty"`
	// User is set on a block, with Reason, and on a claim. It is then who claims, and Owner is the visitor.
	User   string `json:"user,omitempty"`
	Reason string `json:"reason,omitempty"`
	Ref    Ref    `json:"ref,omitzero"`
}

// CheckReason says why a text cannot be a block's reason, or returns nil.
func CheckReason(reason string) error {
	if len(reason) > 1000 || !utf8.ValidString(reason) {
		return errors.New("reason must be valid UTF-8 of at most 1000 bytes")
	}
	return nil
}

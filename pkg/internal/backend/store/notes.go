package store

import (
	"context"
	"encoding/json"
	"time"
)

// noteLife outlasts a message's stay in a queue and then in its dead-letter queue.
const noteLife = 30 * 24 * time.Hour

// Memo begins the name of a note that only spares work, and can be made again. The query function may write no other.
const Memo = "memo#"

// HistoryOf names the note in which the last pass left a type's history.
func HistoryOf(kind string) string { return "history#" + kind }

// A note is a small JSON document of bookkeeping: a job's progress, reconcile's checkpoint, or a memo.
type note struct {
	Rev  int64  `dynamodbav:"rev"`
	Body string `dynamodbav:"body"`
}

// LoadNote reads a note into value and returns its revision, or 0 if there is none.
func (s *Store) LoadNote(ctx context.Context, name string, value any) (rev int64, err error) {
	err = s.get(ctx, []tableKey{{s.CountersTable, key(notePrefix+name, onlyRow)}}, func(r row) error {
		n, err := Decode[note](r)
		if rev = n.Rev; err != nil {
			return err
		}
		if err := json.Unmarshal([]byte(n.Body), value); err != nil {
			return &BadRow{keyOf(r), err}
		}
		return nil
	})
	return rev, err
}

// SaveNote replaces the note that was read at readRev, or returns a *Contention.
func (s *Store) SaveNote(ctx context.Context, name string, readRev int64, value any) error {
	r, err := s.encodeNote(name, readRev+1, value)
	if err != nil {
		return err
	}
	return s.replace(ctx, r, readRev)
}

// PutNote replaces a note, whatever it was.
func (s *Store) PutNote(ctx context.Context, name string, value any) error {
	r, err := s.encodeNote(name, 1, value)
	if err != nil {
		return err
	}
	return s.put(ctx, r)
}

func (s *Store) encodeNote(name string, rev int64, value any) (row, error) {
	body, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	keys := key(notePrefix+name, onlyRow)
	keys[ExpiryAttribute] = s.expiry(noteLife)
	return encode(note{rev, string(body)}, keys)
}

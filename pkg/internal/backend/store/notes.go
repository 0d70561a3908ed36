package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
)

// noteLife outlasts a message's stay in a queue and then in its dead-letter queue.
const noteLife = 30 * 24 * time.Hour

// A note is a small JSON document of bookkeeping: a job's progress, or reconcile's checkpoint.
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
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	keys := key(notePrefix+name, onlyRow)
	keys[ExpiryAttribute] = s.expiry(noteLife)
	input := &dynamodb.PutItemInput{TableName: &s.CountersTable}
	if input.Item, err = encode(note{readRev + 1, string(body)}, keys); err != nil {
		return err
	}
	input.ConditionExpression, input.ExpressionAttributeValues = unchangedSince(readRev)
	if _, err := s.DB.PutItem(ctx, input); err != nil {
		return writeError(err, Transaction{})
	}
	return nil
}

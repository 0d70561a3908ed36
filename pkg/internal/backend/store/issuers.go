package store

import (
	"context"

	"github.com/likes/likes/pkg/internal/model"
)

// IssuerPrefix begins the only rows that the relay's role may touch.
const IssuerPrefix = "issuer#"

// IssuerKeys is what the relay last fetched from an issuer. It never expires. Times are Unix microseconds.
type IssuerKeys struct {
	// Rev is 0 if there is no row.
	Rev int64 `dynamodbav:"rev"`
	// JWKS is empty until a fetch has succeeded.
	JWKS      string `dynamodbav:"jwks,omitempty"`
	FetchedAt int64  `dynamodbav:"fetchedAt"`
	// PromptedAt is when an unknown key id last caused a fetch.
	PromptedAt int64 `dynamodbav:"promptedAt"`
}

func issuerKey(issuer string) row { return key(IssuerPrefix+model.Digest(issuer), onlyRow) }

// LoadIssuerKeys reads an issuer's row.
func (s *Store) LoadIssuerKeys(ctx context.Context, issuer string) (keys IssuerKeys, err error) {
	err = s.get(ctx, []tableKey{{s.CountersTable, issuerKey(issuer)}}, func(r row) (err error) {
		keys, err = Decode[IssuerKeys](r)
		return err
	})
	return keys, err
}

// SaveIssuerKeys replaces the row that was read at keys.Rev, or returns a *Contention.
func (s *Store) SaveIssuerKeys(ctx context.Context, issuer string, keys IssuerKeys) error {
	keys.Rev++
	r, err := encode(keys, issuerKey(issuer))
	if err != nil {
		return err
	}
	return s.replace(ctx, r, keys.Rev-1)
}

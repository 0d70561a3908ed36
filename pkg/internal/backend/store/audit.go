package store

import (
	"context"
	"time"

	"github.com/likes/likes/pkg/internal/model"
)

// AuditLife is how long the audit trail keeps an entry.
const AuditLife = 400 * 24 * time.Hour

func nameKey(k model.UserKey) row { return key(auditPrefix+"name#"+string(k), onlyRow) }

// PutAction stores an entry in one list of the audit trail. Unless it overwrites, an entry that is there stays.
func (s *Store) PutAction(ctx context.Context, list string, action model.Action, overwrite bool) error {
	keys := key(auditPrefix+list, string(action.Position))
	keys[ExpiryAttribute] = number(model.Time(action.At).Add(AuditLife).Unix())
	r, err := encode(action, keys)
	switch {
	case err != nil:
		return err
	case overwrite:
		return s.put(ctx, r)
	}
	if err := s.replace(ctx, r, 0); errorCode(err) != "ConditionalCheckFailedException" {
		return err
	}
	return nil
}

// Actions reads one list of the audit trail, newest first.
func (s *Store) Actions(ctx context.Context, list string, before model.Position, limit int) ([]model.Action, error) {
	return query[model.Action](ctx, s, span{s.CountersTable, Primary, auditPrefix + list, "", string(before)}, limit)
}

// Names reads the names behind keys.
func (s *Store) Names(ctx context.Context, keys ...model.UserKey) (map[model.UserKey]model.Name, error) {
	names := map[model.UserKey]model.Name{}
	wanted := lacking(names, keys, s.CountersTable, nameKey, func(k model.UserKey) model.Name { return model.Name{Key: k} })
	return names, s.get(ctx, wanted, func(r row) error {
		return decodeInto(names, r, func(n model.Name) model.UserKey { return n.Key })
	})
}

// SaveName replaces the name that was read at name.Rev, or returns a *Contention.
func (s *Store) SaveName(ctx context.Context, name model.Name) error {
	keys := nameKey(name.Key)
	keys[ExpiryAttribute], name.Rev = s.expiry(AuditLife), name.Rev+1
	r, err := encode(name, keys)
	if err != nil {
		return err
	}
	return s.replace(ctx, r, name.Rev-1)
}

package store

import (
	"cmp"
	"context"

	"github.com/likes/likes/pkg/internal/model"
)

// apartRow is a user's fact that has a row of its own. Those of one field and user share a partition, so they can be listed.
type apartRow struct {
	User model.UserKey `dynamodbav:"user"`
	factRow
}

func (r apartRow) fact() model.Fact {
	fact := r.User.Fact(r.Field, r.Value, r.At)
	fact.Key = r.Key
	return fact
}

func apartPartition(field model.Field, user model.UserKey) string {
	return apartPrefix + string(field) + "#" + string(user)
}

func apartKey(f model.Fact) row {
	if f.Field == model.FieldAuthorBlock {
		return authorBlockKey(f.Subject)
	}
	return key(apartPartition(f.Field, f.User), cmp.Or(f.Key, onlyRow))
}

// apartRowOf lets a fact that is off expire as a tombstone does, once no earlier one can still be queued.
func (s *Store) apartRowOf(f model.Fact) sideRow {
	keys := apartKey(f)
	keys[formatAttribute] = number(model.LatestFormat)
	if !f.On {
		keys[ExpiryAttribute] = s.expiry(s.TombstoneLife)
	}
	return sideRow{keys, apartRow{f.User, factRowOf(f)}}
}

// Apart reads a user's facts of one field, on and off, consistently. It goes on after the fact whose Key is given.
func (s *Store) Apart(ctx context.Context, field model.Field, user model.UserKey, after string, limit int) ([]model.Fact, error) {
	rows, err := query[apartRow](ctx, s, span{s.CountersTable, Primary, apartPartition(field, user), "", after}, limit)
	facts := make([]model.Fact, len(rows))
	for i, r := range rows {
		facts[i] = r.fact()
	}
	return facts, err
}

// Included says of each audience whether a user is in it. It adds to rows the memberships that decide that, and most often makes no call.
func (s *Store) Included(ctx context.Context, rows Rows, user model.UserKey, audiences ...model.Audience) ([]bool, error) {
	var keys Keys
	for _, audience := range audiences {
		if blank, decides := audience.Membership(user); decides {
			keys.Apart = append(keys.Apart, blank)
		}
	}
	if err := s.ReadMore(ctx, rows, keys); err != nil {
		return nil, err
	}
	included := make([]bool, len(audiences))
	for i, audience := range audiences {
		blank, _ := audience.Membership(user)
		included[i] = audience.Includes(user, rows.Apart[blank])
	}
	return included, nil
}

package store

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/likes/likes/pkg/internal/model"
)

// userRow is a user as they are stored. ClaimedAt is a visitor's ClaimedAt, or else a user's LastClaim.
type userRow struct {
	model.User
	ClaimedAt int64 `dynamodbav:"claimedAt,omitempty"`
}

func encodeUser(u model.User) (row, error) {
	return encode(userRow{u, max(u.ClaimedAt, u.LastClaim)}, userKey(u.Key))
}

func unmarshalUser(r row) (model.User, error) {
	var stored userRow
	err := attributevalue.UnmarshalMap(r, &stored)
	if stored.ClaimedBy != "" {
		stored.User.ClaimedAt = stored.ClaimedAt
	} else {
		stored.LastClaim = stored.ClaimedAt
	}
	return stored.User, err
}

// SaveUser replaces the row that was read at user.Rev, or returns a *Contention. It is for what no count
// depends on, such as the user's limit: the row goes on naming the commit that last changed anything else.
func (s *Store) SaveUser(ctx context.Context, user model.User) error {
	user.Rev++
	r, err := encodeUser(user)
	if err != nil {
		return err
	}
	return s.replace(ctx, r, user.Rev-1)
}

// NameOf takes a user's id from one of their edges. For a user with none, it names their key.
func (s *Store) NameOf(ctx context.Context, key model.UserKey) (string, error) {
	edges, _, err := s.Edges(ctx, key, "", 1)
	if len(edges) == 0 {
		return "(key " + string(key) + ")", err
	}
	return edges[0].User, err
}

package store

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/likes/likes/pkg/internal/model"
)

// idleSlack lets an idle user's row outlast their tombstones, which DynamoDB may take some days to sweep.
const idleSlack = 7 * 24 * time.Hour

// userRow is a user as they are stored. ClaimedBy and ClaimedAt are a visitor's last claim, which is all
// that format 2 began with. Without ClaimedBy, ClaimedAt is a user's LastClaim.
type userRow struct {
	model.User
	ClaimedBy model.UserKey `dynamodbav:"claimedBy,omitempty"`
	ClaimedAt int64         `dynamodbav:"claimedAt,omitempty"`
}

func (s *Store) encodeUser(u model.User) (row, error) {
	keys := userKey(u.Key)
	if u.Idle() {
		keys[ExpiryAttribute] = s.expiry(s.TombstoneLife + idleSlack)
	}
	return encode(userRow{u, u.Claims.Last().By, max(u.Claims.Last().At, u.LastClaim)}, keys)
}

func unmarshalUser(r row) (model.User, error) {
	var stored userRow
	err := attributevalue.UnmarshalMap(r, &stored)
	if stored.ClaimedBy != "" {
		stored.Claims = stored.Claims.With(model.Claim{By: stored.ClaimedBy, At: stored.ClaimedAt})
	} else {
		stored.LastClaim = stored.ClaimedAt
	}
	return stored.User, err
}

// SaveUser replaces the row that was read at user.Rev, or returns a *Contention. It is for what no count
// depends on, such as the user's limit: the row goes on naming the commit that last changed anything else.
func (s *Store) SaveUser(ctx context.Context, user model.User) error {
	user.Rev++
	r, err := s.encodeUser(user)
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

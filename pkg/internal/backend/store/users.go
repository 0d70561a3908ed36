package store

import (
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

package model

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/likes/likes/pkg/like"
)

func TestIncludingRaisesOnlyAZeroAndLeavesTheSharedCount(t *testing.T) {
	shared := Count{People: 3, Reactions: Sums{"like": 3}}
	holds := func(reaction string) like.Holding {
		return like.Holding{Whole: like.State{Reaction: reaction, Version: 1}}
	}
	assert.Equal(t, shared, shared.Including(holds("like")))
	assert.Equal(t, Count{People: 3, Reactions: Sums{"like": 3, "love": 1}}, shared.Including(holds("love")))
	assert.Equal(t, Sums{"like": 3}, shared.Reactions)
	assert.EqualValues(t, 1, Count{Reactions: Sums{}}.Including(holds("like")).People)
}

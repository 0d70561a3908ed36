package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMatchReaction(t *testing.T) {
	const bare, selected = "\u2764", "\u2764\uFE0F"
	for _, c := range []struct {
		name       string
		configured []string
		want       string
		found      bool
	}{
		{bare, []string{"like", selected}, selected, true},
		{selected, []string{bare}, bare, true},
		{bare, []string{selected, bare}, bare, true},
		{selected, []string{bare, selected}, selected, true},
		{"love", []string{"like"}, "love", false},
	} {
		got, found := MatchReaction(c.name, c.configured)
		assert.Equal(t, c.want, got, "%+q among %+q", c.name, c.configured)
		assert.Equal(t, c.found, found)
	}
}

package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/test/testkit"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// startLarge has a stack whose rebuilds look through fewer rows than its old items fill.
func startLarge(t *testing.T, options ...testkit.Option) *stack {
	s := start(t, options...)
	s.Clock.Stop()
	s.Service.Ranker.ScanRows = 2500
	rows := make([]client.Row, 2600)
	for i := range rows {
		rows[i] = client.Row{Kind: client.KindItem, Type: "post", Item: fmt.Sprint("an old one ", i)}
	}
	s.load(rows...)
	s.Clock.Advance(3 * time.Hour)
	return s
}

// votesOn has each of so many items get a reaction from one user, some time ago.
func (s *stack) votesOn(prefix string, items int, user, reaction string, ago time.Duration) {
	rows := make([]client.Row, items)
	for i := range rows {
		rows[i] = client.Row{Type: "post", Item: fmt.Sprintf("%s %04d", prefix, i), User: user, Reaction: reaction, At: s.Clock.Now().Add(-ago)}
	}
	s.load(rows...)
}

func (s *stack) hourly() (items []string, partial bool) {
	order := client.Order{Window: client.Hour}
	items = collect(s.Admin.AllRanks(ctx, "post", order), func(r client.Rank) string { return r.Item })
	return items, must(s.Admin.Ranks(ctx, "post", order, client.Page{})).Partial
}

func TestWindowThatRunsShortFindsWhatItDroppedOrSaysThatItMayNot(t *testing.T) {
	t.Parallel()
	s := startLarge(t)
	// Equal scores come by id, so the 2,100 crowd out the 300.
	s.votesOn("leaving", 2100, "A", "like", 55*time.Minute)
	s.votesOn("staying", 300, "A", "like", 0)
	items, partial := s.hourly()
	assert.Equal(t, "leaving 0999", items[len(items)-1])
	assert.False(t, partial)

	s.Clock.Advance(15 * time.Minute)
	items, partial = s.hourly()
	require.Len(t, items, 300)
	assert.Equal(t, "staying 0299", items[299])
	assert.False(t, partial)

	if s.hasRedis() {
		s.Flush()
		_, partial = s.hourly()
		assert.True(t, partial, "nothing tells which items were liked since the last pass")
		s.Clock.Advance(time.Minute)
		s.pass()
		items, partial = s.hourly()
		assert.Len(t, items, 300)
		assert.False(t, partial)
	}
}

func TestDroppedItemRisesWhenItsDownvotesLeaveTheWindow(t *testing.T) {
	t.Parallel()
	s := startLarge(t, votes)
	for _, user := range []string{"A", "B"} {
		s.votesOn("contested", 1, user+" against", "down", 55*time.Minute)
		s.votesOn("contested", 1, user+" for", "up", 0)
	}
	s.votesOn("liked", 2100, "A", "up", 0)
	items, _ := s.hourly()
	assert.NotContains(t, items, "contested 0000")
	s.Clock.Advance(15 * time.Minute)
	items, partial := s.hourly()
	assert.Equal(t, "contested 0000", items[0])
	assert.False(t, partial)
}

package abuse_test

import (
	"os"
	"testing"
	"time"

	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/abuse"
	"github.com/likes/likes/pkg/internal/tool/sample"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// LIKES_TEST_EVENTS names a file to take in place of the built-in sample.
func TestRealUsersAreSpared(t *testing.T) {
	events, err := sample.Events(os.Getenv("LIKES_TEST_EVENTS"))
	require.NoError(t, err)
	taps := map[string][]time.Time{}
	for _, e := range events {
		taps[e.User] = append(taps[e.User], e.At)
	}
	for _, rule := range abuse.New(config.Defaults()) {
		blocked := 0
		for _, history := range taps {
			blocked += caught(abuse.Engine{rule}, history)
		}
		t.Logf("%s would block %d of %d users", rule.Name, blocked, len(taps))
		assert.Less(t, float64(blocked)/float64(len(taps)), 0.001)
	}
}

// caught is 1 if the taps trip a rule at any point, else 0.
func caught(e abuse.Engine, taps []time.Time) int {
	for n := range taps {
		if e.Judge(taps[:n+1]) != "" {
			return 1
		}
	}
	return 0
}

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/tool/tap"
)

// metric lists the values that CloudWatch would take from the log.
func (s *stack) metric(name string) (values []float64, sum float64) {
	for line := range strings.Lines(s.Log.String()) {
		var entry map[string]json.RawMessage
		require.NoError(s.t, json.Unmarshal([]byte(line), &entry))
		if strings.Contains(string(entry["_aws"]), `"`+name+`"`) {
			var more []float64
			require.NoError(s.t, json.Unmarshal(entry[name], &more))
			require.LessOrEqual(s.t, len(more), 100, "the embedded format's limit")
			values = append(values, more...)
		}
	}
	for _, value := range values {
		sum += value
	}
	return values, sum
}

func TestRequestsUnderLoadShareALineAndTheMetricsStayTrue(t *testing.T) {
	t.Parallel()
	const requests = 300
	s := startFull(t)
	s.Clock.Stop()
	trips := s.Calls(func() {
		for i := range requests / 2 {
			s.Clock.Advance(100 * time.Millisecond)
			s.like(fmt.Sprint(i%5), x)
			s.count(x)
		}
	})[tap.Redis]
	s.Service.API.Sink.Flush()
	_, ok := s.metric("RequestsOK")
	assert.EqualValues(t, requests, ok)
	latencies, _ := s.metric("RedisLatency")
	// A round trip that has to teach Redis a script is two calls.
	assert.InDelta(t, trips, len(latencies), 3)
	assert.Less(t, strings.Count(s.Log.String(), `"msg":"request"`), 5)
}

func TestErrorsSlowRequestsAndAdminsAreAlwaysLogged(t *testing.T) {
	t.Parallel()
	for _, logs := range []string{config.Sampled, config.All} {
		s := start(t, with(func(c *config.Config) { c.RequestLogs = logs }))
		s.Clock.Stop()
		s.count(x)
		user := s.Token("A", auth.User)
		logged := func(token, line string) bool {
			id := s.send(token, line, "").Header().Get("X-Request-Id")
			return strings.Contains(s.Log.String(), `"request_id":"`+id+`"`)
		}
		assert.Equal(t, logs == config.All, logged(user, "PUT /v1/likes/post?item=X"))
		assert.True(t, logged(user, "PUT /v1/likes/post"))
		assert.True(t, logged(s.Admin.Token, "GET /v1/blocks"))
		assert.True(t, logged(s.Admin.Token, "PUT /v1/likes/post?item=X&user=B"))
		s.Intercept(func(_ context.Context, call tap.Call) (any, error) {
			s.Clock.Advance(300 * time.Millisecond)
			return call.Do()
		})
		assert.True(t, logged(user, "GET /v1/counts/post?item=X"))
	}
}

package e2e

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-xray-sdk-go/v2/xray"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/telemetry/tracing"
	"github.com/likes/likes/pkg/internal/telemetry/tracing/segments"
	"github.com/likes/likes/pkg/internal/tool/tap"
)

func TestTraceCoversEachStoreAndCrossesTheQueue(t *testing.T) {
	daemon := must(net.ListenPacket("udp", "127.0.0.1:0"))
	defer daemon.Close()
	t.Setenv("AWS_XRAY_DAEMON_ADDRESS", daemon.LocalAddr().String())
	require.NoError(t, xray.Configure(xray.Config{DaemonAddr: daemon.LocalAddr().String()}))
	tracing.Use(segments.Record)

	const trace = "1-65f00000-0123456789abcdef01234567"
	s, carried := startQueuing(t), ""
	s.Intercept(func(_ context.Context, call tap.Call) (any, error) {
		if in, ok := call.Input.(*sqs.SendMessageInput); ok {
			carried = *in.MessageSystemAttributes["AWSTraceHeader"].StringValue
		}
		return call.Do()
	})
	s.send(s.Token("A", auth.User), "PUT /v1/likes/post?item=X", "", func(r *http.Request) {
		//nolint:staticcheck // Lambda's runtime uses this very key.
		*r = *r.WithContext(context.WithValue(ctx, xray.LambdaTraceHeaderKey, "Root="+trace+";Parent=0123456789abcdef;Sampled=1"))
	})
	assert.Contains(t, carried, trace)

	require.NoError(t, daemon.SetDeadline(time.Now().Add(30*time.Second)))
	for seen, packet := map[string]bool{}, make([]byte, 64<<10); s.hasRedis() && !seen[tap.Redis] || !seen[tap.SQS] || !seen[tap.DynamoDB]; {
		n, _, err := daemon.ReadFrom(packet)
		require.NoError(t, err, "only %v were traced", seen)
		var segment struct {
			Name    string
			TraceID string `json:"trace_id"`
		}
		_, document, _ := strings.Cut(string(packet[:n]), "\n")
		require.NoError(t, json.Unmarshal([]byte(document), &segment))
		seen[segment.Name] = segment.TraceID == trace
	}
}

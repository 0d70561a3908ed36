package e2e

import (
	"compress/gzip"
	"encoding/base64"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/events"
	"github.com/likes/likes/pkg/internal/api/gateway"
	"github.com/stretchr/testify/assert"
)

func TestFilePassesTheGatewayCompressedForWhoeverTakesThat(t *testing.T) {
	t.Parallel()
	function, want := gateway.Adapt(start(t).Handler), string(must(os.ReadFile("../../api/web/files/like-emoji.json")))
	get := func(accepted string) events.APIGatewayV2HTTPResponse {
		event := events.APIGatewayV2HTTPRequest{RawPath: "/v1/like-emoji.json", Headers: map[string]string{"accept-encoding": accepted}}
		event.RequestContext.HTTP.Method = "GET"
		return must(function(ctx, event))
	}
	for _, accepted := range []string{"", "br", "gzip;q=0"} {
		assert.True(t, get(accepted).Body == want, accepted)
	}
	packed := get("br, gzip, deflate")
	assert.Equal(t, []any{true, "gzip", "Accept-Encoding"}, []any{packed.IsBase64Encoded, packed.Headers["Content-Encoding"], packed.Headers["Vary"]})
	unpacked := must(io.ReadAll(must(gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed.Body))))))
	assert.True(t, string(unpacked) == want)
}

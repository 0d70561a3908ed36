//go:build tools

package deploy

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/aws/aws-lambda-go/cfn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/service"
	"github.com/likes/likes/pkg/internal/test/testkit"
)

// mockParameterStore holds one SecureString.
func mockParameterStore(t *testing.T, name, value string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var asked tree
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&asked))
		assert.Equal(t, "AmazonSSM.GetParameter", r.Header.Get("X-Amz-Target"))
		assert.Equal(t, tree{"Name": name, "WithDecryption": true}, asked)
		assert.NoError(t, json.NewEncoder(w).Encode(tree{"Parameter": tree{"Name": name, "Type": "SecureString", "Value": value}}))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// deploy calls the function as CloudFormation calls a custom resource, and returns what it reports.
func (f *function) deploy(kind cfn.RequestType) (response cfn.Response) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		assert.NoError(f.t, json.NewDecoder(r.Body).Decode(&response))
	}))
	defer server.Close()
	request := tree{"RequestType": kind, "ResponseURL": server.URL, "LogicalResourceId": "RelayKeys", "PhysicalResourceId": "RelayKeys"}
	var reason json.RawMessage
	// Call fails on an answer that is no object, and CloudFormation reads only what is sent to its URL.
	_ = f.Call(f.t.Context(), request, &reason)
	return response
}

func TestRelayUnderTheRuntimeEmulator(t *testing.T) {
	key, secret, site := testkit.ECKey("k"), testkit.WebhookSecret(), testkit.NewReceiver(t)
	issuer := testkit.NewIssuer(t, "/login", "/keys")
	file := fmt.Appendf(nil, "issuers: [{issuer: %q, audience: site}]\nwebhooks: [{url: %q, secret: ssm:/likes/hook}]", issuer.Name, site.URL)
	s := testkit.New(t, func(p *service.Parts) { require.NoError(t, p.Config.ParseFile(file)) })
	binary, parameters := build(t, "RelayFunction"), "AWS_ENDPOINT_URL_SSM="+mockParameterStore(t, "/likes/hook", secret)
	start := func(env ...string) *function {
		f := run(t, binary, s, testkit.Endpoints(t), append(env, parameters)...)
		// The binary starts at its first invocation, in the emulator's directory.
		require.NoError(t, os.WriteFile(filepath.Join(f.emulator.Dir, "likes.yaml"), file, 0o600))
		return f
	}

	unset := start()
	assert.Contains(t, unset.deploy(cfn.RequestCreate).Reason, "deploy with likes deploy")
	assert.Equal(t, cfn.StatusSuccess, unset.deploy(cfn.RequestDelete).Status, "a broken stack can still be deleted")

	relay := start("LIKES_RELAY_QUEUE="+s.Config.RelayQueue, "LIKES_RELAY_DEAD_QUEUE="+s.Config.RelayDeadQueue)
	refused := relay.deploy(cfn.RequestCreate)
	assert.Equal(t, cfn.StatusFailed, refused.Status)
	assert.Contains(t, refused.Reason, "has no keys")
	issuer.Publish(key)
	require.Equal(t, cfn.StatusSuccess, relay.deploy(cfn.RequestUpdate).Status, relay.log.String())

	token := key.Sign(testkit.Claims{"iss": issuer.Name, "aud": "site", "sub": "ada"}, nil)
	must(s.Client(token).Like(t.Context(), client.Ref{Type: "post", Item: "X"}))
	s.Drain()
	var answer json.RawMessage
	require.NoError(t, relay.Call(t.Context(), event("sqs.json", s.Take(s.Config.RelayQueue)), &answer))
	assert.JSONEq(t, `{"batchItemFailures":[]}`, string(answer))
	require.Len(t, site.Posts(), 1)
	assert.True(t, site.Posts()[0].SignedWith(secret))

	input := at(properties("RelaySchedule")["Targets"].([]any)[0], "Input").(string)
	require.NoError(t, relay.Call(t.Context(), json.RawMessage(input), &answer))
	assert.EqualValues(t, 3, issuer.Fetches.Load())
}

package payload

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/tool/samconfig"
)

// These are the examples in RFC 8037.
const (
	publicKey  = `{"keys":[{"kty":"OKP","crv":"Ed25519","x":"11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo"}]}`
	privateKey = `{"keys":[{"kty":"OKP","crv":"Ed25519","d":"nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A","x":"11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo"}]}`
)

func write(t *testing.T, path, text string) string {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// deployed is what a function reads from its own directory.
func deployed(t *testing.T, path string, env samconfig.Env) (config.Config, bool) {
	settings, err := ReadSettings(path, env)
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, settings.PutIn(dir))
	c := config.Defaults()
	require.NoError(t, c.ReadFile(filepath.Join(dir, "likes.yaml")))
	return c, settings.NeedsRelay
}

func TestKeyFileGoesWithTheFunctionUnlessItIsPrivate(t *testing.T) {
	source := t.TempDir()
	file := write(t, filepath.Join(source, "site.yaml"), "issuers: [{issuer: me, audience: site, keys: keys/own.json}]")
	write(t, filepath.Join(source, "keys", "own.json"), publicKey)
	c, needsRelay := deployed(t, file, samconfig.Default)
	assert.Len(t, c.File.Issuers[0].Keys, 1)
	assert.False(t, needsRelay)

	write(t, filepath.Join(source, "keys", "own.json"), privateKey)
	_, err := ReadSettings(file, samconfig.Default)
	assert.ErrorContains(t, err, "private")
}

func TestEachStackGetsOnlyItsOwnWebhooks(t *testing.T) {
	t.Chdir(t.TempDir())
	const text = `
types: {video: {}, post: {}}
webhooks:
  - {url: "http://127.0.0.1:3000", secret: "env:HOOK"}
  - {url: "https://site.example", secret: "ssm:/likes/hook"}
`
	write(t, "likes.yaml", text)
	for _, c := range []struct {
		path   string
		env    samconfig.Env
		called []string
	}{
		{"likes.yaml", samconfig.Default, []string{"https://site.example"}},
		{"likes.yaml", "staging", nil},
		{"./likes.yaml", "staging", nil},
		{write(t, "site.yaml", text), "staging", nil},
		{"site.yaml", samconfig.Default, []string{"https://site.example"}},
		{write(t, "likes.staging.yaml", text), "staging", []string{"https://site.example"}},
	} {
		got, needsRelay := deployed(t, c.path, c.env)
		var called []string
		for _, hook := range got.File.Webhooks {
			called = append(called, hook.URL)
		}
		assert.Equal(t, []any{c.called, c.called != nil, []string{"video", "post"}}, []any{called, needsRelay, got.Types}, c)
	}
}

func TestWebhookThatCannotBeLeftOutStopsTheDeploy(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "likes.yaml", `
webhooks:
  - {url: "http://127.0.0.1:3000", secret: "env:HOOK", causes: &causes [live]}
  - {url: "https://site.example", secret: "ssm:/likes/hook", causes: *causes}
`)
	_, err := ReadSettings("likes.yaml", samconfig.Default)
	assert.ErrorContains(t, err, "without YAML's anchors")
}

func TestOnlyTheUsualFileMayBeMissing(t *testing.T) {
	t.Chdir(t.TempDir())
	_, err := ReadSettings("likes.yaml", samconfig.Default)
	assert.NoError(t, err)
	_, err = ReadSettings("typo.yaml", samconfig.Default)
	assert.ErrorContains(t, err, "typo.yaml")
}

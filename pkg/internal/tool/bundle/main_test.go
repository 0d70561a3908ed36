package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/internal/config"
)

// publicKey is the example in RFC 8037.
const publicKey = `{"keys":[{"kty":"OKP","crv":"Ed25519","x":"11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo"}]}`

func write(t *testing.T, path, text string) string {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestKeyFileGoesWithTheFunctionAndNeedsNoRelay(t *testing.T) {
	source, built := t.TempDir(), t.TempDir()
	write(t, filepath.Join(source, "keys", "own.json"), publicKey)
	require.NoError(t, bundle(write(t, filepath.Join(source, "site.yaml"), "issuers: [{issuer: me, audience: site, keys: keys/own.json}]"), built, false))

	t.Chdir(built)
	c, err := config.LoadDeployed(map[string]string{})
	require.NoError(t, err)
	assert.Len(t, c.File.Issuers[0].Keys, 1)
}

func TestFileThatNeedsTheRelayStopsABuildWithoutIt(t *testing.T) {
	for _, text := range []string{"issuers: [{issuer: 'https://a.example', audience: site}]", "webhooks: [{url: 'https://a.example', secret: 'ssm:/likes/a'}]"} {
		file := write(t, filepath.Join(t.TempDir(), "likes.yaml"), text)
		assert.ErrorContains(t, bundle(file, t.TempDir(), false), "add Relay=true")
		assert.NoError(t, bundle(file, t.TempDir(), true))
	}
}

func TestRelayParameterIsFoundHoweverItIsWritten(t *testing.T) {
	for text, on := range map[string]bool{
		`parameter_overrides = "Relay=true"`:                          true,
		`parameter_overrides = "Types=\"post\" Relay=\"true\""`:       true,
		"parameter_overrides = [\n  \"Relay=true\",\n]":               true,
		`# parameter_overrides = "Relay=true"`:                        false,
		`parameter_overrides = "Relay=\"false\" ChangeFeed=\"true\""`: false,
	} {
		assert.Equal(t, on, turnsRelayOn(write(t, filepath.Join(t.TempDir(), "samconfig.toml"), "[staging.deploy.parameters]\n"+text), "staging"), text)
		assert.False(t, turnsRelayOn(write(t, filepath.Join(t.TempDir(), "samconfig.toml"), "[staging.deploy.parameters]\n"+text), "default"))
	}
}

func TestOnlyTheUsualFileMayBeMissing(t *testing.T) {
	t.Chdir(t.TempDir())
	assert.NoError(t, bundle("likes.yaml", t.TempDir(), false))
	assert.ErrorContains(t, bundle("typo.yaml", t.TempDir(), false), "typo.yaml")
}

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBuildTakesOnlyAFileThatNeedsNoRelay(t *testing.T) {
	t.Chdir(t.TempDir())
	built := t.TempDir()
	for _, text := range []string{"issuers: [{issuer: 'https://a.example', audience: site}]", "webhooks: [{url: 'https://a.example', secret: 'ssm:/likes/a'}]"} {
		require.NoError(t, os.WriteFile("likes.yaml", []byte(text), 0o600))
		assert.ErrorContains(t, bundle(built), "only make deploy adds")
	}
	require.NoError(t, os.WriteFile("likes.yaml", []byte("types: {post: {}}"), 0o600))
	require.NoError(t, bundle(built))
	assert.FileExists(t, filepath.Join(built, "likes.yaml"))

	require.NoError(t, os.Remove("likes.yaml"))
	require.NoError(t, bundle(built))
	assert.NoFileExists(t, filepath.Join(built, "likes.yaml"))
}

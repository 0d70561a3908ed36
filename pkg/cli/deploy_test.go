package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// mockSam is the only program on the PATH. It prints its arguments with bars between them, and fails if it has a complaint.
func mockSam(t *testing.T, complaint string) {
	dir := t.TempDir()
	script := "#!/bin/sh\nIFS='|'\necho \"$*\"\n"
	if complaint != "" {
		script += "echo '" + complaint + "' >&2\nexit 1\n"
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "sam"), []byte(script), 0o700))
	t.Setenv("PATH", dir)
}

// unpack puts the command beside functions of a version, or beside none.
func unpack(t *testing.T, builtAs string) {
	dir, before := t.TempDir(), executable
	t.Cleanup(func() { executable = before })
	executable = filepath.Join(dir, "likes")
	require.NoError(t, os.WriteFile(executable, nil, 0o700))
	if builtAs != "" {
		require.NoError(t, os.Mkdir(filepath.Join(dir, "functions"), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "functions", "VERSION"), []byte(builtAs+"\n"), 0o600))
	}
}

func readyToDeploy(t *testing.T) {
	checkout(t, nil)
	unpack(t, version())
	mockSam(t, "")
	require.Zero(t, likes(t, "init", "--yes", "--preset", "blog").status)
}

func TestDeployWorksOutTheRelayAndKeepsEveryParameter(t *testing.T) {
	readyToDeploy(t)
	got := likes(t, "deploy")
	require.Zero(t, got.status, got.err)
	assert.Regexp(t, `\|--config-env\|default\|--parameter-overrides\|Size="small"\|.*Jwks="base64:.*\|Relay=false\n`, got.out)

	require.NoError(t, os.WriteFile("hooks.yaml", []byte("webhooks: [{url: 'https://a.example', secret: 'ssm:/likes/a'}]"), 0o600))
	got = likes(t, "deploy", "--config", "hooks.yaml", "--", "--parameter-overrides", "Relay=false UserBurst=3", "Tracing=false", "--profile", "p")
	assert.Regexp(t, `\|--config-env\|default\|--profile\|p\|.*Jwks=.*\|Relay=true\|UserBurst=3\|Tracing=false\n`, got.out)
}

func TestStagingIsDeployedWithoutTheRealSitesWebhook(t *testing.T) {
	readyToDeploy(t)
	const hooks = "webhooks: [{url: 'https://a.example', secret: 'ssm:/likes/a'}, {url: 'http://127.0.0.1:3000', secret: 'env:HOOK'}]"
	require.NoError(t, os.WriteFile("likes.yaml", []byte(hooks), 0o600))
	require.Zero(t, likes(t, "init", "--yes", "--env", "staging").status)
	assert.Contains(t, likes(t, "deploy").out, "Relay=true")

	staging := likes(t, "deploy", "--env", "staging")
	assert.Regexp(t, `(?s)the stack likes-\w+-staging\..*Relay=false`, staging.out)
	assert.Contains(t, staging.err, `"https://a.example" is left out, since it may be the first stack's`)
}

func TestDeployStopsAtWhatIsWrong(t *testing.T) {
	readyToDeploy(t)
	for args, cause := range map[string]string{
		"-- --parameter-overrides=Sise=small": `no parameter "Sise"`,
		"-- --config-env staging":             "with --env",
		"-- --template-file other.yaml":       "another stack than is checked",
		"--env staging":                       "likes init --env staging",
	} {
		got := likes(t, strings.Fields("deploy "+args)...)
		assert.Contains(t, got.err, cause)
		assert.NotContains(t, got.out, "deploy|")
	}
	unpack(t, "v0.0.1")
	assert.Contains(t, likes(t, "deploy").err, "are of version v0.0.1")
	unpack(t, "")
	assert.Contains(t, likes(t, "deploy").err, "run the likes in an unpacked archive")
	require.NoError(t, os.Remove("likes.yaml"))
	assert.Contains(t, likes(t, "deploy").err, "likes.yaml is missing")
	checkout(t, nil)
	assert.Contains(t, likes(t, "deploy").err, "where you ran likes init")
}

func TestDeployLeavesAnotherProjectsStackAlone(t *testing.T) {
	readyToDeploy(t)
	const shop = "[default.deploy.parameters]\nstack_name = 'shop'\n"
	require.NoError(t, os.WriteFile("samconfig.toml", []byte(shop+"# Jwks="), 0o600))
	got := likes(t, "deploy", "--no-check")
	assert.Contains(t, got.err, "another SAM project's")
	assert.NotContains(t, got.out, "deploy|")

	require.NoError(t, os.WriteFile("samconfig.toml", []byte(shop+`parameter_overrides = 'Jwks=""'`), 0o600))
	assert.Contains(t, likes(t, "deploy", "--no-check").out, "deploy|")
}

func TestFailedDeployNamesTheNextStep(t *testing.T) {
	readyToDeploy(t)
	const failed = `Error: Failed to create/update the stack: likes, Waiter encountered a terminal failure state: we matched expected path: `
	for complaint, step := range map[string]string{
		"Error: Unable to locate credentials":                                   "aws configure",
		"(ExpiredToken): The security token included in the request is expired": "aws sso login",
		"You must specify a region.":                                            "likes init --region",
		failed + `"ROLLBACK_COMPLETE"`:                                          "sam delete --stack-name likes-",
		failed + `"UPDATE_ROLLBACK_COMPLETE"`:                                   "gone back on the change",
		"Error: something new":                                                  "The cause is above",
	} {
		mockSam(t, complaint)
		got := likes(t, "deploy")
		assert.Equal(t, 1, got.status)
		assert.Contains(t, got.err, step)
	}
	t.Setenv("PATH", t.TempDir())
	assert.Contains(t, likes(t, "deploy").err, "install the AWS SAM CLI")
}

package cli

import (
	"encoding/base64"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/test/testkit"
	"github.com/likes/likes/pkg/internal/tool/samconfig"
)

var shipped = read("../../samconfig.toml")

func read(path string) string { return string(testkit.Must(os.ReadFile(path))) }

// checkout moves into a directory with the given files.
func checkout(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
}

// newCheckout returns the samconfig.toml that it begins with.
func newCheckout(t *testing.T) string {
	// Whoever has run init has its lines in their own file.
	fresh, _, _ := strings.Cut(shipped, "\nregion")
	fresh, _, _ = strings.Cut(fresh, "\nparameter_overrides")
	checkout(t, map[string]string{"samconfig.toml": fresh})
	return fresh
}

func answering(t *testing.T, input string, args ...string) outcome {
	var out, err testkit.Log
	status := run(&console{t.Context(), strings.NewReader(input), &out, &err}, args)
	return outcome{status, out.String(), err.String()}
}

func deployParameters(t *testing.T) map[string]any { return samParameters(t, "default", "deploy") }

func samParameters(t *testing.T, env, command string) map[string]any {
	var file map[string]any
	require.NoError(t, toml.Unmarshal([]byte(read("samconfig.toml")), &file))
	return file[env].(map[string]any)[command].(map[string]any)["parameters"].(map[string]any)
}

func TestInitReadiesANewCheckoutAndASecondRunChangesNothing(t *testing.T) {
	fresh := newCheckout(t)
	require.Zero(t, answering(t, "eu-west-1\n", "init").status)
	set := strings.TrimSpace(likes(t, "keygen").out)
	assert.Equal(t, "eu-west-1", deployParameters(t)["region"])
	assert.Equal(t, []any{`MonthlyBudget="100"`, `BotRules="report"`, `Jwks="base64:` + base64.StdEncoding.EncodeToString([]byte(set)) + `"`}, deployParameters(t)["parameter_overrides"])
	assert.True(t, strings.HasPrefix(read("samconfig.toml"), strings.TrimSpace(fresh)), "its comments stay")

	settings := config.Defaults()
	require.NoError(t, settings.ReadFile("likes.yaml"))
	assert.Equal(t, config.Defaults(), settings)

	all := func() string { return read("samconfig.toml") + read("likes.yaml") + read(keyFile) }
	before := all()
	assert.Regexp(t, `(?s)^Ready for likes deploy\.\n.*likes-token.*<like-button type="post"`, likes(t, "init", "--yes").out)
	assert.Equal(t, before, all())
}

func TestStartersExamplesWork(t *testing.T) {
	examples := regexp.MustCompile(`(?m)^# ([a-z]+:$|  )`).ReplaceAllString(string(starterFile), "$1")
	checkout(t, map[string]string{"samconfig.toml": "version = 0.1", "likes.yaml": examples})
	require.Zero(t, likes(t, "init", "--yes").status)
	assert.NotContains(t, deployParameters(t), "region")
	assert.Equal(t, examples, read("likes.yaml"))
}

func TestInitAsksBeforeItChangesAValue(t *testing.T) {
	const guided = "version = 0.1\r\n[default.deploy.parameters]\r\nregion = \"us-east-1\" # ours\r\n" +
		`parameter_overrides = "Jwks=\"base64:b3Vycw==\" CorsOrigins=\"https://a.example, https://b.example\" Size=\"full\" MonthlyBudget=none AlarmEmail=a@b"` + "\r\n[prod.deploy.parameters]\r\nregion = \"us-west-2\"\r\n"
	files := map[string]string{"samconfig.toml": guided, "likes.yaml": "webhooks: [{url: 'https://a.example', secret: 'ssm:/likes/a'}]"}
	for _, input := range []string{"", "n\n\n"} {
		checkout(t, files)
		assert.Contains(t, answering(t, input, "init", "--region", "eu-west-1", "--size", "small").err, "has region us-east-1. Change it to eu-west-1?")
		assert.Equal(t, guided, read("samconfig.toml"))
	}
	require.Zero(t, answering(t, "y\nYes\n", "init", "--region", "eu-west-1", "--size", "small").status)
	assert.Equal(t, map[string]any{
		"region": "eu-west-1", "parameter_overrides": []any{`Jwks="base64:b3Vycw=="`, `CorsOrigins="https://a.example, https://b.example"`, `Size="small"`, "MonthlyBudget=none", "AlarmEmail=a@b"},
	}, deployParameters(t))
	assert.Contains(t, read("samconfig.toml"), " # ours\r\n")
	assert.Contains(t, read("samconfig.toml"), `region = "us-west-2"`)
	assert.NoFileExists(t, keyFile, "the stack has its keys")
}

func TestInitNamesWhatIsWrongAndWritesNothing(t *testing.T) {
	for cause, files := range map[string]map[string]string{
		"samconfig.toml: line 2": {"samconfig.toml": "version = 0.1\nregion = eu"},
		"likes.yaml":             {"samconfig.toml": "", "likes.yaml": "typos: {}"},
		"as Name=value":          {"samconfig.toml": "[default.deploy.parameters]\nparameter_overrides = 'file://parameters.yaml'"},
		`"Ireland" is not`:       {"samconfig.toml": ""},
	} {
		checkout(t, files)
		got := answering(t, "Ireland\n", "init")
		assert.Equal(t, 1, got.status)
		assert.Contains(t, got.err, cause)
		assert.Len(t, testkit.Must(os.ReadDir(".")), len(files), cause)
	}
}

func TestEachPresetIsReadyToDeployAndItsHTMLNamesItsType(t *testing.T) {
	for preset, want := range map[string]struct {
		size, kind string
		visitors   bool
	}{"blog": {"small", "post", true}, "forum": {"small", "post", false}, "chat": {"full", "message", false}} {
		button := `<like-button type="` + want.kind + `"`
		if preset == "blog" {
			button = "<like-button>"
		}
		for _, how := range [][]string{{"", "init", "--yes", "--preset", preset}, {"\n" + strings.ToUpper(preset) + "\n", "init"}} {
			newCheckout(t)
			got := answering(t, how[0], how[1:]...)
			require.Zero(t, got.status, got.err)
			assert.Contains(t, deployParameters(t)["parameter_overrides"], `Size="`+want.size+`"`)
			assert.Contains(t, got.out, button)
			assert.Equal(t, !want.visitors, strings.Contains(got.out, "likes-token"))
			settings := config.Defaults()
			require.NoError(t, settings.ReadFile("likes.yaml"))
			assert.Equal(t, want.visitors, settings.ByType()[want.kind].Visitors())
			assert.Equal(t, outcome{0, "Nothing was found that would stop a deploy.\n", "Warning: AlarmEmail is empty, so nobody is told if the budget closes the stack.\n"}, likes(t, "check"))
		}
	}
}

func TestPresetReplacesOnlyAFileThatNobodyHasEdited(t *testing.T) {
	newCheckout(t)
	assert.Contains(t, likes(t, "init", "--yes", "--preset", "shop").err, "not one of the presets")
	assert.NoFileExists(t, keyFile)
	for _, flags := range []string{"", "--preset blog", "--preset chat --size small"} {
		require.Zero(t, likes(t, strings.Fields("init --yes "+flags)...).status, flags)
	}
	assert.Contains(t, deployParameters(t)["parameter_overrides"], `Size="small"`)
	own := read("likes.yaml") + "# ours\n"
	require.NoError(t, os.WriteFile("likes.yaml", []byte(own), 0o600))
	assert.Contains(t, likes(t, "init", "--yes", "--preset", "blog").err, "settings of your own")
	assert.Equal(t, own, read("likes.yaml"))
}

func TestSecondEnvironmentIsAStackWithItsOwnKey(t *testing.T) {
	newCheckout(t)
	require.Zero(t, likes(t, "init", "--yes", "--preset", "blog", "--region", "eu-west-1").status)
	first, firstText := deployParameters(t), read("samconfig.toml")
	assert.Contains(t, likes(t, "check", "--env", "staging").err, "likes init --env staging")
	assert.Equal(t, 2, likes(t, "init", "--env", "../x").status)

	assert.Contains(t, likes(t, "init", "--yes", "--env", "staging").out, "Ready for likes deploy --env staging.")
	assert.True(t, strings.HasPrefix(read("samconfig.toml"), firstText))
	assert.Equal(t, map[string]any{"stack_name": "likes-staging"}, samParameters(t, "staging", "global"))
	build := samParameters(t, "default", "build")
	build["build_dir"], first["template_file"] = ".aws-sam/build-staging", ".aws-sam/build-staging/template.yaml"
	assert.Equal(t, build, samParameters(t, "staging", "build"))
	assert.EqualValues(t, "staging", samconfig.BuiltInto("/likes/.aws-sam/build-staging/LikeFunction"))
	assert.EqualValues(t, "default", samconfig.BuiltInto("/likes/.aws-sam/build/LikeFunction"))
	assert.Contains(t, likes(t, "token", "--admin", "--env", "stagin").err, "likes init --env stagin")
	set := strings.TrimSpace(likes(t, "keygen", "--key", "likes-key.staging.json").out)
	first["parameter_overrides"] = []any{`Size="small"`, `MonthlyBudget="5"`, `BotRules="report"`, `Jwks="base64:` + base64.StdEncoding.EncodeToString([]byte(set)) + `"`}
	assert.Equal(t, first, samParameters(t, "staging", "deploy"))
	assert.NotEqual(t, read(keyFile), read("likes-key.staging.json"))
	header := func(flags ...string) string {
		return strings.Split(likes(t, append([]string{"token", "--admin"}, flags...)...).out, ".")[0]
	}
	assert.Equal(t, header("--key", "likes-key.staging.json"), header("--env", "staging"))
	assert.NotEqual(t, header(), header("--env", "staging"))

	require.NoError(t, os.WriteFile("likes.staging.yaml", []byte("typos: {}"), 0o600))
	assert.Contains(t, likes(t, "check", "--env", "staging").err, "likes.staging.yaml")
	assert.Zero(t, likes(t, "check").status)
}

func TestPresetChangesNoStackUnasked(t *testing.T) {
	newCheckout(t)
	require.Zero(t, likes(t, "init", "--yes", "--preset", "blog", "--region", "eu-west-1").status)
	blog, first := read("likes.yaml"), deployParameters(t)
	require.Zero(t, likes(t, "init", "--yes", "--env", "staging", "--preset", "chat").status)
	assert.Contains(t, read("likes.staging.yaml"), "reactions: any")
	assert.Contains(t, answering(t, "\n", "init", "--preset", "chat").err, "likes.yaml has the preset blog. Change it to chat?")
	assert.Equal(t, []any{blog, first}, []any{read("likes.yaml"), deployParameters(t)})
	assert.Contains(t, likes(t, "init", "--yes", "--preset", "chat").out, "Changed the preset from blog to chat.\nChanged Size from small to full.")
	require.Zero(t, likes(t, "init", "--yes", "--size", "small").status)
	assert.NotContains(t, likes(t, "init", "--yes", "--preset", "chat").out, "Changed")

	// A stack of the first release is full, and has no likes.yaml.
	const old = "[default.deploy.parameters]\nregion = 'eu-west-1'\nparameter_overrides = 'Jwks=base64:b3Vycw== MonthlyBudget=none AlarmEmail=a@b CorsOrigins=*'"
	checkout(t, map[string]string{"samconfig.toml": old})
	assert.Empty(t, answering(t, "blog\n", "init").err)
	assert.Contains(t, answering(t, "\n", "init", "--preset", "blog").err, "has Size full. Change it to small?")
	assert.Equal(t, old, read("samconfig.toml"))
}

func TestInitAsksForTheBudgetTheEmailAndTheOrigin(t *testing.T) {
	want := []any{`Size="small"`, `MonthlyBudget="7.50"`, `AlarmEmail="me@example.com"`, `CorsOrigins="https://example.com"`}
	for input, flags := range map[string]string{
		"\n$7.50\nme@example.com\nhttps://Example.com/\n": "",
		"": "--yes --budget 7.50 --email me@example.com --origin https://example.com",
	} {
		newCheckout(t)
		require.Zero(t, answering(t, input, strings.Fields("init --preset blog "+flags)...).status)
		assert.Subset(t, deployParameters(t)["parameter_overrides"], want)
	}
	for flags, cause := range map[string]string{"--budget 0": "US dollars", "--email me": "no email", "--origin example.com": "no page's origin"} {
		fresh := newCheckout(t)
		assert.Contains(t, likes(t, strings.Fields("init --yes "+flags)...).err, cause)
		assert.Equal(t, fresh, read("samconfig.toml"))
	}
}

package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/internal/test/testkit"
)

func TestInitKeepsAnyKeyOutOfGitAndNamesEachStackApart(t *testing.T) {
	stackName := func() string { return regexp.MustCompile(`stack_name = .*`).FindString(read("samconfig.toml")) }
	checkout(t, map[string]string{".gitignore": "public"})
	for range 2 {
		require.Zero(t, likes(t, "init", "--yes").status)
	}
	assert.Equal(t, "public\nlikes-key.json\n", read(".gitignore"))

	first, key := stackName(), read("likes-key.json")
	checkout(t, map[string]string{"likes-key.json": key})
	require.Zero(t, likes(t, "init", "--yes").status)
	assert.Equal(t, "likes-key.json\n", read(".gitignore"))
	assert.NotEqual(t, first, stackName())
	assert.Equal(t, "likes: --key and LIKES_KEY take the path of a key's file, and not its text\n", likes(t, "token", "--user", "a", "--key", key).err)
}

func TestInitKeepsTheKeyOutOfGitThoughALaterLineLetsItIn(t *testing.T) {
	checkout(t, map[string]string{".gitignore": "*.json\n!/likes*\n"})
	for range 2 {
		require.Zero(t, likes(t, "init", "--yes").status)
	}
	assert.Equal(t, "*.json\n!/likes*\nlikes-key.json\n", read(".gitignore"))
}

func TestInitLeavesADirectoryThatJekyllWouldCopy(t *testing.T) {
	for path, isCopied := range map[string]bool{"likes": true, "ops/likes": true, "_likes": false, ".ops/likes": false} {
		checkout(t, map[string]string{"_config.yml": ""})
		require.NoError(t, os.MkdirAll(path, 0o700))
		t.Chdir(path)
		assert.Equal(t, isCopied, strings.Contains(likes(t, "init", "--yes").err, "might be published"), path)
		assert.Equal(t, !isCopied, exists("likes-key.json"), path)
	}
}

func TestInitLeavesADirectoryThatIsPublishedOrAnotherStacks(t *testing.T) {
	for _, c := range []struct{ name, text, cause string }{
		{"samconfig.toml", "[default.global.parameters]\nstack_name = 'shop'", "another SAM project's"},
		{"samconfig.yaml", "", "another SAM project's"},
		{"template.yaml", "Resources: {}", "another SAM project's"},
		{"index.html", "", "might be published"},
		{"_config.yml", "", "might be published"},
	} {
		checkout(t, map[string]string{c.name: c.text})
		assert.Contains(t, likes(t, "init", "--yes").err, c.cause)
		assert.Len(t, testkit.Must(os.ReadDir(".")), 1)
		assert.Equal(t, c.text, read(c.name))
	}
}

func TestInitAddsNoEnvironmentIfTheFirstOnesSizeCannotBeRead(t *testing.T) {
	const text = "[default.deploy.parameters]\nparameter_overrides = 'file://parameters.yaml'"
	checkout(t, map[string]string{"samconfig.toml": text})
	assert.Contains(t, likes(t, "init", "--yes", "--env", "staging").err, "as Name=value")
	assert.Equal(t, text, read("samconfig.toml"))
}

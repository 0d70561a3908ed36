package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/service"
	"github.com/likes/likes/pkg/internal/test/testkit"
	"github.com/likes/likes/pkg/internal/tool/tap"
)

func smallStack(t *testing.T) *testkit.Stack {
	return testkit.New(t, func(p *service.Parts) { p.Config.Size = config.Small })
}

func TestInitSetsTheSizeAndAsksBeforeItChangesIt(t *testing.T) {
	checkout(t, map[string]string{"samconfig.toml": "version = 0.1"})
	refused := likes(t, "init", "--yes", "--size", "tiny")
	assert.Equal(t, 1, refused.status)
	assert.Contains(t, refused.err, "it takes full or small")
	assert.NoFileExists(t, keyFile)

	for _, step := range []struct{ input, args, want string }{
		{"\n", "init --size small", "small"}, {"", "init --yes", "small"}, {"\nn\n", "init --size full", "small"}, {"\ny\n", "init --size full", "full"},
	} {
		require.Zero(t, answering(t, step.input, strings.Fields(step.args)...).status)
		assert.Contains(t, deployParameters(t)["parameter_overrides"], `Size="`+step.want+`"`, step)
	}
}

func TestDoctorPassesASmallStackWithoutAskingForRedis(t *testing.T) {
	t.Parallel()
	p := patient{Stack: smallStack(t)}
	got, _ := p.examine(t)
	assert.Zero(t, got.status, got.out)
	assert.Regexp(t, `(?s)ok    DynamoDB.*ok    SQS.*ok    like stored.*ok    like read.*ok    like removed`, got.out)
	assert.NotContains(t, got.out, "Redis")
	p.requireNoLike(t)
}

func TestDoctorNamesASmallStackThatCanOnlyQueue(t *testing.T) {
	t.Parallel()
	p := patient{Stack: smallStack(t)}
	p.Contend()
	got, failed := p.examine(t)
	assert.Equal(t, []string{"like shown"}, failed, got.out)
	assert.Contains(t, got.out, "cannot write to DynamoDB")
	p.requireNoLike(t)
}

func TestStatusOfASmallStackFailsOnlyForWhatItHas(t *testing.T) {
	t.Parallel()
	p := patient{Stack: smallStack(t)}
	args := []string{"status", "--url", p.Serve(), "--token", p.Admin.Token}
	got := likes(t, args...)
	assert.Zero(t, got.status, got.out)
	assert.Regexp(t, `^Size +small, with no Redis\nDynamoDB +ok`, got.out)

	p.failCalls(func(call tap.Call) bool { return call.Service == tap.DynamoDB })
	got = likes(t, args...)
	assert.Equal(t, 1, got.status)
	assert.Regexp(t, `DynamoDB +DOWN`, got.out)
}

func TestSmallDevKeepsItsDataThroughAKillAndAChangeOfSize(t *testing.T) {
	ctx, dir := t.Context(), filepath.Join(t.TempDir(), "data")
	first := startDev(t, "--size", "small", "--data", dir)
	first.likeX(t, 3)
	first.awaitQueues(t)
	assert.EqualValues(t, 4, *testkit.Must(first.admin.As("ada").Like(ctx, x)).Count)
	// No queue ever held that like, so only the tables' journal can bring it back.
	killed := leftByAKill(t, dir)
	assert.Contains(t, likes(t, "status", "--url", first.url).out, "small, with no Redis")
	require.Zero(t, first.stop())

	for size, data := range map[string]string{"small": killed, "full": dir} {
		d := startDev(t, "--size", size, "--data", data)
		assert.EqualValues(t, 4, d.storedX(t), size)
		assert.Zero(t, likes(t, "verify", "--url", d.url).status, size)
	}
	assert.Contains(t, likes(t, "dev", "--size", "small", "--redis", "redis://127.0.0.1:1").err, "has no Redis")
}

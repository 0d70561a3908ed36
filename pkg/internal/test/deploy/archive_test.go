//go:build tools

package deploy

import (
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// copyingSam keeps what it would upload: the directory of the template, which is its third argument.
const copyingSam = "#!/bin/sh\nexec %s -R \"${3%%/*}\" %s\n"

func TestArchiveDeploysFromAnEmptyDirectoryWithNoGo(t *testing.T) {
	dist, site, tools := t.TempDir(), t.TempDir(), t.TempDir()
	run := func(dir string, env []string, command ...string) string {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir, cmd.Env = dir, env
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, string(out))
		return string(out)
	}
	platform := runtime.GOOS + "-" + runtime.GOARCH
	name := "likes-v9.8.7-" + platform
	run(root, nil, "make", "dist", "VERSION=v9.8.7", "PLATFORMS="+platform, "DIST="+dist)
	archive := must(os.ReadFile(filepath.Join(dist, name+".tar.gz")))
	assert.Equal(t, fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(archive), name), string(must(os.ReadFile(filepath.Join(dist, "SHA256SUMS")))))
	run(dist, nil, "tar", "-xzf", name+".tar.gz")

	uploaded := filepath.Join(t.TempDir(), "uploaded")
	require.NoError(t, os.WriteFile(filepath.Join(tools, "sam"), fmt.Appendf(nil, copyingSam, must(exec.LookPath("cp")), uploaded), 0o700))
	likes, env := filepath.Join(tools, "likes"), []string{"PATH=" + tools, "AWS_EC2_METADATA_DISABLED=true"}
	require.NoError(t, os.Symlink(filepath.Join(dist, name, "likes"), likes))
	assert.Equal(t, "v9.8.7\n", run(site, env, likes, "--version"))
	run(site, env, likes, "init", "--yes", "--preset", "blog")
	run(site, env, likes, "deploy")
	assert.Equal(t, []string{".gitignore", "likes-key.json", "likes.yaml", "samconfig.toml"}, namesIn(site))

	template := must(os.ReadFile(filepath.Join(uploaded, "template.yaml")))
	assert.Equal(t, must(os.ReadFile(root+"template.yaml")), template)
	functions := regexp.MustCompile(`(?m)CodeUri: (\S+)$`).FindAllStringSubmatch(string(template), -1)
	require.Len(t, functions, strings.Count(string(template), "AWS::Serverless::Function"))
	for _, codeURI := range functions {
		dir := filepath.Join(uploaded, codeURI[1])
		assert.Equal(t, []string{"bootstrap", "likes.yaml"}, namesIn(dir))
		assert.Equal(t, must(os.ReadFile(filepath.Join(site, "likes.yaml"))), must(os.ReadFile(filepath.Join(dir, "likes.yaml"))))
		assert.NotZero(t, must(os.Stat(filepath.Join(dir, "bootstrap"))).Mode()&0o001, "Lambda runs it as another user")
		binary := must(elf.Open(filepath.Join(dir, "bootstrap")))
		assert.Equal(t, elf.EM_AARCH64, binary.Machine)
		require.NoError(t, binary.Close())
	}
}

func namesIn(dir string) (names []string) {
	for _, entry := range must(os.ReadDir(dir)) {
		names = append(names, entry.Name())
	}
	return names
}

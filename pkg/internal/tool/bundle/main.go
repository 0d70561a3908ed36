// Bundle checks a likes.yaml and puts it, with its key files, beside a function's binary, so that a bad file stops the build.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/tool/samconfig"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: bundle FILE DIRECTORY, where an empty FILE is that of the environment that DIRECTORY belongs to")
		os.Exit(2)
	}
	env := cmp.Or(samconfig.Env(os.Getenv("LIKES_ENV")), samconfig.BuiltInto(os.Args[2]))
	if err := bundle(cmp.Or(os.Args[1], env.Settings()), os.Args[2], os.Getenv("RELAY") == "true" || turnsRelayOn(samconfig.FileName, env)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// turnsRelayOn leaves a file that it cannot read for sam to judge.
func turnsRelayOn(path string, env samconfig.Env) bool {
	text, _ := os.ReadFile(path)
	sam, err := samconfig.Parse(text, env)
	return err == nil && sam.Parameter("Relay") == "true"
}

func bundle(path, dir string, relayOn bool) error {
	settings := config.Defaults()
	if err := settings.ReadFile(path); errors.Is(err, fs.ErrNotExist) && path == config.FileName {
		// The usual file is optional, but one from an earlier build must not stay.
		return os.RemoveAll(filepath.Join(dir, config.FileName))
	} else if err != nil {
		return err
	}
	if settings.File.NeedsRelay() && !relayOn {
		return fmt.Errorf("%s has webhooks or keys to fetch, so no function would start without the relay: run likes init, with any --env, to add Relay=true "+
			"to %s or, if you give it to sam deploy yourself, build with RELAY=true", path, samconfig.FileName)
	}
	err := copyFile(path, filepath.Join(dir, config.FileName))
	for _, issuer := range settings.File.Issuers {
		if !issuer.Fetched() {
			err = errors.Join(err, copyFile(filepath.Join(filepath.Dir(path), issuer.KeysFile), filepath.Join(dir, issuer.KeysFile)))
		}
	}
	return err
}

func copyFile(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), os.WriteFile(to, data, 0o644))
}

// Bundle is sam build's step that checks a likes.yaml and puts it, with its key files, beside a function's binary.
package main

import (
	"fmt"
	"os"

	"github.com/likes/likes/pkg/internal/tool/payload"
	"github.com/likes/likes/pkg/internal/tool/samconfig"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: bundle DIRECTORY")
		os.Exit(2)
	}
	if err := bundle(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func bundle(dir string) error {
	env := samconfig.BuiltInto(dir)
	settings, err := payload.ReadSettings(env.Settings(), env)
	if err != nil {
		return err
	}
	if settings.NeedsRelay {
		return fmt.Errorf("%s has webhooks or keys to fetch, so no function would start without the relay, "+
			"which only make deploy adds", env.Settings())
	}
	return settings.PutIn(dir)
}

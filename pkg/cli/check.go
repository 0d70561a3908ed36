package cli

import (
	"cmp"
	"fmt"

	"github.com/likes/likes/pkg/internal/tool/preflight"
	"github.com/likes/likes/pkg/internal/tool/samconfig"
)

type checkCommand struct {
	Config  string `placeholder:"FILE" help:"The types, issuers and webhooks (default likes.yaml, or the environment's own)."`
	Offline bool   `help:"Do not try to fetch the login providers' keys."`
	Relay   bool   `env:"RELAY" hidden:"" help:"Relay=true is given to sam deploy, and not in samconfig.toml."`
	environment
}

func (k checkCommand) Run(c *console) error {
	sam, err := samconfig.Read(k.Env)
	if err != nil {
		return err
	}
	if !sam.HasEnv() {
		return fmt.Errorf("%s has no environment %s; %s adds it", samconfig.FileName, k.Env, k.Env.InitCommand())
	}
	plan := preflight.Plan{Template: "template.yaml", Settings: cmp.Or(k.Config, k.Env.Settings()), Env: k.Env, Parameters: sam.Parameters(), Offline: k.Offline}
	if k.Relay {
		plan.Parameters["Relay"] = "true"
	}
	warnings, err := plan.Check(c.ctx)
	for _, warning := range warnings {
		c.notef("Warning: %s.", warning)
	}
	if err == nil {
		c.printf("Nothing was found that would stop a deploy.")
	}
	return err
}

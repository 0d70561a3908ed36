package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/likes/likes/pkg/internal/tool/payload"
	"github.com/likes/likes/pkg/internal/tool/samconfig"
)

const overridesFlag = "--parameter-overrides"

// executable is empty where the system does not tell it.
var executable, _ = os.Executable()

type deployCommand struct {
	checkCommand
	NoCheck bool     `help:"Do not run likes check first."`
	Args    []string `arg:"" optional:"" help:"After --, arguments for sam deploy."`
}

func (d deployCommand) Run(c *console) error {
	sam, err := d.samconfig()
	if err != nil {
		return err
	}
	if isForeign(sam) {
		return errForeignProject
	}
	args, err := takeOverrides(sam, d.Args)
	if err != nil {
		return err
	}
	c.printf("Deploying Likes %s as the stack %s.", version(), sam.StackName)
	if !d.NoCheck {
		if err := d.check(c, sam); err != nil {
			return err
		}
	}
	path := cmp.Or(d.Config, d.Env.Settings())
	if !exists(path) {
		return fmt.Errorf("%s is missing, so the stack would lose its types and webhooks; put it back, or have likes init write one", path)
	}
	settings, err := payload.ReadSettings(path, d.Env)
	if err != nil {
		return err
	}
	if err := sam.Override("Relay=" + strconv.FormatBool(settings.NeedsRelay)); err != nil {
		return err
	}
	if err := c.upload(sam, settings, args); err != nil {
		return err
	}
	c.printf("\nThe stack's address is the output Url, above. With it, try each part of the stack:\n\n  likes doctor --url URL --token \"$(%s --admin --user me)\"", d.Env.Command("likes token"))
	return nil
}

// upload works in a directory of its own, so that nothing else of the owner's, such as their key, can go along.
func (c *console) upload(sam *samconfig.File, settings payload.Settings, args []string) error {
	functions, err := payload.FindFunctions(executable, version())
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "likes-deploy-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	template, err := functions.Stage(dir, settings)
	if err != nil {
		return err
	}
	// sam would look for a relative path beside the template.
	file, err := filepath.Abs(samconfig.FileName)
	if err != nil {
		return err
	}
	ours := []string{"deploy", "--template-file", template, "--config-file", file, "--config-env", string(sam.Env)}
	// Parameters on sam's command line replace all of those in its file.
	return c.runSam(sam, slices.Concat(ours, args, []string{overridesFlag}, sam.Overrides()))
}

// takeOverrides moves the parameters among sam's arguments into the file's, and returns the other arguments.
func takeOverrides(sam *samconfig.File, args []string) (others []string, err error) {
	inOverrides := false
	for _, arg := range args {
		if strings.HasPrefix(arg, "--config-") || strings.HasPrefix(arg, "--template") || arg == "-t" {
			return nil, fmt.Errorf("%.64s would deploy another stack than is checked; name the environment with --env", arg)
		}
		if strings.HasPrefix(arg, "-") {
			inOverrides = strings.HasPrefix(arg, overridesFlag)
		}
		if !inOverrides {
			others = append(others, arg)
			continue
		}
		if err := sam.Override(strings.TrimPrefix(strings.TrimPrefix(arg, overridesFlag), "=")); err != nil {
			return nil, err
		}
	}
	return others, nil
}

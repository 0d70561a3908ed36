package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/tool/samconfig"
)

var regionName = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+-\d+$`)

type initCommand struct {
	Preset string `placeholder:"blog|forum|chat" help:"Write the likes.yaml and the size that suit this kind of site."`
	Region string `help:"The AWS region to deploy to, such as eu-west-1."`
	Size   string `placeholder:"full|small" help:"The stack's size. A small one has no Redis, and costs about $1 a month while idle (default: as it is, or full)."`
	Budget string `placeholder:"DOLLARS" help:"What a month may cost, or none (default: as it is, or 5 for a small stack and 100 for a full one)."`
	Email  string `placeholder:"ADDRESS" help:"Who is told of alarms and of the budget."`
	Origin string `placeholder:"URL" help:"The site whose pages may call the stack, such as https://example.com."`
	Yes    bool   `help:"Ask nothing, and agree to every change."`
	environment

	answers *bufio.Scanner
}

func (*initCommand) Help() string {
	return "It writes likes.yaml, samconfig.toml and a key, which it adds to .gitignore. It is safe to repeat: it keeps a key and a likes.yaml that are there, and asks before it changes a value in samconfig.toml."
}

func (i *initCommand) Run(c *console) error {
	if i.Size != "" && i.Size != config.Full && i.Size != config.Small {
		return fmt.Errorf("--size is %q; it takes %s or %s", i.Size, config.Full, config.Small)
	}
	i.answers = bufio.NewScanner(c.in)
	sam, err := ownSamconfig(i.Env)
	if err != nil {
		return err
	}
	before, settings := sam.Text, config.Defaults()
	if err := settings.ReadOptionalFile(i.Env.Settings()); err != nil {
		return err
	}
	if !sam.HasEnv() {
		if err := sam.AddEnv(); err != nil {
			return err
		}
	}
	if err := i.setRegion(c, sam); err != nil {
		return err
	}
	path, newSettings, err := i.settingsFile(c, sam)
	if err == nil && newSettings != nil {
		settings = config.Defaults()
		err = settings.ParseFile(newSettings)
	}
	if err == nil {
		err = i.setParameters(c, sam)
	}
	if err == nil && newSettings != nil {
		err = c.writeFile(path, newSettings)
	}
	if err == nil && !bytes.Equal(before, sam.Text) {
		err = c.writeFile(samconfig.FileName, sam.Text)
	}
	if err == nil {
		i.printNextSteps(c, settings)
	}
	return err
}

func (c *console) writeFile(path string, text []byte) error {
	err := os.WriteFile(path, text, 0o644)
	if err == nil {
		c.printf("Wrote %s.", path)
	}
	return err
}

// ask returns "" at the end of the input.
func (i *initCommand) ask(c *console, format string, args ...any) string {
	_, _ = fmt.Fprintf(c.err, format+" ", args...)
	i.answers.Scan()
	return strings.TrimSpace(i.answers.Text())
}

// mayChange asks, unless there is no value yet. It tells of a change that --yes has agreed to.
func (i *initCommand) mayChange(c *console, file, name, written, wanted string) bool {
	if written == wanted || written == "" {
		return written != wanted
	}
	if !i.Yes {
		answer := strings.ToLower(i.ask(c, "%s has %s %s. Change it to %s? [y/N]", file, name, written, wanted))
		if answer != "y" && answer != "yes" {
			c.printf("Kept %s %s.", name, written)
			return false
		}
	}
	c.printf("Changed %s from %s to %s.", name, written, wanted)
	return true
}

func (i *initCommand) setRegion(c *console, sam *samconfig.File) error {
	region := cmp.Or(i.Region, sam.Region)
	if region == "" && !i.Yes {
		region = i.ask(c, "AWS region, or Enter for that of your AWS profile:")
	}
	if region != "" && !regionName.MatchString(region) {
		return fmt.Errorf("%q is not the name of a region, such as eu-west-1", region)
	}
	if !i.mayChange(c, samconfig.FileName, "region", sam.Region, region) {
		return nil
	}
	return sam.SetRegion(region)
}

func (i *initCommand) setParameters(c *console, sam *samconfig.File) error {
	size := sam.Parameter("Size")
	if mayBeDeployed(sam) && i.Preset != "" {
		size = cmp.Or(size, config.Full)
	}
	if i.Size != "" && i.mayChange(c, samconfig.FileName, "Size", size, i.Size) {
		if err := sam.SetParameter("Size", i.Size); err != nil {
			return err
		}
	}
	if err := i.setOwnersChoices(c, sam); err != nil {
		return err
	}
	key := i.Env.Own(keyFile)
	if err := keepOutOfGit(key); err != nil {
		return err
	}
	// Keys that are named may be in use, and so may the stack's rules.
	if mayBeDeployed(sam) {
		if !exists(key) {
			c.printf("Jwks is set, so no key was made. likes token needs the %s that goes with it.", key)
		}
		return nil
	}
	set, made, err := keySet(key)
	if err != nil {
		return err
	}
	if made {
		c.printf("Wrote %s. It signs admins' tokens: keep it secret, and keep a copy.", key)
	}
	if sam.Parameter("BotRules") == "" {
		err = sam.SetParameter("BotRules", config.Report)
	}
	return errors.Join(err, sam.SetParameter("Jwks", asParameter(set)))
}

// mayBeDeployed is true once the stack has keys.
func mayBeDeployed(sam *samconfig.File) bool { return sam.Parameter("Jwks") != "" }

package samconfig

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/likes/likes/pkg/internal/config"
)

// Env names one of SAM's environments. Each is a stack with its own parameters and its own key.
type Env string

// Default is the one that sam takes unless it is told another.
const Default Env = "default"

var envName = regexp.MustCompile(`^[a-z][a-z0-9-]{0,19}$`)

// Validate keeps the name fit for a stack, a file and a table of TOML.
func (e Env) Validate() error {
	if !envName.MatchString(string(e)) || e == "version" {
		return fmt.Errorf("%.64q cannot name an environment; take up to 20 small letters, digits and hyphens, such as staging", string(e))
	}
	return nil
}

// Own is the environment's own version of a file: likes.staging.yaml for likes.yaml.
func (e Env) Own(name string) string {
	if e == Default {
		return name
	}
	return strings.Replace(name, ".", "."+string(e)+".", 1)
}

// Settings is the likes.yaml that the environment is built with: its own, if it has one.
func (e Env) Settings() string {
	if _, err := os.Stat(e.Own(config.FileName)); err != nil {
		return config.FileName
	}
	return e.Own(config.FileName)
}

// Webhooks gives those of the file at path that the environment's stack calls, and says why it calls no other.
// The addresses in any other file may be the real site's, so a second stack calls only those in a file of its own.
func (e Env) Webhooks(file config.File, path string) (called []config.Webhook, reasons []string) {
	isBorrowed := e != Default && filepath.Base(path) != e.Own(config.FileName)
	for _, hook := range file.Webhooks {
		switch {
		case hook.Secret.Store == config.SecretInEnv:
			reasons = append(reasons, fmt.Sprintf("the webhook %q is left out, since a secret in env: is for likes dev; a stack takes ssm:/PATH", hook.Name))
		case isBorrowed:
			reasons = append(reasons, fmt.Sprintf("the webhook %q is left out, since it may be the first stack's; %s would take those of %s", hook.Name, e, e.Own(config.FileName)))
		default:
			called = append(called, hook)
		}
	}
	return called, reasons
}

// Command spells a command, such as likes init, so that it is about the environment.
func (e Env) Command(command string) string {
	if e == Default {
		return command
	}
	return command + " --env " + string(e)
}

// buildPrefix begins the directory of each environment but the default. With one directory for all, sam deploy would send whichever was built last.
const buildPrefix = "build-"

// BuiltInto is the environment that a function's build directory, such as .aws-sam/build-staging/LikeFunction, belongs to. sam tells a build nothing else of it.
func BuiltInto(dir string) Env {
	if name, isOwn := strings.CutPrefix(filepath.Base(filepath.Dir(dir)), buildPrefix); isOwn {
		return Env(name)
	}
	return Default
}

// HasEnv reports whether the file has any table for its environment. It needs none for the default.
func (f *File) HasEnv() bool { return f.Env == Default || f.table(string(f.Env)) != nil }

// AddEnv gives a new environment the default's way of building and deploying, since sam lets none inherit from another. Of the
// template's parameters it takes only Size: the others may name the first stack's keys, tables or network.
func (f *File) AddEnv() error {
	first, err := Parse(f.Text, Default)
	if err != nil {
		return err
	}
	text, stack := slices.Clone(f.Text), cmp.Or(first.StackName, "likes")
	built := ".aws-sam/" + buildPrefix + string(f.Env)
	own := map[string]map[string]any{"global": {"stack_name": stack + "-" + string(f.Env)}}
	// Only a clone builds with sam.
	if first.table(string(Default), "build") != nil {
		own["build"] = map[string]any{"build_dir": built}
		own["deploy"] = map[string]any{"template_file": built + "/template.yaml"}
	}
	for _, command := range []string{"global", "build", "deploy"} {
		parameters := map[string]any{}
		maps.Copy(parameters, first.table(string(Default), command, "parameters"))
		delete(parameters, "parameter_overrides")
		delete(parameters, "stack_name")
		maps.Copy(parameters, own[command])
		if len(parameters) == 0 {
			continue
		}
		entries, err := toml.Marshal(parameters)
		if err != nil {
			return err
		}
		text = fmt.Appendf(bytes.TrimRight(text, "\r\n"), "\n\n[%s.%s.parameters]\n%s", f.Env, command, entries)
	}
	added, err := Parse(text, f.Env)
	if err != nil {
		return err
	}
	if *f = *added; first.Parameter("Size") == "" {
		return nil
	}
	return f.SetParameter("Size", first.Parameter("Size"))
}

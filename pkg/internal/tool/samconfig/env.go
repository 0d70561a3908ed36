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

// InitCommand is the command that sets the environment up.
func (e Env) InitCommand() string {
	if e == Default {
		return "likes init"
	}
	return "likes init --env " + string(e)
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
	text, stack := slices.Clone(f.Text), "likes"
	for _, command := range []string{"global", "build", "deploy"} {
		stack = cmp.Or(textOf(first.table(string(Default), command, "parameters")["stack_name"]), stack)
	}
	built := ".aws-sam/" + buildPrefix + string(f.Env)
	own := map[string]map[string]any{
		"global": {"stack_name": stack + "-" + string(f.Env)},
		"build":  {"build_dir": built},
		"deploy": {"template_file": built + "/template.yaml"},
	}
	for _, command := range []string{"global", "build", "deploy"} {
		parameters := map[string]any{}
		maps.Copy(parameters, first.table(string(Default), command, "parameters"))
		delete(parameters, "parameter_overrides")
		delete(parameters, "stack_name")
		maps.Copy(parameters, own[command])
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

func textOf(value any) string {
	text, _ := value.(string)
	return text
}

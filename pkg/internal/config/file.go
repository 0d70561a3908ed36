package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"
)

// FileName is the optional file of settings, in the stack's directory and beside each function.
const FileName = "likes.yaml"

// File is what likes.yaml says.
type File struct {
	// Types holds only what the file sets; ByType fills in the rest.
	Types    Types
	OwnKey   OwnKey
	Issuers  []Issuer
	Webhooks []Webhook
}

// FetchedIssuers lists the issuers whose keys the relay fetches.
func (f File) FetchedIssuers() []Issuer {
	return slices.DeleteFunc(slices.Clone(f.Issuers), func(i Issuer) bool { return !i.Fetched() })
}

// NeedsRelay reports whether anything in the file needs the internet.
func (f File) NeedsRelay() bool { return len(f.Webhooks)+len(f.FetchedIssuers()) > 0 }

// fileYAML is the file as it is written.
type fileYAML struct {
	Types    map[string]typeYAML `yaml:"types"`
	OwnKey   OwnKey              `yaml:"own_key"`
	Issuers  []*issuerYAML       `yaml:"issuers"`
	Webhooks []*webhookYAML      `yaml:"webhooks"`
}

// ReadFile adds a likes.yaml to the settings. Its error is fs.ErrNotExist if there is no such file.
func (c *Config) ReadFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err == nil {
		err = c.parseFile(data, filepath.Dir(path))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// ReadOptionalFile is ReadFile, but lets the file be missing under its usual name. Any other name was given on purpose.
func (c *Config) ReadOptionalFile(path string) error {
	if err := c.ReadFile(path); path != FileName || !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// ParseFile adds the text of a likes.yaml to the settings. Its error names the first faults with their lines, and it then changes nothing.
func (c *Config) ParseFile(data []byte) error { return c.parseFile(data, ".") }

// parseFile looks for key files in dir.
func (c *Config) parseFile(data []byte, dir string) (err error) {
	defer func() {
		if err != nil {
			err = briefly(err)
		}
	}()
	tree, err := parseTree(data)
	if err != nil {
		return err
	}
	var written fileYAML
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(&written); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return err
	}
	var second yaml.Node
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) {
		return errors.Join(errors.New("it holds a second document; all settings go in one"), err)
	}

	root := place{tree.Content[0], new([]error)}
	names, types := readTypes(root.key("types"), written.Types)
	if names == nil {
		names = c.Types
	}
	issuers := readIssuers(root.key("issuers").or(root), written.Issuers, dir)
	webhooks := readWebhooks(root.key("webhooks").or(root), written.Webhooks, names)
	if err := errors.Join(*root.faults...); err != nil {
		return err
	}
	c.Types = names
	c.File = File{Types: types, OwnKey: written.OwnKey, Issuers: issuers, Webhooks: webhooks}
	return nil
}

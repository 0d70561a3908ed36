package dev

import (
	_ "embed"
	"slices"

	"github.com/likes/likes/pkg/internal/config"
)

//go:embed demo/likes.yaml
var demoTypes []byte

// AddDemoTypes adds a type for each kind of like. It adds none to those of a likes.yaml.
func AddDemoTypes(c *config.Config) error {
	if c.File.Types != nil {
		return nil
	}
	var demo config.Config
	if err := demo.ParseFile(demoTypes); err != nil {
		return err
	}
	for _, name := range demo.Types {
		if !slices.Contains(c.Types, name) {
			c.Types = append(c.Types, name)
		}
	}
	c.File.Types = demo.File.Types
	return nil
}

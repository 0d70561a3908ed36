package config

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	maxFileBytes = 1 << 20
	// The YAML library compares every pair of a mapping's keys, and has a message for each pair that is equal.
	maxMappingKeys = 100
	maxListEntries = 1000

	maxFaultsNamed = 10
	maxFaultLength = 300
)

// parseTree refuses a text that is no YAML, or that would be costly to decode.
func parseTree(data []byte) (*yaml.Node, error) {
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("it is larger than %d bytes", maxFileBytes)
	}
	var tree yaml.Node
	if err := yaml.Unmarshal(data, &tree); err != nil {
		return nil, blameTab(data, err)
	}
	return &tree, checkShape(&tree)
}

func checkShape(node *yaml.Node) error {
	entries, limit := len(node.Content), maxListEntries
	if node.Kind == yaml.MappingNode {
		entries, limit = entries/2, maxMappingKeys
	}
	if entries > limit {
		return fmt.Errorf("line %d: this has %d entries; the limit is %d", node.Line, entries, limit)
	}
	lineOf := map[string]int{}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			if first, repeated := lineOf[child.Value]; repeated {
				return fmt.Errorf("line %d: mapping key %.64q already defined at line %d", child.Line, child.Value, first)
			}
			lineOf[child.Value] = child.Line
		}
		if err := checkShape(child); err != nil {
			return err
		}
	}
	return nil
}

var tabIndent = regexp.MustCompile(`^ *\t\s*[^\s#]`)

// blameTab names a tab that stopped the library, whose own message speaks of a character or names the line before.
func blameTab(data []byte, err error) error {
	if !strings.Contains(err.Error(), "tab character") && !strings.Contains(err.Error(), "cannot start any token") {
		return err
	}
	// Without a line in the message, the fault is on the first.
	from := 1
	_, _ = fmt.Sscanf(err.Error(), "yaml: line %d:", &from)
	number := 0
	for line := range bytes.Lines(data) {
		if number++; number >= from && tabIndent.Match(line) {
			return fmt.Errorf("line %d: it is indented with a tab; YAML takes only spaces there", number)
		}
	}
	return err
}

// briefly keeps the first faults of an error that has one a line.
func briefly(err error) error {
	faults := strings.Split(strings.TrimPrefix(err.Error(), "yaml: unmarshal errors:\n"), "\n")
	if more := len(faults) - maxFaultsNamed; more > 0 {
		faults = append(faults[:maxFaultsNamed], fmt.Sprintf("and %d more", more))
	}
	for i, fault := range faults {
		faults[i] = fmt.Sprintf("%.*s", maxFaultLength, inPlainWords(fault))
	}
	return errors.New(strings.Join(faults, "\n"))
}

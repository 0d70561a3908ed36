package preflight

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// template is what the checks need of template.yaml.
type template struct {
	Parameters map[string]parameter `yaml:"Parameters"`
	Globals    struct {
		Function struct {
			Environment struct {
				Variables map[string]yaml.Node `yaml:"Variables"`
			} `yaml:"Environment"`
		} `yaml:"Function"`
	} `yaml:"Globals"`
}

type parameter struct {
	Type           string   `yaml:"Type"`
	Default        string   `yaml:"Default"`
	AllowedValues  []string `yaml:"AllowedValues"`
	AllowedPattern string   `yaml:"AllowedPattern"`
	MinLength      int      `yaml:"MinLength"`
	MinValue       *int     `yaml:"MinValue"`
	MaxValue       *int     `yaml:"MaxValue"`
}

func readTemplate(path string) (t template, err error) {
	text, err := os.ReadFile(path)
	if err == nil {
		err = yaml.Unmarshal(text, &t)
	}
	return t, err
}

// unknown warns of each name that the template lacks. sam passes over those, so a slip would go unseen.
func (t template) unknown(given map[string]string) (warnings []string) {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, known := t.Parameters[name]; !known {
			warnings = append(warnings, fmt.Sprintf("the template has no parameter %.64q, so its value does nothing", name))
		}
	}
	return warnings
}

// values is every parameter's, given some.
func (t template) values(given map[string]string) (map[string]string, error) {
	values := map[string]string{}
	for name, p := range t.Parameters {
		values[name] = p.Default
	}
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if takes := t.Parameters[name].wants(given[name]); takes != "" {
			problems = append(problems, fmt.Errorf("the parameter %s is %.64q; it takes %s", name, given[name], takes))
		} else {
			values[name] = given[name]
		}
	}
	return values, errors.Join(problems...)
}

// wants says what the parameter takes, or "" if it takes the value. CloudFormation takes a fraction for a Number, and no function would start.
func (p parameter) wants(value string) string {
	n, notWhole := strconv.Atoi(value)
	switch {
	case p.AllowedValues != nil && !slices.Contains(p.AllowedValues, value):
		return strings.Join(p.AllowedValues, ", ")
	case p.Type == "Number" && notWhole != nil:
		return "a whole number"
	case p.MinValue != nil && n < *p.MinValue:
		return fmt.Sprint("at least ", *p.MinValue)
	case p.MaxValue != nil && n > *p.MaxValue:
		return fmt.Sprint("at most ", *p.MaxValue)
	case len(value) < p.MinLength:
		return "some text"
	case p.AllowedPattern != "":
		if matches, _ := regexp.MatchString("^(?:"+p.AllowedPattern+")$", value); !matches {
			return "text that matches " + p.AllowedPattern
		}
	}
	return ""
}

// variables is those of the functions' that are a parameter as it is.
func (t template) variables(values map[string]string) map[string]string {
	variables := map[string]string{}
	for name, node := range t.Globals.Function.Environment.Variables {
		if value, isParameter := values[node.Value]; isParameter && node.Tag == "!Ref" {
			variables[name] = value
		}
	}
	return variables
}

var variableName = regexp.MustCompile(`LIKES_[A-Z0-9_]+`)

// inOwnWords names the parameters in place of the variables that they set, since those are what the user wrote.
func (t template) inOwnWords(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(variableName.ReplaceAllStringFunc(err.Error(), func(name string) string {
		if node := t.Globals.Function.Environment.Variables[name]; node.Tag == "!Ref" {
			return node.Value
		}
		return name
	}))
}

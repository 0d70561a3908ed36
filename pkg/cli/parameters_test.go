package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/likes/likes/pkg/internal/test/testkit"
	"github.com/likes/likes/pkg/internal/tool/samconfig"
)

type parameter struct {
	Type          string `yaml:"Type"`
	Default       any    `yaml:"Default"`
	AllowedValues []any  `yaml:"AllowedValues"`
}

var patterned = map[string]string{"WebhookSecretsPath": "/other/", "CacheMinimumEcpu": "1000", "MonthlyBudget": "7"}

// otherValue is allowed, and is not the default.
func (p parameter) otherValue(name string) string {
	for _, value := range p.AllowedValues {
		if value != p.Default {
			return fmt.Sprint(value)
		}
	}
	if p.Type == "Number" {
		return fmt.Sprint(p.Default.(int) + 1)
	}
	return cmp.Or(patterned[name], "other")
}

func TestDevReadsEveryParameterUnlessTheManualSaysOtherwise(t *testing.T) {
	var template struct {
		Parameters map[string]parameter `yaml:"Parameters"`
	}
	require.NoError(t, yaml.Unmarshal(testkit.Must(os.ReadFile("../../template.yaml")), &template))
	require.NotEmpty(t, template.Parameters)
	awsOnly := regexp.MustCompile(`(?s)These shape AWS's own resources.*`).Find(testkit.Must(os.ReadFile("../../docs/parameters.md")))
	options := func() string {
		o, err := devCommand{environment: environment{samconfig.Default}}.options(&console{err: io.Discard})
		// One parameter is refused without another, which shows that it is read.
		return fmt.Sprint(o.Config, o.Window, o.ChangeFeed, err)
	}
	checkout(t, nil)
	defaults := options()
	for name, p := range template.Parameters {
		t.Run(name, func(t *testing.T) {
			checkout(t, map[string]string{"samconfig.toml": "[default.deploy.parameters]\nparameter_overrides = '" + name + "=" + p.otherValue(name) + "'"})
			fromFile := options()
			checkout(t, nil)
			t.Setenv("LIKES_"+strings.ToUpper(regexp.MustCompile(`([a-z0-9])([A-Z])`).ReplaceAllString(name, "${1}_$2")), p.otherValue(name))
			assert.Equal(t, fromFile, options(), "samconfig.toml and the variable do the same")
			assert.Equal(t, !strings.Contains(string(awsOnly), "`"+name+"`"), options() != defaults, "whether likes dev reads it")
		})
	}
}

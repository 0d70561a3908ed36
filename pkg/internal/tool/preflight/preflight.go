// Package preflight finds, without calling AWS, what would fail a deploy or leave its functions unable to start.
package preflight

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/keyring"
	"github.com/likes/likes/pkg/internal/core/relay"
)

// variableRoom is what is left of Lambda's 4,096 bytes of variables, after the names of the stack's tables, queues and cache.
const variableRoom = 4096 - 1300

// Plan is a deploy that is about to be made.
type Plan struct {
	// Template and Settings are the paths of template.yaml and of likes.yaml, which may be missing.
	Template, Settings string
	Parameters         map[string]string
	// Offline leaves the login providers alone.
	Offline bool
}

// Check names every fault that it finds. Warnings are for settings that work, but are unlikely to be meant.
func (p Plan) Check(ctx context.Context) (warnings []string, err error) {
	t, err := readTemplate(p.Template)
	if err != nil {
		return nil, err
	}
	values, valuesErr := t.values(p.Parameters)
	variables := t.variables(values)
	c, err := config.Load(variables)
	if fileErr := c.ReadFile(p.Settings); !errors.Is(fileErr, fs.ErrNotExist) {
		err = errors.Join(err, fileErr)
	}
	if err != nil {
		return nil, errors.Join(valuesErr, err)
	}
	_, keysErr := auth.NewVerifier(c, keyring.Keyring{})
	problems := []error{valuesErr, keysErr, checkRoom(variables), checkNetwork(values, c), checkRelay(values, c)}
	if _, named := p.Parameters["Jwks"]; !named {
		problems = append(problems, errors.New("samconfig.toml names no keys: run likes init first. For a stack that exists, copy its Jwks there instead"))
	}
	if !p.Offline {
		problems = append(problems, relay.TryIssuers(ctx, c.File.FetchedIssuers()))
	}
	return c.Warnings(), errors.Join(problems...)
}

func checkRoom(variables map[string]string) error {
	size := 0
	for name, value := range variables {
		size += len(name) + len(value) + len(`"":"",`)
	}
	if size > variableRoom {
		return fmt.Errorf("the parameters take %d bytes, and Lambda has room for about %d; move the keys in Jwks to a file under issuers in %s", size, variableRoom, config.FileName)
	}
	return nil
}

func checkNetwork(values map[string]string, c config.Config) error {
	switch subnets := strings.Count(values["SubnetIds"], ",") + 1; {
	case c.Size == config.Small:
	case values["VpcId"] != "" && (subnets < 2 || subnets > 3):
		return errors.New("VpcId needs two or three subnets in SubnetIds")
	case values["VpcId"] == "" && c.JWKSURL() != "":
		return fmt.Errorf("the parameter Jwks is a URL, which a full stack's own network cannot reach; name the provider under issuers in %s", config.FileName)
	}
	return nil
}

func checkRelay(values map[string]string, c config.Config) (err error) {
	if c.File.NeedsRelay() && values["Relay"] != "true" {
		err = fmt.Errorf("%s has webhooks or keys to fetch, which need Relay=true; likes init adds that", config.FileName)
	}
	for _, hook := range c.File.Webhooks {
		if path := values["WebhookSecretsPath"]; hook.Secret.Store != config.SecretInSSM || !strings.HasPrefix(hook.Secret.Name, path) {
			err = errors.Join(err, fmt.Errorf("the webhook %q has the secret %s, but a deployed stack can read only those that begin with ssm:%s", hook.Name, hook.Secret, path))
		}
	}
	return err
}

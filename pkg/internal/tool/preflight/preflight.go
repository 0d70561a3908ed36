// Package preflight finds, without calling AWS, what would fail a deploy or leave its functions unable to start.
package preflight

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/keyring"
	"github.com/likes/likes/pkg/internal/core/relay"
	"github.com/likes/likes/pkg/internal/tool/samconfig"
)

// variableRoom is what is left of Lambda's 4,096 bytes of variables, after the names of the stack's tables, queues and cache.
const variableRoom = 4096 - 1300

// Plan is a deploy that is about to be made.
type Plan struct {
	// Template and Settings are the paths of template.yaml and of likes.yaml, which may be missing only under that name.
	Template, Settings string
	Env                samconfig.Env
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
	if err = errors.Join(t.inOwnWords(err), c.ReadOptionalFile(p.Settings)); err != nil {
		return nil, errors.Join(valuesErr, err)
	}
	_, keysErr := auth.NewVerifier(c, keyring.Keyring{})
	problems := []error{valuesErr, keysErr, checkRoom(variables), checkNetwork(values, c), checkResources(values), p.checkRelay(values, c)}
	if _, named := p.Parameters["Jwks"]; !named {
		problems = append(problems, fmt.Errorf("samconfig.toml names no keys: run %s first. For a stack that exists, copy its Jwks there instead", p.Env.InitCommand()))
	}
	if !p.Offline {
		problems = append(problems, relay.TryIssuers(ctx, c.File.FetchedIssuers()))
	}
	return slices.Concat(c.Warnings(), t.unknown(p.Parameters), doubts(values, c)), errors.Join(problems...)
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

func (p Plan) checkRelay(values map[string]string, c config.Config) (err error) {
	if c.File.NeedsRelay() && values["Relay"] != "true" {
		err = fmt.Errorf("%s has webhooks or keys to fetch, which need Relay=true; %s adds that", p.Settings, p.Env.InitCommand())
	}
	for _, hook := range c.File.Webhooks {
		if hook.Secret.Store != config.SecretInSSM {
			err = errors.Join(err, fmt.Errorf("the webhook %q has the secret %s, but a deployed stack reads only those that are written as ssm:/PATH", hook.Name, hook.Secret))
		}
	}
	return err
}

// doubts are only warnings, since a stack keeps a parameter that samconfig.toml no longer names.
func doubts(values map[string]string, c config.Config) (warnings []string) {
	if c.Size == config.Full && values["VpcId"] == "" && c.JWKSURL() != "" {
		warnings = append(warnings, "Jwks is a URL, which a full stack cannot reach unless it has your VpcId; name the provider under issuers in "+config.FileName)
	}
	for _, origin := range listed(values["CorsOrigins"]) {
		if !corsOrigin.MatchString(origin) {
			warnings = append(warnings, fmt.Sprintf("CorsOrigins has %.64q, which no page's origin is; write one as https://example.com, with no path", origin))
		}
	}
	for _, hook := range c.File.Webhooks {
		if path := values["WebhookSecretsPath"]; hook.Secret.Store == config.SecretInSSM && !strings.HasPrefix(hook.Secret.Name, path) {
			warnings = append(warnings, fmt.Sprintf("the secret %s is not under the WebhookSecretsPath %s, so the stack could not read it", hook.Secret, path))
		}
	}
	return warnings
}

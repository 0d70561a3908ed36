// Package preflight finds, without calling AWS, what would fail a deploy or leave its functions unable to start.
package preflight

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/keyring"
	"github.com/likes/likes/pkg/internal/core/relay"
	"github.com/likes/likes/pkg/internal/price"
	"github.com/likes/likes/pkg/internal/tool/samconfig"
)

// variableRoom is what is left of Lambda's 4,096 bytes of variables, after the names of the stack's resources and its short parameters.
const variableRoom = 4096 - 2000

// Plan is a deploy that is about to be made.
type Plan struct {
	// Settings is the path of likes.yaml, which may be missing only under that name.
	Settings   string
	Env        samconfig.Env
	Parameters config.Parameters
	// Offline leaves the login providers alone.
	Offline bool
}

// Check names every fault that it finds. Warnings are for settings that work, but are unlikely to be meant.
func (p Plan) Check(ctx context.Context) (warnings []string, err error) {
	if err := p.Parameters.Check(); err != nil {
		return nil, err
	}
	values := p.Parameters.WithDefaults()
	c, err := config.Load(values.Variables())
	if err = errors.Join(err, c.ReadOptionalFile(p.Settings)); err != nil {
		return nil, err
	}
	c.File.Webhooks, warnings = p.Env.Webhooks(c.File, p.Settings)
	values["Relay"] = strconv.FormatBool(c.File.NeedsRelay())
	_, keysErr := auth.NewVerifier(c, keyring.Keyring{})
	problems := []error{keysErr, checkRoom(values), checkNetwork(values, c), checkResources(values), checkPrefixes(c.File), p.checkBudget(values, c)}
	if _, named := p.Parameters["Jwks"]; !named {
		problems = append(problems, fmt.Errorf("samconfig.toml names no keys: run %s first. "+
			"For a stack that exists, copy its Jwks there instead", p.Env.Command("likes init")))
	}
	if !p.Offline {
		problems = append(problems, relay.TryIssuers(ctx, c.File.FetchedIssuers()))
	}
	return slices.Concat(warnings, c.Warnings(), doubts(values, c)), errors.Join(problems...)
}

func (p Plan) checkBudget(values config.Parameters, c config.Config) error {
	if values["MonthlyBudget"] == "" {
		return fmt.Errorf("samconfig.toml has no MonthlyBudget: %s asks for one, and docs/budget.md says what it does", p.Env.Command("likes init"))
	}
	if idle := price.StackOf(values).IdleDollars(); c.MonthlyBudget.Dollars() < idle {
		return fmt.Errorf("MonthlyBudget is %s, but this stack costs $%.2f a month while nobody uses it; "+
			"raise the budget, or see docs/costs.md for a cheaper stack", values["MonthlyBudget"], idle)
	}
	return nil
}

// checkPrefixes keeps the user 42 of one login provider from acting as another's 42, unless the owner has said that they are one.
func checkPrefixes(file config.File) error {
	var unprefixed []string
	for _, issuer := range file.FetchedIssuers() {
		if issuer.UserPrefix == "" && !issuer.SharesUsers {
			unprefixed = append(unprefixed, issuer.Name)
		}
	}
	if len(unprefixed) < 2 {
		return nil
	}
	return fmt.Errorf("the issuers %.200q have no user_prefix, so the same id from two of them would be one user; "+
		"give each but the first a user_prefix, or shares_users: true if that is meant", unprefixed)
}

func checkRoom(values config.Parameters) error {
	if size := len(values["Jwks"] + values["CorsOrigins"]); size > variableRoom {
		return fmt.Errorf("the parameters Jwks and CorsOrigins take %d bytes, and Lambda has room for about %d; "+
			"move the keys to a file under issuers in %s", size, variableRoom, config.FileName)
	}
	return nil
}

// doubts are only warnings, since a stack keeps a parameter that samconfig.toml no longer names.
func doubts(values config.Parameters, c config.Config) (warnings []string) {
	if values["AlarmEmail"] == "" && c.MonthlyBudget != 0 {
		warnings = append(warnings, "AlarmEmail is empty, so nobody is told if the budget closes the stack")
	}
	for _, problem := range checkOrigins(values["CorsOrigins"]) {
		warnings = append(warnings, problem.Error())
	}
	for _, hook := range c.File.Webhooks {
		if path := values["WebhookSecretsPath"]; !strings.HasPrefix(hook.Secret.Name, path) {
			warnings = append(warnings, fmt.Sprintf("the secret %s is not under the WebhookSecretsPath %s, so the stack could not read it", hook.Secret, path))
		}
	}
	return warnings
}

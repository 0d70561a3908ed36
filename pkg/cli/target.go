package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/tool/samconfig"
)

const (
	devAddr = "127.0.0.1:8080"
	// attempts ride out an outage of about half a minute.
	attempts = 9
)

// located is a command that needs a stack's address.
type located struct {
	URL string `env:"LIKES_URL" default:"http://${devAddr}" help:"The stack's address."`
}

func (l located) checkURL() error {
	if address, err := url.Parse(l.URL); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return fmt.Errorf("--url %q is not an http:// or https:// address", l.URL)
	}
	return nil
}

// target is the stack that a command talks to.
type target struct {
	located
	Token string `env:"LIKES_TOKEN" placeholder:"JWT" help:"An admin's token, or a moderator's for the commands under Moderate. Against likes dev it is not needed."`
}

func (t target) admin(ctx context.Context) (*client.Client, error) {
	if err := t.checkURL(); err != nil {
		return nil, err
	}
	admin := client.New(t.URL, strings.TrimSpace(t.Token))
	admin.Attempts = attempts
	var err error
	if admin.Token == "" {
		admin.Token, err = devToken(ctx, t.URL, url.Values{"user": {"likes-command"}, "admin": {"1"}})
	}
	return admin, err
}

func devToken(ctx context.Context, base string, query url.Values) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimRight(base, "/")+"/dev/token?"+query.Encode(), nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", fmt.Errorf("nothing answers at %s; start likes dev, or give --url and --token: %w", base, err)
	}
	defer response.Body.Close()
	var answer struct{ Token string }
	if json.NewDecoder(response.Body).Decode(&answer) != nil || answer.Token == "" {
		return "", fmt.Errorf("%s is not likes dev, so it needs --token (likes token --admin makes one)", base)
	}
	return answer.Token, nil
}

// environment is a command about one of a directory's stacks.
type environment struct {
	Env samconfig.Env `env:"LIKES_ENV" default:"default" placeholder:"NAME" help:"The environment in samconfig.toml, for a second stack such as staging."`
}

// samconfig reads samconfig.toml, which must have the environment.
func (e environment) samconfig() (*samconfig.File, error) {
	sam, err := samconfig.Read(e.Env)
	if err == nil && !sam.HasEnv() {
		err = fmt.Errorf("%s has no environment %s; %s adds it", samconfig.FileName, e.Env, e.Env.Command("likes init"))
	}
	return sam, err
}

package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/like"
)

// signing is a command that makes a token, with a key file or else by asking likes dev.
type signing struct {
	Key string `env:"LIKES_KEY" placeholder:"FILE" help:"The private key (default ${keyFile}, or the environment's own). If ${keyFile} is missing, likes dev is asked."`
	environment
	located
}

func (s signing) sign(ctx context.Context, grant auth.Grant, life time.Duration) (string, error) {
	if err := like.CheckID(grant.User); err != nil && (grant.Role == auth.User || grant.User != "") {
		return "", fmt.Errorf("--user %w", err)
	}
	key := cmp.Or(s.Key, s.Env.Own(keyFile))
	signer, err := readKey(key)
	if err == nil {
		settings := config.Defaults()
		if err := settings.ReadOptionalFile(s.Env.Settings()); err != nil {
			return "", err
		}
		grant.OwnKey, grant.Expires = settings.File.OwnKey, time.Now().Add(life)
		return signer.Sign(grant)
	}
	if errors.Is(err, fs.ErrNotExist) && s.Key == "" && key != keyFile {
		return "", fmt.Errorf("there is no %s; %s makes the environment and its key", key, s.Env.Command("likes init"))
	}
	if !errors.Is(err, fs.ErrNotExist) || key != keyFile {
		return "", err
	}
	if err := s.checkURL(); err != nil {
		return "", err
	}
	token, err := devToken(ctx, s.URL, url.Values{
		"user": {grant.User}, "for": {life.String()},
		"backend": {strconv.FormatBool(grant.Role == auth.Backend)}, "admin": {strconv.FormatBool(grant.Role == auth.Admin)},
		"moderator": {strconv.FormatBool(grant.Moderates)}, "viewer": {strconv.FormatBool(grant.Views)},
	})
	if err != nil {
		return "", fmt.Errorf("there is no %s (likes keygen makes one), and no likes dev at %s", keyFile, s.URL)
	}
	return token, nil
}

type tokenCommand struct {
	User      string        `help:"The user. A backend or an admin needs none, but the log names whoever is given."`
	Backend   bool          `help:"Add the scope likes/act."`
	Moderator bool          `help:"Add the scope likes/moderate. It needs --user, whom the audit trail names."`
	Admin     bool          `help:"Add the scope likes/admin."`
	For       time.Duration `default:"24h" help:"How long the token lasts."`
	signing
}

func (t tokenCommand) Run(c *console) error {
	token, err := t.sign(c.ctx, auth.Grant{User: t.User, Role: auth.RoleFor(t.Backend, t.Admin), Moderates: t.Moderator}, t.For)
	if err == nil {
		c.printf("%s", token)
	}
	return err
}

type consoleCommand struct {
	User  string        `help:"Whom the link is for. To block that user ends it. The default is viewer with --view, and otherwise $$USER."`
	Admin bool          `xor:"grant" help:"Sign in as an admin, who also sees the stack's health and may export and erase users."`
	View  bool          `xor:"grant" help:"Show only charts, rankings and spending. Such a link can be kept as a bookmark."`
	For   time.Duration `default:"1h" help:"How long the link lasts."`
	signing
}

func (l consoleCommand) Run(c *console) error {
	grant := auth.Grant{User: l.User, Role: auth.RoleFor(false, l.Admin), Moderates: !l.View, Views: l.View}
	if l.View {
		// Under its owner's own id, a lost link could be ended only by blocking them.
		grant.User = cmp.Or(grant.User, "viewer")
	}
	grant.User = cmp.Or(grant.User, os.Getenv("USER"), "moderator")
	if l.For <= 0 {
		return errors.New("--for must be above 0")
	}
	token, err := l.sign(c.ctx, grant, l.For)
	if err = cmp.Or(l.checkURL(), err); err != nil {
		return err
	}
	c.notef("Whoever opens this link before %s is signed in as %q.", time.Now().Add(l.For).Format("2006-01-02 15:04 MST"), grant.User)
	// A browser sends no fragment to a server, so the token is in no log.
	c.printf("%s/console#token=%s", strings.TrimRight(l.URL, "/"), token)
	return nil
}

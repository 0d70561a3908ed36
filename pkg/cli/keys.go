package cli

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strconv"
	"time"

	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/like"
)

const keyFile = "likes-key.json"

func readKey(path string) (auth.Signer, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return auth.Signer{}, err
	}
	signer, err := auth.ParseSigner(data)
	if err != nil {
		return signer, fmt.Errorf("%s: %w", path, err)
	}
	return signer, nil
}

type keygenCommand struct {
	Key string `env:"LIKES_KEY" default:"${keyFile}" help:"Where the private key goes. A key that is there is kept, and its public key set printed."`
}

func (k keygenCommand) Run(c *console) error {
	set, made, err := keySet(k.Key)
	if err != nil {
		return err
	}
	if !made {
		c.notef("%s is already there, and is unchanged.", k.Key)
	}
	c.notef("Keep %s secret. Its public key set is:", k.Key)
	c.printf("%s", set)
	c.notef("For sam deploy, give the same as the Jwks parameter without quotes:\n%s", asParameter(set))
	return nil
}

// keySet returns the public half of a key file, which it makes if there is none.
func keySet(path string) (set string, made bool, err error) {
	signer, err := readKey(path)
	if made = errors.Is(err, fs.ErrNotExist); made {
		signer, err = writeKey(path)
	}
	if err == nil {
		set, err = signer.JWKS()
	}
	return set, made, err
}

// asParameter spells a key set without the quotes that sam would mangle.
func asParameter(set string) string {
	return "base64:" + base64.StdEncoding.EncodeToString([]byte(set))
}

func writeKey(path string) (auth.Signer, error) {
	signer, err := auth.NewSigner()
	if err != nil {
		return signer, err
	}
	private, err := signer.PrivateJWK()
	if err != nil {
		return signer, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return signer, err
	}
	_, err = file.Write(append(private, '\n'))
	return signer, errors.Join(err, file.Close())
}

type tokenCommand struct {
	User      string        `help:"The user. A backend or an admin needs none, but the log names whoever is given."`
	Backend   bool          `help:"Add the scope likes/act."`
	Moderator bool          `help:"Add the scope likes/moderate. It needs --user, whom the audit trail names."`
	Admin     bool          `help:"Add the scope likes/admin."`
	Key       string        `env:"LIKES_KEY" default:"${keyFile}" help:"The private key. If the default file is missing, likes dev is asked."`
	For       time.Duration `default:"24h" help:"How long the token lasts."`
	Issuer    string        `env:"LIKES_ISSUER" help:"The iss claim."`
	Audience  string        `env:"LIKES_AUDIENCE" help:"The aud claim."`
	UserClaim string        `env:"LIKES_USER_CLAIM" default:"sub" help:"The claim that holds the user."`
	URL       string        `env:"LIKES_URL" default:"http://${devAddr}" help:"The address of likes dev."`
}

func (t tokenCommand) Run(c *console) error {
	role := auth.RoleFor(t.Backend, t.Admin)
	if err := like.CheckID(t.User); err != nil && (role == auth.User || t.User != "") {
		return fmt.Errorf("--user %w", err)
	}
	var token string
	signer, err := readKey(t.Key)
	switch {
	case err == nil:
		token, err = signer.Sign(auth.Grant{
			User: t.User, UserClaim: t.UserClaim, Role: role, Moderates: t.Moderator,
			Issuer: t.Issuer, Audience: t.Audience, Expires: time.Now().Add(t.For),
		})
	case errors.Is(err, fs.ErrNotExist) && t.Key == keyFile:
		query := url.Values{"user": {t.User}, "backend": {strconv.FormatBool(t.Backend)}, "admin": {strconv.FormatBool(t.Admin)}}
		query.Set("moderator", strconv.FormatBool(t.Moderator))
		if token, err = devToken(c.ctx, t.URL, query); err != nil {
			err = fmt.Errorf("there is no %s (likes keygen makes one), and no likes dev at %s", keyFile, t.URL)
		}
	}
	if err == nil {
		c.printf("%s", token)
	}
	return err
}

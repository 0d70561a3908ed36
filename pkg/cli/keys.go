package cli

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/likes/likes/pkg/internal/api/auth"
)

const keyFile = "likes-key.json"

func readKey(path string) (auth.Signer, error) {
	// The error of a missing file would print the key.
	if strings.HasPrefix(strings.TrimSpace(path), "{") {
		return auth.Signer{}, errors.New("--key and LIKES_KEY take the path of a key's file, and not its text")
	}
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
	if err := keepOutOfGit(path); err != nil {
		return signer, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return signer, err
	}
	_, err = file.Write(append(private, '\n'))
	return signer, errors.Join(err, file.Close())
}

// keepOutOfGit names a file in the .gitignore beside it, unless a line there does.
func keepOutOfGit(path string) error {
	list, name := filepath.Join(filepath.Dir(path), ".gitignore"), filepath.Base(path)
	text, err := os.ReadFile(list)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var isIgnored bool
	for line := range strings.Lines(string(text)) {
		matches, _ := filepath.Match(strings.TrimSpace(line), name)
		// A later line that begins with ! may let the file in again.
		isIgnored = (isIgnored || matches) && !strings.HasPrefix(line, "!")
	}
	if isIgnored {
		return nil
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	return os.WriteFile(list, fmt.Appendln(text, name), 0o644)
}

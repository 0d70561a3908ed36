// Package payload lays out what is sent to AWS: the template, and each function with its settings.
package payload

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/tool/samconfig"
)

// Settings is a likes.yaml as one stack gets it.
type Settings struct {
	NeedsRelay bool
	// files go beside each function, under these names.
	files map[string][]byte
}

// ReadSettings checks a likes.yaml, and leaves out the webhooks that the environment's stack must not call.
func ReadSettings(path string, env samconfig.Env) (Settings, error) {
	c := config.Defaults()
	if err := c.ReadFile(path); errors.Is(err, fs.ErrNotExist) && path == config.FileName {
		return Settings{}, nil
	} else if err != nil {
		return Settings{}, err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return Settings{}, err
	}
	called, _ := env.Webhooks(c.File, path)
	if text, err = c.KeepWebhooks(text, filepath.Dir(path), called); err != nil {
		return Settings{}, err
	}
	settings := Settings{NeedsRelay: c.File.NeedsRelay(), files: map[string][]byte{config.FileName: text}}
	for _, issuer := range c.File.Issuers {
		if issuer.Fetched() {
			continue
		}
		if settings.files[issuer.KeysFile], err = os.ReadFile(filepath.Join(filepath.Dir(path), issuer.KeysFile)); err != nil {
			return Settings{}, err
		}
	}
	return settings, nil
}

// PutIn puts the settings in a function's directory, in place of those of an earlier build.
func (s Settings) PutIn(dir string) error {
	err := os.RemoveAll(filepath.Join(dir, config.FileName))
	for name, content := range s.files {
		path := filepath.Join(dir, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644))
	}
	return err
}

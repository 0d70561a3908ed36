package dev

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/likes/likes/pkg/internal/api/auth"
)

// The files of a data directory.
const (
	lockFile    = "lock"
	keyFile     = "key.json"
	tablesFile  = "tables.jsonl"
	journalFile = "journal"
)

// directory is where a stack's data outlives its process.
type directory struct {
	path    string
	lock    *flock.Flock
	journal *journal
}

// openDirectory takes a lock that the system gives up when the process ends, however it ends.
func openDirectory(path string) (*directory, error) {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, fmt.Errorf("the data directory: %w", err)
	}
	d := &directory{path: path, lock: flock.New(filepath.Join(path, lockFile))}
	locked, err := d.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("the data directory: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("%s is in use by another likes dev; stop that one, or give --data another directory", path)
	}
	d.journal = &journal{dir: d}
	if err := d.journal.open(); err != nil {
		return nil, errors.Join(err, d.lock.Unlock())
	}
	return d, nil
}

func (d *directory) file(name string) string { return filepath.Join(d.path, name) }

func (d *directory) close() {
	_ = d.journal.file.Close()
	_ = d.lock.Unlock()
}

// replace writes a file in one step, so that a kill leaves the old one or the new one.
func (d *directory) replace(name string, write func(io.Writer) error) error {
	draft, err := os.OpenFile(d.file(name+".new"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(write(draft), draft.Sync(), draft.Close()); err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return os.Rename(draft.Name(), d.file(name))
}

// signer makes the key on first use.
func (d *directory) signer() (auth.Signer, error) {
	private, err := os.ReadFile(d.file(keyFile))
	if errors.Is(err, fs.ErrNotExist) {
		return d.newSigner()
	} else if err != nil {
		return auth.Signer{}, err
	}
	signer, err := auth.ParseSigner(private)
	if err != nil {
		return signer, fmt.Errorf("%s: %w; remove it to get a new key", d.file(keyFile), err)
	}
	return signer, nil
}

func (d *directory) newSigner() (auth.Signer, error) {
	signer, err := auth.NewSigner()
	if err != nil {
		return signer, err
	}
	return signer, d.replace(keyFile, func(w io.Writer) error {
		private, err := signer.PrivateJWK()
		if err == nil {
			_, err = w.Write(private)
		}
		return err
	})
}

// clear leaves the key, so that tokens stay good.
func (d *directory) clear() error {
	if err := d.journal.clear(); err != nil {
		return err
	}
	if err := os.Remove(d.file(tablesFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

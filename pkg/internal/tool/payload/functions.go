package payload

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/likes/likes"
)

// functionsDir is where the template's CodeUri looks, and also where an archive keeps the built functions.
const functionsDir = "functions"

// Functions is a directory with each function's bootstrap in a directory of its own.
type Functions string

// FindFunctions looks beside a command. They must be of its version, since it holds their template.
func FindFunctions(command, version string) (Functions, error) {
	const way = "run the likes in an unpacked archive of a release, and link to it instead of copying it; in a clone, run make deploy"
	command, err := filepath.EvalSymlinks(command)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(filepath.Dir(command), functionsDir)
	built, err := os.ReadFile(filepath.Join(dir, "VERSION"))
	switch builtAs := strings.TrimSpace(string(built)); {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("the built functions are not beside this command, in %s; %s", dir, way)
	case err == nil && builtAs != version:
		return "", fmt.Errorf("the functions in %s are of version %s, and this command of %s; %s", dir, builtAs, version, way)
	}
	return Functions(dir), err
}

// Stage fills an empty directory with all that sam deploy uploads, and returns the path of the template.
func (f Functions) Stage(dir string, settings Settings) (template string, err error) {
	staged := filepath.Join(dir, functionsDir)
	if err := os.CopyFS(staged, os.DirFS(string(f))); err != nil {
		return "", err
	}
	entries, err := os.ReadDir(staged)
	for _, entry := range entries {
		if entry.IsDir() {
			function := filepath.Join(staged, entry.Name())
			// Some ways of unpacking an archive lose the mode.
			err = errors.Join(err, os.Chmod(filepath.Join(function, "bootstrap"), 0o755), settings.PutIn(function))
		}
	}
	template = filepath.Join(dir, "template.yaml")
	return template, errors.Join(err, os.WriteFile(template, []byte(likes.Template), 0o644))
}

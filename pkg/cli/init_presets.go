package cli

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/tool/samconfig"
)

//go:embed starter.yaml
var starterFile []byte

//go:embed presets
var presetFiles embed.FS

// presetSizes has the size that suits each kind of site at its start. A chat reads counts all the time.
var presetSizes = map[string]string{"blog": config.Small, "forum": config.Small, "chat": config.Full}

// settingsFile is the likes.yaml that init is to write: a preset's or, with none, one of examples. text is nil if the one that is there stays.
func (i *initCommand) settingsFile(c *console, sam *samconfig.File) (path string, text []byte, err error) {
	_, err = os.Stat(i.Env.Settings())
	missing := errors.Is(err, fs.ErrNotExist)
	if missing && !mayBeDeployed(sam) && i.Preset == "" && i.Size == "" && !i.Yes {
		i.Preset = strings.ToLower(i.ask(c, "What is it for? blog (anyone can like), forum (votes), chat (emoji), or Enter for none of these:"))
	}
	switch {
	case i.Preset != "":
		// A second environment's preset must not reach the first stack.
		path = i.Env.Own(config.FileName)
		text, err = i.presetFor(c, sam, path)
		return path, text, err
	case missing:
		return config.FileName, starterFile, nil
	}
	return "", nil, nil
}

// presetFor returns the preset's text if it is to be written to path, and takes the preset's size unless one was given.
func (i *initCommand) presetFor(c *console, sam *samconfig.File, path string) ([]byte, error) {
	preset, err := presetFiles.ReadFile("presets/" + i.Preset + ".yaml")
	if err != nil {
		return nil, fmt.Errorf("%.32q is not one of the presets blog, forum and chat", i.Preset)
	}
	existing, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	was := presetOf(existing)
	if was == "" && anySetting.Match(existing) {
		return nil, fmt.Errorf("%s has settings of your own, which --preset would replace; move the file away, or leave --preset out", path)
	}
	if was != i.Preset && !i.mayChange(c, path, "the preset", was, i.Preset) {
		return nil, nil
	}
	// A stack that has had this preset keeps the size that it was given.
	if was != i.Preset || !mayBeDeployed(sam) {
		i.Size = cmp.Or(i.Size, presetSizes[i.Preset])
	}
	if was == i.Preset {
		return nil, nil
	}
	return preset, nil
}

var anySetting = regexp.MustCompile(`(?m)^\s*[^#\s]`)

// presetOf names the preset that text is from its first setting on, or is "".
func presetOf(text []byte) string {
	for name := range presetSizes {
		if preset, _ := presetFiles.ReadFile("presets/" + name + ".yaml"); bytes.Equal(settingsOf(text), settingsOf(preset)) {
			return name
		}
	}
	return ""
}

func settingsOf(text []byte) []byte {
	if first := anySetting.FindIndex(text); first != nil {
		return text[first[0]:]
	}
	return nil
}

// printNextSteps ends init with what to run and what to paste.
func (i *initCommand) printNextSteps(c *console, settings config.Config) {
	kind, run, deploy := settings.ByType()[settings.Types[0]], i.Env.Command("likes dev"), i.Env.Command("likes deploy")
	c.printf("Ready for %s.\n\nTo try it on this machine first, run:\n\n  %s\n\nThen paste this into a page:\n", deploy, run)
	if !kind.Visitors() {
		c.printf(`  <meta name="likes-token" content="TOKEN">`)
	}
	c.printf(`  <script type="module" src="http://%s/v1/like-button.js"></script>`, devAddr)
	if i.Preset == "blog" {
		c.printf("  <like-button></like-button>\n")
	} else {
		c.printf(`  <like-button type="%s" item="hello-world"></like-button>`+"\n", kind.Name)
	}
	if kind.KnownOnly {
		c.printf("The type %s takes only the items that your backend has registered, with PUT /v1/items/%[1]s?item=hello-world.", kind.Name)
	}
	if !kind.Visitors() {
		c.printf("TOKEN is that of the user who is signed in. For a try, likes token --user ada prints one.")
	}
	c.printf("After %s, put the Url that it prints in place of http://%s.", deploy, devAddr)
}

package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/likes/likes/pkg/internal/tool/samconfig"
)

const jekyllSettings = "_config.yml"

// A directory with one of these is likely to be published whole, or by Jekyll, which copies whatever it does not know.
var signsOfPublishing = []string{"index.html", "index.php", jekyllSettings}

var signsOfSam = []string{"template.yaml", "template.yml", "template.json", "samconfig.yaml", "samconfig.yml"}

var ownStackName = regexp.MustCompile(`^likes(-|$)`)

var errForeignProject = errors.New("this directory seems to be another SAM project's, whose stack would be replaced; run likes init in one of its own. " +
	"A stack of Likes is known by its parameter Jwks, which may be empty, or by a name such as likes-blog")

// ownSamconfig reads the working directory's file or begins one, if the directory is fit to be a stack's.
func ownSamconfig(env samconfig.Env) (*samconfig.File, error) {
	sam, err := samconfig.Read(env)
	if errors.Is(err, fs.ErrNotExist) {
		if err := refuseIfPublished(); err != nil {
			return nil, err
		}
		sam, err = samconfig.New(env)
	}
	if err == nil && isForeign(sam) {
		return nil, errForeignProject
	}
	return sam, err
}

func refuseIfPublished() error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	signs := slices.Clone(signsOfPublishing)
	// Jekyll also copies every directory below its own, but for those whose names begin with _ or a dot.
	for dir != filepath.Dir(dir) && strings.IndexAny(filepath.Base(dir), "_.") != 0 {
		dir = filepath.Dir(dir)
		signs = append(signs, filepath.Join(dir, jekyllSettings))
	}
	if i := slices.IndexFunc(signs, exists); i >= 0 {
		return fmt.Errorf("there is %s, so the key might be published with your site; "+
			"run likes init in a directory that is not published, such as _likes for Jekyll", signs[i])
	}
	return nil
}

func isForeign(sam *samconfig.File) bool {
	template, _ := os.ReadFile("template.yaml")
	isClone := bytes.Contains(template, []byte("LikeFunction"))
	if isClone || slices.ContainsFunc(sam.EachEnv(), namesJwks) {
		return false
	}
	return slices.ContainsFunc(signsOfSam, exists) || slices.ContainsFunc(sam.EachEnv(), namesOtherStack)
}

func namesJwks(sam *samconfig.File) bool {
	_, isNamed := sam.Parameters()["Jwks"]
	return isNamed
}

func namesOtherStack(sam *samconfig.File) bool {
	return sam.StackName != "" && !ownStackName.MatchString(sam.StackName)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"

	"github.com/likes/likes/pkg/internal/tool/samconfig"
)

// A directory with one of these is likely to be published whole, or by Jekyll, which copies whatever it does not know.
var signsOfPublishing = []string{"index.html", "index.php", "_config.yml"}

var signsOfSam = []string{"template.yaml", "template.yml", "template.json", "samconfig.yaml", "samconfig.yml"}

var ownStackName = regexp.MustCompile(`^likes(-|$)`)

var errForeignProject = errors.New("this directory seems to be another SAM project's, whose stack would be replaced; run likes init in one of its own. " +
	"A stack of Likes is known by its parameter Jwks, which may be empty, or by a name such as likes-blog")

// ownSamconfig reads the working directory's file or begins one, if the directory is fit to be a stack's.
func ownSamconfig(env samconfig.Env) (*samconfig.File, error) {
	sam, err := samconfig.Read(env)
	if errors.Is(err, fs.ErrNotExist) {
		if i := slices.IndexFunc(signsOfPublishing, exists); i >= 0 {
			return nil, fmt.Errorf("this directory has %s, so the key might be published with your site; "+
				"run likes init in one that is not published, such as _likes for Jekyll", signsOfPublishing[i])
		}
		sam, err = samconfig.New(env)
	}
	if err == nil && isForeign(sam) {
		return nil, errForeignProject
	}
	return sam, err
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

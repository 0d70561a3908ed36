package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/internal/api/auth"
)

func TestRecipesInTheManual(t *testing.T) {
	t.Parallel()
	recipes := strings.Split(string(must(os.ReadFile("../../../../docs/recipes.md"))), "\n## ")[1:]
	require.Len(t, recipes, 8)
	for _, recipe := range recipes {
		title, _, _ := strings.Cut(recipe, "\n")
		t.Run(title, func(t *testing.T) {
			s := startAsWritten(t, defaultLimits, withFile(regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(recipe)[1]))
			steps := regexp.MustCompile(`(?m)^(\w+)> (\w+ \S+) ?(.*)\n(.*)$`).FindAllStringSubmatch(recipe, -1)
			require.NotEmpty(t, steps)
			for _, step := range steps {
				who, line, body, want := step[1], step[2], step[3], step[4]
				if strings.Contains(line, "/v1/authors") {
					s.pass()
				}
				var got answer
				switch who {
				case "visitor":
					got = s.send("", line, body, asVisitor("the-secret-that-the-browser-made-up"))
				case "anyone":
					got = s.send("", line, body)
				case "backend":
					got = s.send(s.Token("", auth.Backend), line, body)
				default:
					got = s.send(s.Token(who, auth.User), line, body)
				}
				assert.Regexp(t, "^"+strings.ReplaceAll(regexp.QuoteMeta(want), "…", ".*")+"\n$", got.Body.String())
				s.Drain()
			}
		})
	}
}

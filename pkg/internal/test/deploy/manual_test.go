package deploy

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// guides are the pages for someone who runs a site.
var guides = strings.Fields(`../README ../CHANGELOG getting-started recipes button tokens circles moderation abuse webhooks migration clients
	deployment budget local monitoring recovery costs types parameters import inbox guides/hugo guides/django guides/react guides/mobile`)

func TestGuidesUseNoneOfTheCodesOwnWords(t *testing.T) {
	own := regexp.MustCompile(`(?i)\b(edges?|tombstones?|shards?|fence[sd]?|settle[sd]?|sweeps?|swept|ledger|stakes?|holdings?|shortlists?|(an?|the|full|daily|next|first) pass)\b`)
	code := regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	for _, guide := range guides {
		assert.Empty(t, own.FindAllString(code.ReplaceAllString(string(must(os.ReadFile(root+"docs/"+guide+".md"))), ""), -1), guide)
	}
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	link, dropped := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`[^\w -]`)
	for _, page := range slices.Concat(must(filepath.Glob(root+"*.md")), must(filepath.Glob(root+"docs/*.md")), must(filepath.Glob(root+"docs/*/*.md"))) {
		for _, to := range link.FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
			text, err := os.ReadFile(filepath.Join(filepath.Dir(page), cmp.Or(to[1], filepath.Base(page))))
			anchors := []string{""}
			for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(string(text), -1) {
				anchors = append(anchors, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
			}
			assert.True(t, err == nil && slices.Contains(anchors, to[2]), "%s links to %s#%s", filepath.Base(page), to[1], to[2])
		}
	}
}

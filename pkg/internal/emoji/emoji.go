// Package emoji knows every Unicode emoji, with its skin tones and its shortcodes.
//
// make bundle writes the table from Emojibase by Miles Johnson, under the MIT licence in this directory, which takes it from Unicode's data.
package emoji

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed emoji.tsv
var table string

type index struct{ byForm, byShortcode map[string]string }

// The index is made on first use, so that it costs a function's start nothing.
var indexed = sync.OnceValue(func() index {
	made := index{map[string]string{}, map[string]string{}}
	for line := range strings.Lines(table) {
		columns := strings.Split(line, "\t")
		for form := range strings.FieldsSeq(columns[0] + " " + columns[1]) {
			made.byForm[Bare(form)] = columns[0]
		}
		for code := range strings.FieldsSeq(columns[2]) {
			made.byShortcode[code] = columns[0]
		}
	}
	return made
})

// Bare drops the invisible U+FE0F, which only some keyboards put after an emoji such as ❤.
func Bare(text string) string { return strings.ReplaceAll(text, "\uFE0F", "") }

// Among returns text as forms has it, with or without U+FE0F. If they have it both ways, it stays as it is.
func Among(forms []string, text string) (form string, found bool) {
	if slices.Contains(forms, text) {
		return text, true
	}
	if i := slices.IndexFunc(forms, func(f string) bool { return Bare(f) == Bare(text) }); i >= 0 {
		return forms[i], true
	}
	return text, false
}

// Plain returns the emoji that text is, fully qualified and without a skin tone.
func Plain(text string) (plain string, found bool) {
	plain, found = indexed().byForm[Bare(text)]
	return plain, found
}

// toneSuffix is how Slack, Discord and Mattermost add a skin tone to a shortcode.
var toneSuffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(::skin-tone-[2-6](-[2-6])?|_tone[1-5]|_(medium_light|medium_dark|light|medium|dark)_skin_tone)+$`)
})

// Named returns the plain emoji of a shortcode such as tada, :TADA: or +1::skin-tone-3.
func Named(shortcode string) (plain string, found bool) {
	if len(shortcode) > 2 && shortcode[0] == ':' && shortcode[len(shortcode)-1] == ':' {
		shortcode = shortcode[1 : len(shortcode)-1]
	}
	plain, found = indexed().byShortcode[toneSuffix().ReplaceAllString(strings.ToLower(shortcode), "")]
	return plain, found
}

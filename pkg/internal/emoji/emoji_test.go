package emoji

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPlain(t *testing.T) {
	for text, want := range map[string]string{
		"👍": "👍", "👍\uFE0F": "👍", "👍🏽": "👍", "\u2764": "\u2764\uFE0F", "☝🏿": "\u261D\uFE0F", "1\u20E3": "1\uFE0F\u20E3", "🇳🇿": "🇳🇿",
		"🫱🏻\u200D🫲🏿": "🤝", "👩🏽\u200D🚀": "👩\u200D🚀", "🏳\u200D🌈": "🏳\uFE0F\u200D🌈",
		"": "", "1": "", "a": "", "🏽": "", "🇳": "", "🇦🇦": "", "👍👍": "", "🎉🏽": "", "👍 ": "", "\uFE0F": "",
	} {
		got, found := Plain(text)
		assert.Equal(t, want, got, "%+q", text)
		assert.Equal(t, want != "", found)
	}
}

func TestNamed(t *testing.T) {
	for code, want := range map[string]string{
		"tada": "🎉", ":TADA:": "🎉", "+1": "👍", "-1": "👎", "thumbsup": "👍", "THUMBS_UP": "👍", "hooray": "🎉", "+1::skin-tone-3": "👍", ":wave::skin-tone-6:": "👋",
		"thumbsup_tone2": "👍", "+1_medium_dark_skin_tone": "👍", "heart": "\u2764\uFE0F", "party_parrot": "", "::": "", ":tada": "", "": "",
	} {
		got, _ := Named(code)
		assert.Equal(t, want, got, code)
	}
}

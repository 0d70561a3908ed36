package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/internal/model"
)

func TestFileSetsEachTypeAndLeavesTheRestAtTheDefaults(t *testing.T) {
	c := Defaults()
	require.NoError(t, c.ParseFile([]byte("\uFEFF"+`types:
  post:
  message: &chat
    reactions: ["👍", 100]
    several: true
  thread: *chat
  answer:
    reactions: {up: 1, down: -1}
    likers: nobody
  bookmark: {private: true}
  article: {visitors: true, lists: anyone}
`)))
	assert.Equal(t, []string{"post", "message", "thread", "answer", "bookmark", "article"}, c.Types)
	plain := map[string]int64{"like": 1}
	chat := map[string]int64{"👍": 1, "100": 1}
	assert.Equal(t, Types{
		"post":     {"post", Offer{Reactions: []string{"like"}, Weights: plain}, nil, false, false, 0, model.TypeRules{}, false, false, Author, Backend, Self},
		"message":  {"message", Offer{Reactions: []string{"👍", "100"}, Weights: chat}, nil, true, false, 0, model.TypeRules{}, false, false, Author, Backend, Self},
		"thread":   {"thread", Offer{Reactions: []string{"👍", "100"}, Weights: chat}, nil, true, false, 0, model.TypeRules{}, false, false, Author, Backend, Self},
		"answer":   {"answer", Offer{Reactions: []string{"up", "down"}, Weights: map[string]int64{"up": 1, "down": -1}}, nil, false, false, 0, model.TypeRules{}, false, false, Nobody, Backend, Self},
		"bookmark": {"bookmark", Offer{Reactions: []string{"like"}, Weights: plain}, nil, false, true, 0, model.TypeRules{}, false, false, Nobody, Backend, Self},
		"article":  {"article", Offer{Reactions: []string{"like"}, Weights: plain}, nil, false, false, 5, model.TypeRules{}, false, false, Author, Backend, Anyone},
	}, c.ByType())
}

func TestBadFileNamesItsLineAndChangesNothing(t *testing.T) {
	const post = "types:\n  post:\n    "
	for text, cause := range map[string]string{
		post + "private:":                           "line 3: private has no value",
		post + "likers: # who?":                     "line 3: likers has no value",
		post + `top: ""`:                            "line 3: top has no value",
		post + "self: ~":                            "line 3: self has no value",
		post + "reactions: {up: }":                  "line 3: up has no value",
		"types:\n  a: &none\n  b: {private: *none}": "line 3: private has no value",
		"own_key:\n  audience:":                     "line 2: audience has no value",
		post + `private: "true"`:                    "line 3: this takes true or false, without quotes",
		post + `visitors_per_address: "3"`:          "line 3: this takes a number, without quotes",
		post + `reactions: {up: "1"}`:               "to 1000, without quotes",
		post + "sorts: hot":                         "line 3: this takes a list",
		post + "private:\u00a0true":                 "line 3: it has a no-break",
		post + "private: true\u00a0":                "line 3: it has a no-break",
		"types:\n\u00a0\u00a0post:":                 "line 2: it has a no-break",
		post + "self:\u00a0false\n    top: anyone":  "line 3: it has a no-break",
		"typs:":                                              `line 1: "typs" is not a known key`,
		post + "privat: true":                                `line 3: "privat" is not a known key`,
		post + "several: maybe":                              "line 3: this takes true or false",
		post + "private: true\n    top: anyone":              "line 4: top: anyone contradicts private: true",
		post + "likers: friends":                             `line 3: likers is "friends"; it takes anyone, users, author, nobody`,
		post + "visitors_per_address: 3":                     "line 3: visitors_per_address needs visitors: true",
		post + "{visitors: true, visitors_per_address: 0.5}": "line 3: visitors_per_address is 0.5",
		post + "reactions: []":                               "line 3: reactions takes a list of 1 to 32",
		post + "reactions: like":                             "line 3: reactions takes a list",
		post + "reactions: [a, a]":                           `line 3: the reaction "a" is given twice`,
		post + `reactions: ["a b"]`:                          `line 3: "a b" cannot name a reaction`,
		post + "reactions: {up: 1.5}":                        `line 3: the weight of "up" is "1.5"`,
		post + "reactions: {up: 1001}":                       "from -1000 to 1000",
		"types:\n  a#b:":                                     `line 2: "a#b" cannot name a type`,
		"types:\n  post:\n  post:":                           `line 3: mapping key "post" already defined`,
		"types:":                                             "line 1: types has 0 names",
		"types: [post]":                                      "line 1: this takes keys with values",
		"types:\n\tpost:":                                    "line 2:",
		"types: {post: }\n---\ntypes: {video: }":             "a second document",
	} {
		c := Defaults()
		assert.ErrorContains(t, c.ParseFile([]byte(text)), cause)
		assert.Equal(t, Defaults(), c)
	}
}

func TestFileWithNoSettingsIsNone(t *testing.T) {
	c := Defaults()
	require.NoError(t, c.ParseFile([]byte("# nothing yet\n")))
	assert.Equal(t, Defaults(), c)
}

package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBadIssuerOrWebhookNamesItsLineAndChangesNothing(t *testing.T) {
	const issuer = "issuers:\n  - issuer: https://a.example\n    "
	const named = issuer + "audience: site\n    "
	const hook = "webhooks:\n  - url: https://a.example\n    "
	const signed = hook + "secret: ssm:/likes/hook\n    "
	for text, cause := range map[string]string{
		issuer:                                 "line 2: audience is missing",
		issuer + "audience: []":                "line 3: audience is missing or empty",
		issuer + "audience: [site, any]":       "line 3: audience: any contradicts",
		named + "grant: [admin]":               `line 4: "grant" is not a known key`,
		named + "grants: [root]":               `line 4: grants has "root"; it takes user, view, act, moderate, admin`,
		named + "grants: []":                   "line 4: grants is empty",
		named + "refuse: {a: {b: c}}":          "line 4: refuse takes one text",
		named + "keys: http://a.example/keys":  "line 4: keys is not https",
		named + "keys: ../keys.json":           "line 4: keys is \"../keys.json\"; a file must lie in or under",
		named + "keys: absent.json":            `line 4: keys is "absent.json": open`,
		named + "keys: file.go":                "it is not a JWKS",
		named + `user_prefix: "\0"`:            "line 4: user_prefix takes",
		named + "\n  - " + named[13:]:          `line 5: the issuer "https://a.example" is given twice`,
		"issuers: [{audience: site}]":          "line 1: issuer is missing",
		"issuers: [{issuer: me, audience: a}]": "line 1: keys is left out, and discovery cannot find them",
		"issuers:\n  -":                        "line 2: an entry of issuers is empty",

		hook:                                         "line 2: secret takes ssm:/PATH",
		hook + "secret: whsec_c2VjcmV0":              "line 3: secret takes",
		hook + "secret: env:whsec_c2VjcmV0":          "line 3: secret takes",
		signed + "types: [pots]":                     `line 4: types has "pots"; it takes post, video, comment`,
		signed + "types:":                            "line 4: types has no value",
		signed + "causes: [liked]":                   `line 4: causes has "liked"`,
		signed + "types: [pots]\ntypes: {post: }":    `line 4: types has "pots"; it takes post`,
		signed + "\n  - " + signed[14:]:              "line 5: the webhook \"https://a.example\" is given twice",
		"webhooks: [{url: 'http://localhost.a.b/'}]": "line 1: url is not https",
		"webhooks: [{url: 'https://me:pw@a.b/'}]":    "line 1: url holds a user name",
		"webhooks: [{secret: 'env:A'}]":              "line 1: url is not a URL",
	} {
		c := Defaults()
		err := c.ParseFile([]byte(text))
		require.ErrorContains(t, err, cause, text)
		assert.NotContains(t, err.Error(), "c2VjcmV0")
		assert.Equal(t, Defaults(), c)
	}
}

package config

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

func schema(t *testing.T, part string) *jsonschema.Schema {
	compiled, err := jsonschema.NewCompiler().Compile("../../../docs/likes.schema.json" + part)
	require.NoError(t, err)
	return compiled
}

func fitsSchema(t *testing.T, text []byte) error {
	var document any
	require.NoError(t, yaml.Unmarshal(text, &document))
	asJSON, err := json.Marshal(document)
	require.NoError(t, err)
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(asJSON))
	require.NoError(t, err)
	return schema(t, "").Validate(value)
}

func TestSchemaHasTheKeysThatAreRead(t *testing.T) {
	for part, written := range map[string]any{
		"": fileYAML{}, "#/definitions/type": typeYAML{}, "#/definitions/own_key": OwnKey{},
		"#/definitions/issuer": issuerYAML{}, "#/definitions/webhook": webhookYAML{},
	} {
		var keys []string
		for field := range reflect.TypeOf(written).Fields() {
			keys = append(keys, field.Tag.Get("yaml"))
		}
		assert.ElementsMatch(t, keys, slices.Collect(maps.Keys(schema(t, part).Properties)), part)
	}
}

func TestSchemaTakesThePresets(t *testing.T) {
	presets, _ := filepath.Glob("../../cli/presets/*.yaml")
	require.NotEmpty(t, presets)
	for _, path := range append(presets, "../../cli/starter.yaml") {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.NoError(t, fitsSchema(t, text), path)
	}
}

func TestSchemaAndServiceJudgeAFileAlike(t *testing.T) {
	const hook = "webhooks: [{url: 'https://a.example', secret: 'ssm:/likes/a', "
	const issuer = "issuers: [{issuer: 'https://a.example', "
	for text, good := range map[string]bool{
		"types: {post: }\nissuers:\nwebhooks:":                                                   true,
		"types: {post: {likers: author, top: backend, lists: self, items: known}}":               true,
		"types: {post: {reactions: {up: 1000, down: -1000}, sorts: [score, hot, best]}}":         true,
		"own_key: {issuer: me, audience: likes, user_claim: uid}":                                true,
		issuer + "audience: [a, b], grants: [user, act, moderate, admin]}]":                      true,
		hook + "causes: [live, import, claim, remove, restore, block, unblock, erase, delete]}]": true,
		"types: {post: {private: }}":                                                             false,
		"types: {post: {likers: friends}}":                                                       false,
		"types: {post: {reactions: {up: 1001}}}":                                                 false,
		"types: {post: {visitors: true, visitors_per_address: '5'}}":                             false,
		"types: {a#b: }":             false,
		"own_key: {audiense: likes}": false,
		issuer + "grants: [user]}]":  false,
		hook + "types: []}]":         false,
	} {
		c := Defaults()
		assert.Equal(t, good, c.ParseFile([]byte(text)) == nil, "the service: %s", text)
		assert.Equal(t, good, fitsSchema(t, []byte(text)) == nil, "the schema: %s", text)
	}
}

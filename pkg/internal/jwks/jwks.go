// Package jwks reads JSON Web Key Sets, from text and from their issuers.
package jwks

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/go-jose/go-jose/v4"
)

// Set holds public signing keys.
type Set []jose.JSONWebKey

// Parse passes over keys of kinds that cannot sign a token here, as RFC 7517 asks. A set with none left is an error.
func Parse(text []byte) (Set, error) {
	var written struct{ Keys []json.RawMessage }
	if err := json.NewDecoder(bytes.NewReader(text)).Decode(&written); err != nil {
		return nil, fmt.Errorf("it is not a JWKS: %w", err)
	}
	var set Set
	for _, raw := range written.Keys {
		var key jose.JSONWebKey
		if key.UnmarshalJSON(withoutCertificates(raw)) != nil || key.Use == "enc" {
			continue
		}
		if !key.IsPublic() {
			return nil, errors.New("it holds a private or shared key; give the public keys only")
		}
		set = append(set, jose.JSONWebKey{Key: key.Key, KeyID: key.KeyID})
	}
	if len(set) == 0 {
		return nil, errors.New(`it has no signing key under "keys"`)
	}
	return set, nil
}

// withoutCertificates leaves a key's own numbers, which are all that is used. Go refuses some
// certificates that providers publish beside them, such as one with a negative serial number.
func withoutCertificates(key json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	// What is no object becomes null, which is no key.
	_ = json.Unmarshal(key, &fields)
	maps.DeleteFunc(fields, func(name string, _ json.RawMessage) bool { return strings.HasPrefix(name, "x5") })
	key, _ = json.Marshal(fields)
	return key
}

// Text is what Parse reads.
func (s Set) Text() (string, error) {
	text, err := json.Marshal(jose.JSONWebKeySet{Keys: s})
	return string(text), err
}

// Matching returns the keys that a token with this key id may be signed with.
func (s Set) Matching(id string) (matching Set) {
	for _, key := range s {
		if id == "" || key.KeyID == "" || key.KeyID == id {
			matching = append(matching, key)
		}
	}
	return matching
}

package config

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/likes/likes/pkg/internal/jwks"
	"github.com/likes/likes/pkg/like"
)

// What an issuer's tokens may be granted. Every issuer grants GrantUser.
const (
	GrantUser     = "user"
	GrantView     = "view"
	GrantAct      = "act"
	GrantAdmin    = "admin"
	GrantModerate = "moderate"
)

const (
	defaultUserClaim = "sub"
	anyAudience      = "any"
	maxPrefixBytes   = 64
)

// Issuer is a signer of tokens.
type Issuer struct {
	// Name is the iss of its tokens.
	Name string
	// Audiences is empty where the check is waived.
	Audiences []string
	// AudienceOptional also takes a token that names no audience at all.
	AudienceOptional bool
	// KeysURL is empty if the keys are in a file, or discovery finds them.
	KeysURL string
	// KeysFile is relative to likes.yaml, and Keys is what it holds.
	KeysFile   string
	Keys       jwks.Set
	UserClaim  string
	UserPrefix string
	// SharesUsers says that its ids are meant to be those of another issuer.
	SharesUsers bool
	Grants      []string
	// Refuse has claims, each with the value at which a token is refused.
	Refuse map[string]any
}

// Fetched reports whether the relay fetches the issuer's keys.
func (i Issuer) Fetched() bool { return i.KeysFile == "" }

// OwnKey is what a token must have that is signed with a key of the Jwks parameter. What is empty is not checked.
type OwnKey struct {
	Issuer    string `yaml:"issuer"`
	Audience  string `yaml:"audience"`
	UserClaim string `yaml:"user_claim"`
}

// AsIssuer has every grant, since the key is the owner's.
func (k OwnKey) AsIssuer() Issuer {
	issuer := Issuer{
		Name:      k.Issuer,
		UserClaim: cmp.Or(k.UserClaim, defaultUserClaim),
		Grants:    []string{GrantView, GrantAct, GrantModerate, GrantAdmin},
	}
	if k.Audience != "" {
		issuer.Audiences = []string{k.Audience}
	}
	return issuer
}

// issuerYAML is one of the file's issuers as it is written.
type issuerYAML struct {
	Issuer           string         `yaml:"issuer"`
	Audience         oneOrMore      `yaml:"audience"`
	AudienceOptional bool           `yaml:"audience_optional"`
	Keys             string         `yaml:"keys"`
	UserClaim        string         `yaml:"user_claim"`
	UserPrefix       string         `yaml:"user_prefix"`
	SharesUsers      bool           `yaml:"shares_users"`
	Grants           []string       `yaml:"grants"`
	Refuse           map[string]any `yaml:"refuse"`
}

// oneOrMore is a list whose brackets may be left out around a single value.
type oneOrMore []string

func (l *oneOrMore) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = oneOrMore{node.Value}
		return nil
	}
	return node.Decode((*[]string)(l))
}

func readIssuers(at place, written []*issuerYAML, dir string) (issuers []Issuer) {
	for entry, w := range entries(at, "issuers", written) {
		issuer := Issuer{
			Name: w.Issuer, AudienceOptional: w.AudienceOptional, Grants: w.Grants, Refuse: w.Refuse,
			UserClaim: cmp.Or(w.UserClaim, defaultUserClaim), UserPrefix: w.UserPrefix, SharesUsers: w.SharesUsers,
		}
		if w.Issuer == "" {
			entry.fault("issuer is missing; it is the iss of the tokens")
			continue
		}
		if slices.ContainsFunc(issuers, func(i Issuer) bool { return i.Name == w.Issuer }) {
			entry.fault("the issuer %.200q is given twice", w.Issuer)
		}
		issuer.Audiences = readAudiences(entry.key("audience").or(entry), w.Audience)
		issuer.readKeys(entry.key("keys").or(entry), w.Keys, dir)
		if len(w.UserPrefix) > maxPrefixBytes || like.CheckID(cmp.Or(w.UserPrefix, "none")) != nil {
			entry.key("user_prefix").or(entry).fault("user_prefix takes up to %d bytes with no control character", maxPrefixBytes)
		}
		entry.checkChoices("grants", w.Grants, []string{GrantUser, GrantView, GrantAct, GrantModerate, GrantAdmin})
		for _, claim := range slices.Sorted(maps.Keys(w.Refuse)) {
			switch w.Refuse[claim].(type) {
			case string, bool, int, float64:
			default:
				entry.key("refuse").or(entry).fault("refuse takes one text, number, true or false for %.64q; a dot in a name reaches inside a claim", claim)
			}
		}
		issuers = append(issuers, issuer)
	}
	return issuers
}

func readAudiences(at place, written []string) []string {
	switch {
	case len(written) == 0 || slices.Contains(written, ""):
		at.fault("audience is missing or empty; name this site's, or write %s to accept tokens made for anyone", anyAudience)
	case !slices.Contains(written, anyAudience):
		return written
	case len(written) > 1:
		at.fault("audience: %s contradicts the others in its list", anyAudience)
	}
	return nil
}

func (i *Issuer) readKeys(at place, keys, dir string) {
	switch {
	case keys == "":
		if err := CheckAddress(i.Name); err != nil {
			at.fault("keys is left out, and discovery cannot find them: the issuer %v", err)
		}
	case strings.Contains(keys, "://"):
		i.KeysURL = keys
		if err := CheckAddress(keys); err != nil {
			at.fault("keys %v", err)
		}
	case !filepath.IsLocal(keys):
		at.fault("keys is %.200q; a file must lie in or under the directory of %s, so that the build can copy it", keys, FileName)
	default:
		i.KeysFile = keys
		text, err := os.ReadFile(filepath.Join(dir, keys))
		if err == nil {
			i.Keys, err = jwks.Parse(text)
		}
		if err != nil {
			at.fault("keys is %.200q: %v", keys, err)
		}
	}
}

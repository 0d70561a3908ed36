package auth

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/surrogate"
	"github.com/likes/likes/pkg/like"
)

// startLeeway allows for a signer whose clock is ahead. Expiry gets none.
const startLeeway = time.Minute

// claims is a token's payload.
type claims struct {
	all               map[string]json.RawMessage
	issuer            string
	audiences, scope  jwt.Audience
	expiry, notBefore *jwt.NumericDate
}

func parseClaims(payload []byte) (c claims, err error) {
	if json.Unmarshal(payload, &c.all) != nil {
		return c, errors.New("the token's claims are malformed")
	}
	for name, out := range map[string]any{"exp": &c.expiry, "nbf": &c.notBefore, "iss": &c.issuer, "aud": &c.audiences, "scope": &c.scope} {
		if raw := c.all[name]; raw != nil && string(raw) != "null" && json.Unmarshal(raw, out) != nil {
			return c, fmt.Errorf("the token's claims are malformed (%s)", name)
		}
	}
	return c, nil
}

// texts reads a claim that is a string or a list of them. A site may use the name for something else, which counts as none.
func (c claims) texts(name string) []string {
	var texts jwt.Audience
	if raw := c.all[name]; raw == nil || json.Unmarshal(raw, &texts) != nil {
		return nil
	}
	return texts
}

// caller judges the claims of a token that the issuer has signed.
func (c claims) caller(issuer config.Issuer, now time.Time) (Caller, error) {
	switch {
	case c.expiry == nil:
		return Caller{}, errors.New("the token has no expiry (exp)")
	case !now.Before(c.expiry.Time()):
		return Caller{}, errors.New("the token has expired")
	case c.notBefore != nil && now.Add(startLeeway).Before(c.notBefore.Time()):
		return Caller{}, errors.New("the token is not valid yet (nbf)")
	}
	if err := cmp.Or(c.checkAudience(issuer), c.checkRefused(issuer.Refuse)); err != nil {
		return Caller{}, err
	}
	caller := Caller{expires: c.expiry.Time()}
	granted := c.granted(issuer.Grants)
	caller.Role = RoleFor(granted(ScopeAct, config.GrantAct), granted(ScopeAdmin, config.GrantAdmin))
	caller.Moderates = granted(ScopeModerate, config.GrantModerate)
	caller.Views = granted(ScopeView, config.GrantView) && caller.Role == User && !caller.Moderates
	// A subject that is no string is only left out of the log.
	_ = json.Unmarshal(c.all["client_id"], &caller.Subject)
	_ = json.Unmarshal(c.all["sub"], &caller.Subject)
	user, err := c.user(issuer.UserClaim)
	if user != "" {
		caller.User = issuer.UserPrefix + user
	}
	if err == nil && (caller.Role == User || user != "") {
		err = like.CheckID(caller.User)
	}
	if err != nil {
		return Caller{}, fmt.Errorf("the token's user (%s) %w", issuer.UserClaim, err)
	}
	if caller.Views {
		caller.Subject, caller.User = caller.User, ""
	}
	return caller, nil
}

func (c claims) checkAudience(issuer config.Issuer) error {
	accepted := issuer.Audiences
	named, claim := []string(c.audiences), "aud"
	if len(named) == 0 {
		named, claim = slices.Concat(c.texts("client_id"), c.texts("azp")), "it has no aud, and neither client_id nor azp matches"
	}
	if len(named) == 0 && issuer.AudienceOptional {
		return nil
	}
	if len(accepted) > 0 && !slices.ContainsFunc(named, func(audience string) bool { return slices.Contains(accepted, audience) }) {
		return fmt.Errorf("the token has the wrong audience (%s)", claim)
	}
	return nil
}

// granted returns the test for a scope that the token holds and its issuer may grant. Only scopes are split at spaces, because a role's name may hold one.
func (c claims) granted(grants []string) func(scope, grant string) bool {
	scopes := strings.Fields(strings.Join(slices.Concat([]string(c.scope), c.texts("scp")), " "))
	held := slices.Concat(scopes, c.texts("roles"), c.texts("permissions"))
	return func(scope, grant string) bool { return slices.Contains(held, scope) && slices.Contains(grants, grant) }
}

func (c claims) checkRefused(refuse map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(refuse)) {
		var value any
		// A claim that is missing matches nothing.
		_ = json.Unmarshal(claimAt(c.all, name), &value)
		values, isList := value.([]any)
		if !isList {
			values = []any{value}
		}
		// As text, since some providers write true as "true".
		if slices.ContainsFunc(values, func(v any) bool { return v != nil && fmt.Sprint(v) == fmt.Sprint(refuse[name]) }) {
			return fmt.Errorf("this stack refuses tokens whose %s is %v", name, refuse[name])
		}
	}
	return nil
}

// claimAt follows the dots of a path. A claim's own name may hold dots too, as "https://example.com/roles" does.
func claimAt(object map[string]json.RawMessage, path string) json.RawMessage {
	for name, raw := range object {
		var inner map[string]json.RawMessage
		if rest, found := strings.CutPrefix(path, name+"."); found && object[path] == nil && json.Unmarshal(raw, &inner) == nil {
			if value := claimAt(inner, rest); value != nil {
				return value
			}
		}
	}
	return object[path]
}

// user takes a numeric id digit for digit.
func (c claims) user(claim string) (user string, err error) {
	raw := c.all[claim]
	if json.Unmarshal(raw, &user) != nil && strings.Trim(string(raw), "0123456789") == "" {
		user = string(raw)
	}
	return user, surrogate.Check(raw)
}

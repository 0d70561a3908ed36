package e2e

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/internal/test/testkit"
)

// provider is what a login provider documents, with the manual's placeholders. An address has lost its "https:/".
type provider struct {
	name, keys string
	key        func(id string) testkit.Key
	// tokens are one user's, and foreign is a token that the same key signs for another site.
	user    string
	tokens  []testkit.Claims
	foreign testkit.Claims
}

var providers = map[string]provider{
	"Cognito": {
		"/cognito-idp.us-east-1.amazonaws.com/us-east-1_POOL", "/cognito-idp.us-east-1.amazonaws.com/us-east-1_POOL/.well-known/jwks.json", testkit.RSAKey,
		"24e8f4a8", []testkit.Claims{
			{"sub": "24e8f4a8", "token_use": "access", "client_id": "APP_CLIENT_ID", "scope": "aws.cognito.signin.user.admin", "username": "ada"},
			{"sub": "24e8f4a8", "token_use": "id", "aud": "APP_CLIENT_ID", "cognito:username": "ada"},
			{"sub": "24e8f4a8", "token_use": "access", "client_id": "APP_CLIENT_ID", "aud": "https://api.example.com"},
		},
		testkit.Claims{"sub": "24e8f4a8", "token_use": "access", "client_id": "ANOTHER_CLIENT"},
	},
	"Auth0": {
		"/TENANT.us.auth0.com/", "/TENANT.us.auth0.com/.well-known/jwks.json", testkit.RSAKey,
		"auth0|65f1", []testkit.Claims{{
			"sub": "auth0|65f1", "aud": []string{"https://likes.example.com", "https://TENANT.us.auth0.com/userinfo"},
			"azp": "CLIENT", "scope": "openid likes/admin", "permissions": []string{},
		}},
		testkit.Claims{"sub": "auth0|65f1", "aud": "https://billing.example.com", "azp": "CLIENT"},
	},
	"Firebase": {
		"/securetoken.google.com/PROJECT_ID", "/www.googleapis.com/service_accounts/v1/jwk/securetoken@system.gserviceaccount.com", testkit.RSAKey,
		"kT3x", []testkit.Claims{{"sub": "kT3x", "user_id": "kT3x", "aud": "PROJECT_ID", "firebase": testkit.Claims{"sign_in_provider": "password"}}},
		testkit.Claims{"sub": "kT3x", "aud": "ANOTHER_PROJECT", "iss": "https://securetoken.google.com/ANOTHER_PROJECT"},
	},
	"Clerk": {
		"/clerk.example.com", "/clerk.example.com/.well-known/jwks.json", testkit.RSAKey,
		"user_2a", []testkit.Claims{{"sub": "user_2a", "azp": "https://example.com", "sid": "sess_2b", "v": 2}, {"sub": "user_2a", "sid": "sess_2b", "v": 2}},
		testkit.Claims{"sub": "user_2a", "azp": "https://forum.example.com"},
	},
	"Supabase": {
		"/PROJECT_REF.supabase.co/auth/v1", "/PROJECT_REF.supabase.co/auth/v1/.well-known/jwks.json", testkit.ECKey,
		"8ccaa7af", []testkit.Claims{{"sub": "8ccaa7af", "aud": "authenticated", "role": "authenticated", "is_anonymous": false}},
		testkit.Claims{"sub": "8ccaa7af", "aud": "anon", "role": "anon"},
	},
	"Entra ID": {
		"/login.microsoftonline.com/TENANT_ID/v2.0", "/login.microsoftonline.com/TENANT_ID/discovery/v2.0/keys", testkit.RSAKey,
		"690222be", []testkit.Claims{{"sub": "HKZpfaHy", "oid": "690222be", "aud": "API_CLIENT_ID", "azp": "SPA", "scp": "access_as_user", "ver": "2.0"}},
		testkit.Claims{"sub": "HKZpfaHy", "oid": "690222be", "aud": "ANOTHER_API", "azp": "API_CLIENT_ID"},
	},
}

func TestEachProvidersRecipeAgainstAMockIssuer(t *testing.T) {
	recipes := map[string]string{}
	for _, match := range regexp.MustCompile("### (.+)\n\n```yaml\n([^`]+)```").FindAllStringSubmatch(string(must(os.ReadFile("../../../../docs/tokens.md"))), -1) {
		recipes[match[1]] = match[2]
	}
	require.ElementsMatch(t, slices.Collect(maps.Keys(providers)), slices.Collect(maps.Keys(recipes)))

	for name, p := range providers {
		t.Run(name, func(t *testing.T) {
			key := p.key("current")
			issuer := testkit.NewIssuer(t, p.name, p.keys, testkit.ECKey("previous"), key)
			file := strings.NewReplacer("issuer: https:/", "issuer: "+issuer.URL, "keys: https:/", "keys: "+issuer.URL).Replace(recipes[name])
			require.NotRegexp(t, `(issuer|keys):\s*"?https`, file, "only the mock may be called")
			s, _ := startWithRelay(t, file)
			sign := func(claims testkit.Claims) string {
				all := testkit.Claims{"iss": issuer.Name}
				maps.Copy(all, claims)
				return key.Sign(all, nil)
			}
			for _, claims := range p.tokens {
				assert.Equal(t, "user", s.standing(sign(claims)))
				must(s.Client(sign(claims)).Like(ctx, x))
			}
			s.Drain()
			assert.Equal(t, []string{p.user}, s.likers(x))
			assert.Regexp(t, "^401 the token has the wrong (audience|issuer)", s.standing(sign(p.foreign)))
		})
	}
}

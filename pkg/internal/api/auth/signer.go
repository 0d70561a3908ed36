package auth

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/likes/likes/pkg/internal/config"
)

// Signer holds a private key, for the command and for tests. No function uses one.
type Signer struct{ key jose.JSONWebKey }

// NewSigner makes an ES256 key, which every JWT library can sign with.
func NewSigner() (Signer, error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return Signer{}, err
	}
	key := jose.JSONWebKey{Key: private, Algorithm: string(jose.ES256), Use: "sig"}
	thumbprint, err := key.Thumbprint(crypto.SHA256)
	if err != nil {
		return Signer{}, err
	}
	key.KeyID = base64.RawURLEncoding.EncodeToString(thumbprint[:9])
	return Signer{key}, nil
}

// ParseSigner reads what PrivateJWK wrote.
func ParseSigner(data []byte) (Signer, error) {
	var s Signer
	if err := s.key.UnmarshalJSON(data); err != nil {
		return s, fmt.Errorf("not a JSON Web Key: %w", err)
	}
	if s.key.IsPublic() || s.key.Algorithm == "" {
		return s, errors.New(`not a private key with an "alg"`)
	}
	return s, nil
}

// PrivateJWK is the key to keep secret.
func (s Signer) PrivateJWK() ([]byte, error) { return json.Marshal(s.key) }

// JWKS is the public key set to give the stack.
func (s Signer) JWKS() (string, error) {
	set, err := json.Marshal(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{s.key.Public()}})
	return string(set), err
}

// Grant is what a token says. Empty fields are left out.
type Grant struct {
	User string
	config.OwnKey
	Role      Role
	Moderates bool
	Views     bool
	Expires   time.Time
}

// Sign makes a token.
func (s Signer) Sign(g Grant) (string, error) {
	claims := map[string]any{"exp": g.Expires.Unix()}
	scope := map[Role]string{Backend: ScopeAct, Admin: ScopeAdmin}[g.Role]
	if g.Moderates {
		scope = strings.TrimSpace(scope + " " + ScopeModerate)
	}
	if g.Views {
		scope = strings.TrimSpace(scope + " " + ScopeView)
	}
	for name, value := range map[string]string{g.AsIssuer().UserClaim: g.User, "iss": g.Issuer, "aud": g.Audience, "scope": scope} {
		if value != "" {
			claims[name] = value
		}
	}
	return s.SignClaims(claims)
}

// SignClaims makes a token of any claims.
func (s Signer) SignClaims(claims map[string]any) (string, error) {
	key := jose.SigningKey{Algorithm: jose.SignatureAlgorithm(s.key.Algorithm), Key: s.key}
	signer, err := jose.NewSigner(key, (&jose.SignerOptions{}).WithType("JWT"))
	if err != nil {
		return "", err
	}
	return jwt.Signed(signer).Claims(claims).Serialize()
}

// Package auth verifies bearer tokens against their issuers' public keys.
package auth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/keyring"
)

// The scopes that make a caller something other than a plain user.
const (
	ScopeAct      = "likes/act"
	ScopeAdmin    = "likes/admin"
	ScopeModerate = "likes/moderate"
	ScopeView     = "likes/view"
)

const (
	maxTokenBytes = 8192
	// verdictLife is how long a token outlives the withdrawal of its key.
	verdictLife  = time.Minute
	verdictsKept = 10_000
)

// Role is what a caller may do. Each includes those before it.
type Role int

// The roles.
const (
	Anonymous Role = iota
	User
	Backend
	Admin
)

// Caller is who a token speaks for. A backend or an admin need not be a user.
type Caller struct {
	Role Role
	// Moderates adds to the role what a moderator may do.
	Moderates bool
	// Views is set on a token whose only grant is to view. It is no user's, as its link is kept and passed around.
	Views bool
	User  string
	// Subject is the token's sub or client_id, for a caller who is no user.
	Subject string
	expires time.Time
}

// Name is who the log says asked.
func (c Caller) Name() string { return cmp.Or(c.User, c.Subject, "(a token with no subject)") }

// Verifier checks tokens.
type Verifier struct {
	issuers []issuer
	// own is the issuer of the Jwks parameter's keys.
	own      config.Issuer
	clock    clock.Clock
	verified *lru.Cache[[sha256.Size]byte, verdict]
}

// verdict spares a token's next requests the check of its signature, which costs more than the rest of a like.
type verdict struct {
	caller Caller
	until  time.Time
}

// NewVerifier makes no call; keys are read on first use. It tells the time by the keyring's clock.
func NewVerifier(c config.Config, ring keyring.Keyring) (*Verifier, error) {
	// The only error is for a size below 1.
	verified, _ := lru.New[[sha256.Size]byte, verdict](verdictsKept)
	v := &Verifier{own: c.File.OwnKey.AsIssuer(), clock: ring.Clock, verified: verified}
	if strings.TrimSpace(c.JWKS) != "" {
		keys, err := parameterKeys(c)
		if err != nil {
			return nil, err
		}
		v.issuers = append(v.issuers, issuer{v.own, keys})
	}
	for _, settings := range c.File.Issuers {
		v.issuers = append(v.issuers, fileIssuer(settings, ring))
	}
	return v, nil
}

var algorithms = []jose.SignatureAlgorithm{jose.RS256, jose.ES256, jose.EdDSA}

// Verify returns the token's caller. Its errors name the cause and never quote the token.
// All but ErrKeysUnavailable are the caller's fault.
func (v *Verifier) Verify(ctx context.Context, token string) (Caller, error) {
	if len(token) > maxTokenBytes {
		return Caller{}, fmt.Errorf("the token is longer than %d bytes", maxTokenBytes)
	}
	digest, now := sha256.Sum256([]byte(token)), v.clock.Now()
	if known, ok := v.verified.Get(digest); ok && now.Before(known.until) {
		return known.caller, nil
	}
	caller, err := v.check(ctx, token)
	if err == nil {
		v.verified.Add(digest, verdict{caller, now.Add(min(verdictLife, caller.expires.Sub(now)))})
	}
	return caller, err
}

func (v *Verifier) check(ctx context.Context, token string) (Caller, error) {
	signed, err := jose.ParseSignedCompact(token, algorithms)
	if _, wrong := errors.AsType[*jose.ErrUnexpectedSignatureAlgorithm](err); wrong {
		return Caller{}, errors.New("the token is not signed with RS256, ES256 or EdDSA")
	} else if err != nil {
		return Caller{}, errors.New("the token is not a well-formed JWT")
	}
	// Until the signature is checked, the claims only pick whose keys to check it with.
	claims, err := parseClaims(signed.UnsafePayloadWithoutVerification())
	if err != nil {
		return Caller{}, err
	}
	signer, err := v.signerOf(ctx, signed, claims.issuer)
	if err != nil {
		return Caller{}, err
	}
	return claims.caller(signer, v.clock.Now())
}

// RoleFor is the role of a token with or without each scope.
func RoleFor(act, admin bool) Role {
	switch {
	case admin:
		return Admin
	case act:
		return Backend
	}
	return User
}

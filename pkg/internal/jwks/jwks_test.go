package jwks

import (
	"crypto/ed25519"
	"encoding/base64"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestKeyIsKeptWhateverItsCertificate(t *testing.T) {
	// The public key of RFC 8037, appendix A.2.
	const x = "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo"
	want, _ := base64.RawURLEncoding.DecodeString(x)
	for _, extra := range []string{`"x5c":["MIIB"]`, `"x5c":"no list"`, `"x5t":"NjY2"`, `"x5t#S256":"?"`, `"x5u":":"`} {
		set, err := Parse([]byte(`{"keys":[7,null,{"kty":"OKP","crv":"Ed25519","kid":"k","x":"` + x + `",` + extra + `}]}`))
		require.NoError(t, err, extra)
		assert.Equal(t, Set{{Key: ed25519.PublicKey(want), KeyID: "k"}}, set, extra)
	}
}

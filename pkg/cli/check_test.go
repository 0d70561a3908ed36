package cli

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/likes/likes/pkg/internal/test/testkit"
	"github.com/stretchr/testify/assert"
)

func TestCheckNamesWhatWouldFailADeploy(t *testing.T) {
	key := testkit.ECKey("k")
	issuer := testkit.NewIssuer(t, "/login", "/keys", key)
	t.Chdir(t.TempDir())
	jwks := "Jwks=" + asParameter(strings.TrimSpace(likes(t, "keygen").out)) + " "
	login := func(name string) string { return fmt.Sprintf("issuers: [{issuer: %q, audience: site}]", name) }
	const hook = "webhooks: [{url: 'https://a.example', secret: '%s'}]"
	for _, c := range []struct{ parameters, file, flags, cause string }{
		{jwks + `Types="post, video" Relay=true`, login(issuer.Name), "", ""},
		{jwks + "Relay=true", login(issuer.Name + "/"), "", "cannot be fetched: .* describes the issuer"},
		{jwks + "Relay=true", login(issuer.Name + "x"), "", "cannot be fetched"},
		{jwks + "Relay=true", login(issuer.Name + "x"), "--offline", ""},
		{jwks, login(issuer.Name), "", "need Relay=true"},
		{jwks + "Relay=true", fmt.Sprintf(hook, "ssm:/other/a"), "", "^Warning: .* not under the WebhookSecretsPath /likes/"},
		{jwks + "Relay=true", fmt.Sprintf(hook, "env:SECRET"), "", "written as ssm:/PATH"},
		{jwks + "Relay=true WebhookSecretsPath=/other/", fmt.Sprintf(hook, "ssm:/other/a"), "", ""},
		{"", "", "", "names no keys"},
		{"Jwks=base64:e30=", "", "", "usable key set"},
		{"Jwks=https://a.example/keys Audience=a", "", "", "^Warning: .*cannot reach"},
		{"Jwks=https://a.example/keys Audience=a Size=small", "", "", ""},
		{jwks + "UserBurst=1.5 BatchSize=0 Size=tiny UserClaim=", "", "", `(?s)BatchSize.*at least 1.*full, small.*UserBurst.*whole number.*UserClaim`},
		{jwks + "Sise=small", "", "", `^Warning: .*no parameter "Sise"`},
		{jwks + "ParameterKey=Size,ParameterValue=tiny", "", "", `Size is "tiny"`},
		{jwks + "CacheMinimumEcpu=5", "", "", "CacheMinimumEcpu.*matches"},
		{jwks + "VpcId=vpc-1 SubnetIds=subnet-1", "", "", "two or three subnets"},
		{jwks + "ProxyHeader=X-Client", "", "", "ProxyHeader needs ProxySecretSha256"},
		{jwks + "VpcId=vpc-1 SubnetIds=subnet-1,subnet-1", "", "", "two or three subnets"},
		{jwks + "VpcId=oops SubnetIds=subnet-1,subnet-2", "", "", `VpcId is "oops"`},
		{jwks + `VpcId=vpc-1 SubnetIds="subnet-1, subnet-2" CorsOrigins=https://a.example,http://localhost:3000`, "", "", ""},
		{jwks + "CorsOrigins=a.example,https://b.example/", "", "", `^Warning: (?s).*"a.example".*"https://b.example/"`},
		{jwks + "AlarmEmail=me.example ExistingEdgesTable=one ExistingCountersTable=one CacheMinimumEcpu=99000000", "", "", "(?s)no email.*same table.*at most 15000000"},
		{jwks, "", "--config typo.yaml", "typo.yaml"},
		{jwks + "Issuer=" + strings.Repeat("i", 2000), "", "", "Lambda has room"},
	} {
		checkout(t, map[string]string{
			"template.yaml": shippedTemplate, "likes.yaml": c.file, "samconfig.toml": "[default.deploy.parameters]\nparameter_overrides = '" + c.parameters + "'",
		})
		got := likes(t, strings.Fields("check "+c.flags)...)
		assert.Equal(t, c.cause != "" && !strings.HasPrefix(c.cause, "^Warning"), got.status == 1, "%s: %s", c.parameters, got.err)
		assert.Regexp(t, cmp.Or(c.cause, "^$"), got.err)
	}
}

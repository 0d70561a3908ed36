package cli

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/likes/likes/pkg/internal/test/testkit"
)

func TestCheckNamesWhatWouldFailADeploy(t *testing.T) {
	key := testkit.ECKey("k")
	issuer := testkit.NewIssuer(t, "/login", "/keys", key)
	t.Chdir(t.TempDir())
	jwks := "MonthlyBudget=none Jwks=" + asParameter(strings.TrimSpace(likes(t, "keygen").out)) + " "
	login := func(name string) string { return fmt.Sprintf("issuers: [{issuer: %q, audience: site}]", name) }
	const twoLogins = "issuers: [{issuer: 'https://a.example', audience: site}, {issuer: 'https://b.example', audience: site%s}]"
	const hook = "webhooks: [{url: 'https://a.example', secret: '%s'}]"
	for _, c := range []struct{ parameters, file, flags, cause string }{
		{jwks, login(issuer.Name), "", ""},
		{jwks, login(issuer.Name + "/"), "", "cannot be fetched: .* describes the issuer"},
		{jwks, login(issuer.Name + "x"), "", "cannot be fetched"},
		{jwks, login(issuer.Name + "x"), "--offline", ""},
		{jwks, fmt.Sprintf(twoLogins, ""), "--offline", "a.example.*b.example.* have no user_prefix"},
		{jwks, fmt.Sprintf(twoLogins, ", user_prefix: 'b:'"), "--offline", ""},
		{jwks, fmt.Sprintf(twoLogins, ", shares_users: true"), "--offline", ""},
		{jwks, fmt.Sprintf(hook, "ssm:/other/a"), "", "^Warning: .* not under the WebhookSecretsPath /likes/"},
		{jwks, fmt.Sprintf(hook, "env:SECRET"), "", "^Warning: the webhook .* is left out"},
		{jwks + "WebhookSecretsPath=/other/", fmt.Sprintf(hook, "ssm:/other/a"), "", ""},
		{"", "", "", "(?s)no MonthlyBudget.*names no keys"},
		{jwks + "MonthlyBudget=30", "", "", `costs \$30\.\d\d a month while nobody uses it`},
		{jwks + "MonthlyBudget=30 SqsRoute=ipv6 AlarmEmail=a@b", "", "", ""},
		{jwks + "MonthlyBudget=1 Size=small", "", "", `costs \$1\.0\d a month`},
		{jwks + "MonthlyBudget=1.25 Size=small", fmt.Sprintf(hook, "ssm:/likes/a"), "", `costs \$1\.4\d a month`},
		{jwks + "MonthlyBudget=5 Size=small", "", "", "^Warning: AlarmEmail is empty"},
		{jwks + "MonthlyBudget=five", "", "", "US dollars"},
		{"Jwks=base64:e30=", "", "", "usable key set"},
		{"Jwks=https://a.example/keys Size=small", "", "", "go under issuers in likes.yaml"},
		{jwks + "UserBurst=1.5 BatchSize=0 Size=tiny", "", "", `(?s)BatchSize.*at least 1.*full, small.*UserBurst.*whole number`},
		{jwks + "Sise=small", "", "", `no parameter "Sise".*CHANGELOG.md`},
		{jwks + "ParameterKey=Size,ParameterValue=tiny", "", "", `Size is "tiny"`},
		{jwks + "CacheMinimumEcpu=5", "", "", "CacheMinimumEcpu.*from 1000"},
		{jwks + "VpcId=vpc-1 SubnetIds=subnet-1", "", "", "two or three subnets"},
		{jwks + "ProxyHeader=X-Client", "", "", "ProxyHeader needs ProxySecretSha256"},
		{jwks + "VpcId=vpc-1 SubnetIds=subnet-1,subnet-1", "", "", "two or three subnets"},
		{jwks + "VpcId=oops SubnetIds=subnet-1,subnet-2", "", "", `VpcId is "oops"`},
		{jwks + `VpcId=vpc-1 SubnetIds="subnet-1, subnet-2" CorsOrigins=https://a.example,http://localhost:3000`, "", "", ""},
		{jwks + "CorsOrigins=a.example,https://b.example/", "", "", `^Warning: (?s).*"a.example".*"https://b.example/"`},
		{jwks + "AlarmEmail=me.example ExistingEdgesTable=one ExistingCountersTable=one CacheMinimumEcpu=99000000", "", "", "(?s)no email.*same table.*at most 15000000"},
		{jwks, "", "--config typo.yaml", "typo.yaml"},
		{jwks + "CorsOrigins=https://" + strings.Repeat("i", 2000), "", "", "Lambda has room"},
	} {
		checkout(t, map[string]string{
			"likes.yaml": c.file, "samconfig.toml": "[default.deploy.parameters]\nparameter_overrides = '" + c.parameters + "'",
		})
		got := likes(t, strings.Fields("check "+c.flags)...)
		assert.Equal(t, c.cause != "" && !strings.HasPrefix(c.cause, "^Warning"), got.status == 1, "%s: %s", c.parameters, got.err)
		assert.Regexp(t, cmp.Or(c.cause, "^$"), got.err)
	}
}

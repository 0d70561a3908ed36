package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/relay"
	"github.com/likes/likes/pkg/internal/service"
	"github.com/likes/likes/pkg/internal/test/testkit"
	"github.com/likes/likes/pkg/internal/tool/local"
	"github.com/likes/likes/pkg/internal/tool/tap"
)

// login is a stack with one issuer, whose clock stands still.
type login struct {
	*stack
	relay  *testkit.Relay
	issuer *testkit.Issuer
	key    testkit.Key
}

func startLogin(t *testing.T) login {
	l := login{key: testkit.ECKey("first")}
	l.issuer = mockIssuer(t, l.key)
	l.stack, l.relay = startWithRelay(t, fmt.Sprintf("issuers: [{issuer: %q, audience: site}]", l.issuer.Name))
	l.Clock.Stop()
	return l
}

func (l login) tokenBy(key testkit.Key) string { return key.Sign(adaAt(l.issuer, nil), nil) }

// coldInstance has read nothing yet.
func (l login) coldInstance() *auth.Verifier { return must(service.New(l.Parts)).Verifier }

func TestNewKeyWorksOnceTheRelayHasRun(t *testing.T) {
	l, fresh := startLogin(t), testkit.ECKey("fresh")
	require.Equal(t, "user", l.standing(l.tokenBy(l.key)))
	l.issuer.Publish(l.key, fresh)
	l.Clock.Advance(time.Second)
	assert.Regexp(t, "^401 ", l.standing(l.tokenBy(fresh)))
	assert.EqualValues(t, 1, l.issuer.Fetches.Load(), "no request waits on the internet")

	assert.Empty(t, l.relay.Run())
	l.Clock.Advance(time.Second)
	assert.Equal(t, "user", l.standing(l.tokenBy(fresh)))
}

func TestFloodOfUnknownKeysCausesOneFetchAMinuteAndHidesNoNewKey(t *testing.T) {
	l, fresh := startLogin(t), testkit.ECKey("fresh")
	instances, relays := []*auth.Verifier{l.coldInstance(), l.coldInstance(), l.coldInstance()}, []*testkit.Relay{l.relay, l.NewRelay(), l.NewRelay()}
	var fetchedAt []int
	worksAt := 0
	for second := 0; second <= 125; second += 5 {
		for i, instance := range instances {
			for n := range 3 {
				_, err := instance.Verify(ctx, l.tokenBy(testkit.ECKey(fmt.Sprint(second, i, n))))
				require.ErrorContains(t, err, "kid")
			}
		}
		if _, err := instances[0].Verify(ctx, l.tokenBy(fresh)); err == nil && worksAt == 0 {
			worksAt = second
		}
		errands, before := l.Take(l.Config.RelayQueue), l.issuer.Fetches.Load()
		require.LessOrEqual(t, len(errands), 3*len(instances))
		together(len(errands), func(i int) {
			assert.Empty(t, must(relays[i%len(relays)].Handle(ctx, local.Event(l.Config.RelayQueue, errands[i:i+1]))).BatchItemFailures)
		})
		for range l.issuer.Fetches.Load() - before {
			fetchedAt = append(fetchedAt, second)
		}
		l.Clock.Advance(5 * time.Second)
		l.issuer.Publish(l.key, fresh)
	}
	assert.Equal(t, []int{0, 60, 120}, fetchedAt)
	assert.Equal(t, 5+60, worksAt, "it was published at 5")
}

func TestUnknownKeysErrandWaitsForTheRestOfTheMinute(t *testing.T) {
	l := startLogin(t)
	ask := func() []time.Duration {
		require.Regexp(t, "^401 ", l.standing(l.tokenBy(testkit.ECKey("unknown"))))
		return l.relay.Run()
	}
	assert.Empty(t, ask())
	l.Clock.Advance(15 * time.Second)
	assert.Equal(t, []time.Duration{45 * time.Second}, ask())
}

func TestWithdrawnKeyStopsWithinElevenMinutes(t *testing.T) {
	l := startLogin(t)
	token := l.tokenBy(l.key)
	l.issuer.Publish(testkit.ECKey("next"))
	// At worst an instance reads the keys just before the schedule replaces them, and checks the token just before it reads again.
	l.Clock.Advance(5 * time.Minute)
	require.Equal(t, "user", l.standing(token))
	l.relay.Refresh(ctx)
	l.Clock.Advance(5*time.Minute - time.Second)
	require.Equal(t, "user", l.standing(token))
	l.Clock.Advance(time.Minute + time.Second)
	assert.Regexp(t, "^401 .*kid", l.standing(token))
}

func TestBadFetchKeepsTheLastGoodKeysAndIsCounted(t *testing.T) {
	l, other := startLogin(t), testkit.ECKey("other")
	elsewhere := mockIssuer(t, other)
	answer := func(handler http.HandlerFunc) func() { return func() { l.issuer.Answer(handler) } }
	for cause, spoil := range map[string]func(){
		"answered 500":         answer(testkit.Reply(500, testkit.KeySet(other))),
		"no signing key":       answer(testkit.Reply(200, `{"keys":[]}`)),
		"not a JWKS":           answer(testkit.Reply(200, "<html>")),
		"shared key":           answer(testkit.Reply(200, `{"keys":[{"kty":"oct","k":"c2VjcmV0"}]}`)),
		"larger than":          answer(testkit.Reply(200, strings.Repeat(" ", 1<<20)+testkit.KeySet(other))),
		"answered 302":         answer(http.RedirectHandler(elsewhere.KeysURL, http.StatusFound).ServeHTTP),
		"describes the issuer": func() { l.issuer.Describe(elsewhere.Name, elsewhere.KeysURL) },
		"holds a user name":    func() { l.issuer.Describe(l.issuer.Name, strings.Replace(elsewhere.KeysURL, "//", "//me@", 1)) },
		"with a jwks_uri":      func() { l.issuer.Describe(l.issuer.Name, "") },
	} {
		logged := len(l.Log.String())
		spoil()
		l.relay.Refresh(ctx)
		assert.Regexp(t, `(?s)could not be fetched.*`+cause+`.*"KeyFetchesFailed":\[1\]`, l.Log.String()[logged:])
		l.Clock.Advance(time.Hour)
		assert.Equal(t, "user", l.standing(l.tokenBy(l.key)), cause)
		assert.NoError(t, l.relay.Prepare(ctx), "a provider's outage stops no upgrade")
		l.issuer.Describe(l.issuer.Name, l.issuer.KeysURL)
	}
	assert.Zero(t, elsewhere.Fetches.Load())

	logged := len(l.Log.String())
	l.issuer.Publish(l.key)
	l.relay.Refresh(ctx)
	assert.Contains(t, l.Log.String()[logged:], `"KeyFetchesFailed":[0]`, "the alarm takes silence for failure")
	l.RequireExact()
}

func TestIssuerWithNoKeysFailsTheDeployAndOnlyItsOwnTokens(t *testing.T) {
	key := testkit.ECKey("k")
	hanging, sound := mockIssuer(t), mockIssuer(t, key)
	hanging.Answer(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	s := start(t, with(func(c *config.Config) {
		require.NoError(t, c.ParseFile(fmt.Appendf(nil, "issuers: [{issuer: %q, audience: site}, {issuer: %q, audience: site}]", hanging.Name, sound.Name)))
	}))
	err := s.NewRelay(func(p *relay.Parts) { p.Timeout = 50 * time.Millisecond }).Prepare(ctx)
	assert.ErrorContains(t, err, fmt.Sprintf("the issuer %q has no keys", hanging.Name))

	hanging.Publish()
	assert.NotContains(t, s.NewRelay().Prepare(ctx).Error(), sound.Name)
	assert.Equal(t, "503 the token keys could not be fetched", s.standing(key.Sign(adaAt(hanging, nil), nil)))
	assert.Equal(t, "user", s.standing(key.Sign(adaAt(sound, nil), nil)))
}

func TestKeysOutliveEitherStore(t *testing.T) {
	l := startLogin(t)
	for _, service := range []string{tap.Redis, "", tap.DynamoDB} {
		if service == tap.DynamoDB && !l.hasRedis() {
			break
		}
		l.down(service)
		assert.Equal(t, "ada", must(l.coldInstance().Verify(ctx, l.tokenBy(l.key))).User, "without %q", service)
	}
}

func TestIssuersTokenAddsNoCallToAWarmLikeOrFeed(t *testing.T) {
	l := startLogin(t)
	calls := func(token, item string) map[string]int {
		l.warm("ada", post(item))
		return l.Calls(func() {
			must(l.Client(token).Like(ctx, post(item)))
			must(l.Client(token).Count(ctx, post(item)))
		})
	}
	calls(l.tokenBy(l.key), "first")
	assert.Equal(t, calls(l.Token("ada", auth.User), "X"), calls(l.tokenBy(l.key), "Y"))
}

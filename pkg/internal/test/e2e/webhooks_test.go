package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/reconcile"
	"github.com/likes/likes/pkg/internal/core/relay"
	"github.com/likes/likes/pkg/internal/test/testkit"
	"github.com/likes/likes/pkg/internal/tool/local"
	"github.com/likes/likes/pkg/internal/tool/tap"
)

func webhooksAt(receivers ...*testkit.Receiver) string {
	file := "webhooks:\n"
	for _, receiver := range receivers {
		file += fmt.Sprintf("  - url: %s\n    secret: ssm:/likes/hook\n", receiver.URL)
	}
	return file
}

// posted spells some fields of each event that a receiver got.
func posted(receiver *testkit.Receiver, fields ...string) (events []string) {
	for _, post := range receiver.Posts() {
		var values []string
		for _, field := range fields {
			values = append(values, fmt.Sprint(post.Event()[field]))
		}
		events = append(events, strings.Join(values, " "))
	}
	return events
}

func TestWebhookIsSignedAndCarriesTheChangeFeedsEvent(t *testing.T) {
	site := testkit.NewReceiver(t)
	s, r := startWithRelay(t, webhooksAt(site), with(func(c *config.Config) { c.ChangeQueue = "on" }))
	s.Clock.Stop()
	const item = "<a href=\"é\">&\u2028\uFFFF👍"
	s.like("A", post(item), client.WithAuthor("W"))
	s.Drain()
	assert.Empty(t, site.Posts(), "only the relay calls a receiver")
	s.Clock.Advance(time.Hour)
	assert.Empty(t, r.Run())

	queued := s.Take(s.Config.ChangeQueue)
	require.Len(t, queued, 1)
	require.Equal(t, []string{item + " A W like true"}, posted(site, "item", "user", "author", "reaction", "first"))
	got := site.Posts()[0]
	assert.JSONEq(t, fmt.Sprintf(`{"type":"like.changed","timestamp":%q,"data":%s}`, got.Event()["at"], queued[0].Body), got.Body)
	assert.Equal(t, got.Event()["id"], got.Header.Get("Webhook-Id"))
	assert.Equal(t, fmt.Sprint(s.Clock.Now().Unix()), got.Header.Get("Webhook-Timestamp"), "a receiver refuses an old timestamp")
	assert.Equal(t, "application/json", got.Header.Get("Content-Type"))
	assert.True(t, got.SignedWith(*r.Secret.Load()))
	assert.NotContains(t, s.Log.String(), strings.TrimPrefix(*r.Secret.Load(), "whsec_"))
}

func TestOnlyTheFirstOfLikeUnlikeLikeIsFirst(t *testing.T) {
	site := testkit.NewReceiver(t)
	s, r := startWithRelay(t, webhooksAt(site))
	for _, write := range []func(string, client.Ref, ...client.WriteOption) client.Result{s.like, s.unlike, s.like} {
		write("A", x)
		s.Drain()
		r.Run()
	}
	assert.Equal(t, []string{"like true", "<nil> false", "like false"}, posted(site, "reaction", "first"))
}

func TestWebhookGetsOnlyItsTypesAndCauses(t *testing.T) {
	plain, choosy := testkit.NewReceiver(t), testkit.NewReceiver(t)
	s, r := startWithRelay(t, webhooksAt(plain, choosy)+"    types: [video]\n    causes: [import, erase]")
	s.like("A", x)
	s.like("A", client.Ref{Type: "video", Item: "V"})
	s.load(client.Row{Type: "post", Item: "X", User: "B"}, client.Row{Type: "video", Item: "V", User: "B"})
	must(s.Admin.Erase(ctx, "A"))
	s.Drain()
	r.Run()
	assert.ElementsMatch(t, []string{"post A live", "video A live"}, posted(plain, "type", "user", "cause"))
	assert.ElementsMatch(t, []string{"video B import", "video A erase"}, posted(choosy, "type", "user", "cause"))
}

func TestFailingWebhookBacksOffForADayThenDiesAndIsRedriven(t *testing.T) {
	failing, sound := testkit.NewReceiver(t), testkit.NewReceiver(t)
	failing.Answer(testkit.Reply(http.StatusInternalServerError, ""))
	s, r := startWithRelay(t, webhooksAt(failing, sound))
	s.like("A", x)
	s.Drain()

	var seconds []int
	var waited time.Duration
	for waits := r.Run(); len(waits) > 0; waits = r.Run() {
		longest := min(5*time.Second+waited, 15*time.Minute)
		assert.True(t, longest/2 <= waits[0] && waits[0] <= longest, "%s after %s", waits[0], waited)
		seconds, waited = append(seconds, int(waits[0].Seconds())), waited+waits[0]
		require.Less(t, len(seconds), 220)
	}
	assert.Greater(t, len(slices.Compact(seconds[len(seconds)-20:])), 10, "the longest waits differ by chance")
	assert.InDelta(t, 24.125, waited.Hours(), 0.125)
	assert.Len(t, failing.Posts(), len(seconds)+1)

	status := must(s.Admin.Status(ctx))
	assert.Contains(t, status.Queues, client.QueueStatus{Name: "relay", DeadLetters: 1})
	assert.Zero(t, status.DeadLetters, "the like itself is stored")
	sent := must(s.Admin.Redrive(ctx)).Sent
	require.Len(t, sent, 1)
	assert.Regexp(t, "failed for a day: the receiver answered 500", sent[0].Cause)

	assert.InDelta(t, 4, r.Run()[0].Seconds(), 1, "a redrive starts the day anew")
	failing.Answer(testkit.Reply(http.StatusAccepted, ""))
	assert.Empty(t, r.Run())
	assert.Len(t, sound.Posts(), 1)
	assert.Equal(t, posted(sound, "id"), slices.Compact(posted(failing, "id")))
}

func TestHangingReceiverHoldsUpNoLikeAndNoOtherReceiver(t *testing.T) {
	hanging, sound := testkit.NewReceiver(t), testkit.NewReceiver(t)
	release := make(chan struct{})
	hanging.Answer(func(http.ResponseWriter, *http.Request) { <-release })
	s, r := startWithRelay(t, webhooksAt(hanging, sound))
	defer local.RunTriggers(s.Parts.Log, local.RelayTrigger(s.Config, s.SQS, r.Handle))()
	defer close(release)
	for round := 1; round <= 3; round++ {
		for user := range 6 {
			s.like(fmt.Sprint(round, user), x)
		}
		s.Drain()
		require.Eventually(t, func() bool { return len(sound.Posts()) == 6*round }, 30*time.Second, 5*time.Millisecond)
	}
	assert.Len(t, s.likers(x), 18)
}

func TestReceiverThatKeepsTimingOutIsLeftAlone(t *testing.T) {
	hanging := testkit.NewReceiver(t)
	hanging.Answer(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	s, _ := startWithRelay(t, webhooksAt(hanging))
	r := s.NewRelay(func(p *relay.Parts) { p.Timeout = 50 * time.Millisecond })
	s.like("A", x)
	s.Drain()
	for range 6 {
		assert.Len(t, r.Run(), 1, "each is a failed try")
	}
	assert.LessOrEqual(t, len(hanging.Posts()), 3)
}

func TestRedirectIsNotFollowedAndAnEndlessReplyIsNotRead(t *testing.T) {
	site, elsewhere := testkit.NewReceiver(t), testkit.NewReceiver(t)
	s, r := startWithRelay(t, webhooksAt(site))
	s.like("A", x)
	s.Drain()
	site.Answer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP)
	assert.Len(t, r.Run(), 1)
	assert.Empty(t, elsewhere.Posts())
	assert.Contains(t, s.Log.String(), "a redirect is not followed")

	cutOff := make(chan error, 1)
	site.Answer(func(w http.ResponseWriter, _ *http.Request) {
		var err error
		for megabytes := 0; err == nil && megabytes < 256; megabytes++ {
			_, err = w.Write(make([]byte, 1<<20))
		}
		cutOff <- err
	})
	assert.Empty(t, r.Run())
	assert.Error(t, <-cutOff)
}

func TestChangedSecretIsUsedWithinAMinuteAndABadOneIsNot(t *testing.T) {
	site := testkit.NewReceiver(t)
	s, r := startWithRelay(t, webhooksAt(site))
	good := testkit.WebhookSecret()
	for i, secret := range []string{good + "\n", "not base64!"} {
		r.Secret.Store(&secret)
		s.Clock.Advance(time.Minute)
		s.like(fmt.Sprint(i), x)
		s.Drain()
		r.Run()
		assert.True(t, site.Posts()[i].SignedWith(good))
	}
	for _, secret := range []string{"", "whsec_", "not base64!"} {
		cold := s.NewRelay()
		cold.Secret.Store(&secret)
		assert.EqualError(t, cold.Prepare(ctx), "the secret ssm:/likes/hook is empty, or is not whsec_ and base64")
	}
}

func TestNoEventIsLostWhileSQSFails(t *testing.T) {
	site := testkit.NewReceiver(t)
	s, r := startWithRelay(t, webhooksAt(site))
	s.Contend()
	s.like("A", x)
	s.down(tap.SQS)
	s.Deliver(s.queued()...)
	require.Empty(t, s.Take(s.Config.RelayQueue))

	var groups []*string
	s.Intercept(func(_ context.Context, call tap.Call) (any, error) {
		if batch, ok := call.Input.(*sqs.SendMessageBatchInput); ok && *batch.QueueUrl == s.Config.RelayQueue {
			groups = append(groups, batch.Entries[0].MessageGroupId)
		}
		return call.Do()
	})
	s.Clock.Advance(2 * time.Minute)
	must(s.Service.Reconciler.Handle(asReconcile, reconcile.Event{Mode: reconcile.Sample}))
	require.Len(t, groups, 1)
	assert.NotNil(t, groups[0], "a fair queue tells receivers apart by this")

	errands := s.Take(s.Config.RelayQueue)
	site.Answer(testkit.Reply(http.StatusBadGateway, ""))
	s.down(tap.SQS)
	assert.Len(t, must(r.Handle(ctx, local.Event(s.Config.RelayQueue, errands))).BatchItemFailures, 1, "its next try could not be queued")
	assert.Equal(t, []string{"A"}, posted(site, "user"))
}

// The bodies are the relay's format 1, which later releases must read.
func TestErrandsAsTheyAreQueued(t *testing.T) {
	site := testkit.NewReceiver(t)
	s, r := startWithRelay(t, webhooksAt(site)+"    name: site")
	event := `{"v":1,"id":"e1","at":"2026-03-02T09:00:00Z","from_a_later_release":true}`
	require.NoError(t, queue.Queue{SQS: s.SQS, URL: s.Config.RelayQueue}.SendBodies(ctx, []string{
		`{"v":1,"post":{"webhook":"site","waited":15,"event":` + event + `}}`,
		`{"v":1,"post":{"webhook":"` + site.URL + `","waited":15,"event":` + event + `}}`,
		`{"v":1,"fetch":{"issuer":"` + site.URL + `","rev":0}}`,
		`{"v":2}`, `{"v":1}`, `{"v":1,"post":{"webhook":"site"}}`, "?",
	}))
	assert.InDeltaSlice(t, []time.Duration{15 * time.Second}, r.Run(), float64(5*time.Second), "an unknown name is tried again, and is never an address")
	require.Len(t, site.Posts(), 1)
	assert.JSONEq(t, event, string(must(json.Marshal(site.Posts()[0].Event()))))
	assert.Len(t, s.Take(s.Config.RelayDeadQueue), 4)
}

package faults

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/api"
	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/service"
	"github.com/likes/likes/pkg/internal/test/testkit"
	"github.com/likes/likes/pkg/internal/tool/local"
	"github.com/likes/likes/pkg/internal/tool/tap"
)

const (
	maxSkew      = 50 * time.Millisecond
	historyShown = 400
)

// world is one seed's run. Few users and items make every race likely.
type world struct {
	*scheduler
	stores    *testkit.Stores
	instances []instance
	observer  instance
	users     []string
	// likers is the users and the visitor.
	likers  []string
	several map[string]bool
	// reactions has the two that are used of each type, the default first, which is also their order by name.
	reactions map[string][]string
	tokens    map[string]string
	refs      []model.Ref
	// tinyCaps lowers the caps on pending and settled entries, past which G4 promises less.
	tinyCaps  bool
	maxShards int
	bounds    cache.Bounds

	weather      weather
	queued       []*message
	sent         int
	truth        *truth
	round        round
	events       map[string]model.Event
	rows         map[string]any
	writtenAt    map[string]time.Time
	indexAnswers map[string]indexAnswer
	replica      testkit.Dump
	// rankingMayLag is set from a storm to the next pass.
	rankingMayLag bool
	// secretItem is set during a round with circles.
	secretItem model.Ref

	stats    map[string]int
	history  []string
	failures []string
}

// instance is one warm copy of the functions.
type instance struct {
	*service.Service
	admin *client.Client
	// late is how old a count in its feeds may be.
	late time.Duration
}

func (i instance) as(token string) *client.Client {
	c := *i.admin
	c.Token = token
	return &c
}

func newWorld(t *testing.T, seed uint64) *world {
	s := &scheduler{rng: rand.New(rand.NewPCG(seed, 0)), now: time.Date(2090, 1, 1, 0, 0, 0, 0, time.UTC), yielded: make(chan struct{})}
	w := &world{
		scheduler: s, truth: newTruth(), tinyCaps: s.chance(0.2), maxShards: pick(s, []int{1, 1, 1, 2, 2, 2, 2, 4, 4, model.MaxShards}),
		stats: map[string]int{}, tokens: map[string]string{}, events: map[string]model.Event{},
		rows: map[string]any{}, writtenAt: map[string]time.Time{}, indexAnswers: map[string]indexAnswer{},
	}
	for i := range 2 + s.rng.IntN(4) {
		w.users = append(w.users, fmt.Sprint("user", i))
	}
	for i := range 1 + s.rng.IntN(6) {
		w.refs = append(w.refs, model.Ref{Type: []string{"post", "video"}[min(i/3, 1)], Item: fmt.Sprint("item", i)})
	}

	signer, err := auth.NewSigner()
	require.NoError(t, err)
	token, err := signer.Sign(auth.Grant{Role: auth.Admin, Expires: s.now.AddDate(1, 0, 0)})
	require.NoError(t, err)
	for _, user := range append([]string{heirs.user}, w.users...) {
		w.tokens[user] = testkit.Must(signer.Sign(auth.Grant{User: user, Expires: s.now.AddDate(1, 0, 0)}))
	}
	c := testkit.Settings()
	c.ChangeQueue, c.BotRules, c.BurstItems, c.BurstSeconds = "on", config.Enforce, pick(s, []int{3, 200}), 1
	c.UserWritesPerMinute, c.AddressWritesPerMinute = pick(s, []int{120, 6000}), pick(s, []int{100, 6000})
	if seed%4 == 1 {
		// Rules refuse so many writes that only a short burst is sure to be used up.
		c.UserWritesPerMinute, c.UserBurst = 120, 3
	}
	c.ReconcileRowsPerRun = pick(s, []int{10, 1000})
	w.likers, w.several = append(slices.Clone(w.users), visitor), map[string]bool{"post": s.chance(0.5), "video": s.chance(0.5)}
	w.truth.noSelf = seed%2 == 0
	w.reactions = map[string][]string{"post": {"like", "love"}, "video": {"like", "love"}}
	ofVideo := "[like, love]"
	if seed%3 == 0 {
		w.reactions["video"], ofVideo = []string{"👍", "🙏"}, "any"
	}
	require.NoError(t, c.ParseFile(fmt.Appendf(nil, `types:
  post: {inbox: true, reactions: {like: 1, love: -2}, sorts: [hot, best, controversial], several: %t, visitors: true, self: %t}
  video: {several: %[3]t, reactions: %[4]s, visitors: true, self: %[2]t}`, w.several["post"], !w.truth.noSelf, w.several["video"], ofVideo)))
	c.JWKS, err = signer.JWKS()
	require.NoError(t, err)
	w.stores = testkit.Open(t, testkit.Endpoints(t), c)

	bounds := cache.DefaultBounds(c.BatchWindow(), c.CacheMaxAge())
	bounds.MaxListed = pick(s, []int{2, bounds.MaxListed, bounds.MaxListed})
	if w.tinyCaps {
		bounds.MaxPending, bounds.MaxSettled = 2, 2
	}
	w.bounds = bounds
	start := func(skew time.Duration, hotReads int) instance {
		parts := tap.Into(w.stores.Parts(nil), w.intercept)
		parts.Clock, parts.Bounds, parts.Config.HotReadsPerSecond = skewedClock{s, skew}, bounds, hotReads
		svc, err := service.New(parts)
		require.NoError(t, err)
		svc.Store.Parallel, svc.Jobs.PageSize = 1, 2
		transport := local.Direct{Handler: svc.Handler(api.Like, api.Query)}
		return instance{svc, &client.Client{URL: "http://likes.invalid", Token: token, Attempts: 1, HTTP: &http.Client{Transport: transport}}, time.Duration(min(hotReads, 1)) * heldFor}
	}
	w.observer = start(0, 0)
	for range 3 {
		w.instances = append(w.instances, start(s.upTo(2*maxSkew)-maxSkew, pick(s, []int{0, 3})))
	}
	return w
}

// parents are those that an item may have, "" being none.
var parents = []string{"", "thread0", "thread1"}

// clientOf reads as a user or as the visitor.
func (w *world) clientOf(liker string, at instance) *client.Client {
	if liker == visitor {
		return at.admin.AsVisitor(secret)
	}
	return at.as(w.tokens[liker])
}

func (w *world) registers(e edgeID) []register {
	if w.several[e.ref.Type] {
		return []register{{e, w.reactions[e.ref.Type][0]}, {e, w.reactions[e.ref.Type][1]}}
	}
	return []register{{edgeID: e}}
}

func (w *world) logf(format string, args ...any) {
	w.history = append(w.history, w.now.Format("15:04:05.000000 ")+fmt.Sprintf(format, args...))
}

// failf records a failure, and lets the actors finish.
func (w *world) failf(format string, args ...any) {
	w.logf("FAILED "+format, args...)
	w.failures = append(w.failures, fmt.Sprintf(format, args...))
}

func (w *world) report(lines int) string {
	return strings.Join(w.history[max(len(w.history)-lines, 0):], "\n") + "\n\n" + strings.Join(w.failures, "\n")
}

package bench

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/test/testkit"
	"github.com/likes/likes/pkg/internal/tool/planted"
	"github.com/likes/likes/pkg/internal/tool/sample"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func brief(out *strings.Builder, only ...string) Options {
	events := testkit.Must(sample.Events(""))[:100]
	return Options{Only: only, Events: events, Span: 100 * time.Millisecond, Rate: 300, Out: out, Progress: func(string, int, int) {}}
}

func TestLocalRunReportsUnitsAndChecksCounts(t *testing.T) {
	var out strings.Builder
	require.NoError(t, Local(t.Context(), testkit.Endpoints(t), brief(&out, "real")))
	assert.Regexp(t, `write units per like: 7\.\d+ .*\n  Counts are exact`, out.String())
}

func TestDirectLikeCostsEightUnits(t *testing.T) {
	b := &bench{ctx: t.Context(), at: testkit.Endpoints(t)}
	r := testkit.Must(b.newRig())
	defer r.close()
	require.NoError(t, direct{r}.like(t.Context(), "A", r.ref("X")))
	assert.Equal(t, usage{dynamoCalls: 1, writeUnits: 8}, r.meter.take())

	r.note("A", "X")
	assert.ErrorContains(t, b.checkCounts(r.audience, r.client), "has 0 likes, but should have 1")
}

func TestDeployedRun(t *testing.T) {
	s := testkit.New(t)
	s.Consume()
	var out strings.Builder
	require.NoError(t, Deployed(t.Context(), client.New(s.Serve(), s.Admin.Token), brief(&out)))
	assert.Equal(t, 3, strings.Count(out.String(), "Counts are exact"))
}

func TestRankingsRunChecksItsPages(t *testing.T) {
	var out strings.Builder
	o := brief(&out, "rankings")
	o.Heavy = 10
	require.NoError(t, Local(t.Context(), testkit.Endpoints(t), o))
	assert.Equal(t, 2, strings.Count(out.String(), "(1 calls against 1)"), out.String())
}

func TestMeasuredMissesAndLikesHaveThePublishedUnits(t *testing.T) {
	b := &bench{brief(nil), t.Context(), testkit.Endpoints(t)}
	b.Events = b.Events[:30]
	m := testkit.Must(b.measure())
	assert.Zero(t, m.feed.readUnits)
	assert.InDelta(t, 1, m.itemMiss.readUnits, 0.15, "a head")
	assert.InDelta(t, 3, m.listMiss.readUnits, 0.2, "the user's row twice, and their likes")
	assert.Greater(t, m.lineBytes, 200.0)
	assert.InDelta(t, 9, testkit.Must(b.measureLike(1)).writeUnits, 0.01, "three rows in a transaction, and three indexes")
}

func TestSmallStackHasThePublishedUnits(t *testing.T) {
	b := &bench{brief(&strings.Builder{}), t.Context(), testkit.Endpoints(t)}
	b.Events = b.Events[:30]
	m := testkit.Must(b.measureSmall())
	assert.InDelta(t, 10, m.like.writeUnits-m.like.rankingUnits, 0.01, "three rows in a transaction, three indexes, and the address's limit")
	assert.InDelta(t, 11, m.visitorsLike.writeUnits-m.visitorsLike.rankingUnits, 0.01, "and the visitor's place")
	assert.InDelta(t, 52, m.feed.readUnits, 0.01, "50 heads, the user's row and their likes")
	assert.Zero(t, m.like.sqsCalls+m.like.ecpu)
	assert.Positive(t, m.upkeep.sample.writeUnits, "its checkpoint")
	assert.Less(t, Footprints[config.Small].idleMonth(m.upkeep).total(), 1.0)
}

func TestIdleMonthAndBreakEvenOfKnownPrices(t *testing.T) {
	f := Footprint{Caches: 1, EndpointZones: 2, Dashboards: 1, CustomMetrics: 2, AlarmMetrics: 3, Pollers: 5, SamplesPerDay: 999, ReconcileMegabytes: 1024}
	run := usage{writeUnits: 8}
	// There are 30,000 runs, and a million cost 0.20 + 1.33 + 5.00 of units + 5.00 of traces.
	assert.InDelta(t, 6+14+3+0.60+0.30+0.26+0.346, f.idleMonth(upkeep{sample: run, round: run, pass: run}).total(), 0.002)

	flat := func(idle, feeds float64) tariff {
		return tariff{idle: idleMonth{cache: idle}, bills: func(float64) (bill, bill) { return bill{}, bill{dynamo: feeds} }}
	}
	assert.Equal(t, 260_000.0, breakEven(flat(1, 6), flat(26.5, 1)), "20 feeds a like save $100 for a million likes")
}

func TestMissShareAgreesWithASimulatedCache(t *testing.T) {
	const reads, perSecond, life = 200_000, 2.0, 60.0
	events := testkit.Must(sample.Events(""))
	random, until, now, misses := rand.New(rand.NewPCG(1, 2)), map[string]float64{}, 0.0, 0.0
	for range reads {
		now += random.ExpFloat64() / perSecond
		if item := events[random.IntN(len(events))].Item; now > until[item] {
			until[item], misses = now+life, misses+1
		}
	}
	assert.InEpsilon(t, misses/reads, missShare(popularityOf(events).items, perSecond, life), 0.01)
}

func TestBillOfAKnownUsage(t *testing.T) {
	m := measures{itemMiss: usage{readUnits: 1}, listMiss: usage{readUnits: 4}, lineBytes: 400}
	// So rare that each has a line to itself, and is traced.
	got := m.bill(stream{warm: usage{sqsCalls: 1, writeUnits: 8, ecpu: 100}, perSecond: 1e-6, seconds: 0.03, itemsRead: 2}, 0.5, 0.25)
	assert.InDelta(t, 1.20+0.10+0.48+5.00+0.23+0.25+0.20, got.total(), 0.005)
	assert.InDelta(t, 5, got.tracing, 0.005)
}

func TestRingsRunScoresWhatIsNamed(t *testing.T) {
	b := &bench{brief(nil), t.Context(), testkit.Endpoints(t)}
	r := testkit.Must(b.newRig())
	defer r.close()
	ground := planted.In(b.Events, 1)
	var score ringScore
	for _, accounts := range []int{9, 3} {
		ring := ground.Plant(planted.Shape{Accounts: accounts, Within: time.Minute, Turnout: 1}, ground.Pick(8, ground.Items))
		require.NoError(t, b.load(r, ring.Rows))
		require.NoError(t, b.scoreRing(r, ring, map[string]bool{}, &score))
	}
	assert.Equal(t, part{27, 36}, score.reach, "the ring of 3 is too small to be named")
	assert.Equal(t, part{9, 12}, score.wholeReach)
}

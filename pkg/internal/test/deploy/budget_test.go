package deploy

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/internal/api"
	"github.com/likes/likes/pkg/internal/api/access"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/budget"
	"github.com/likes/likes/pkg/internal/price"
)

var months = flag.Int("months", 2, "how many seeded months the budget is tried on")

const wholeMonth = 28

// dearest is the costliest request of each route that does work for a stranger.
var dearest = []request{
	{route: "POST /v1/counts", reads: 202, seconds: 0.5, sentBytes: 160_000},
	{route: "GET /v1/counts/{type}", reads: 202, seconds: 0.2, sentBytes: 30_000},
	{route: "PUT /v1/likes/{type}", reads: 12, writes: 30, seconds: 0.3},
	{route: "GET /v1/likers/{type}", reads: 130, seconds: 0.2, sentBytes: 35_000},
	{route: "GET /v1/top/{type}", reads: 70, seconds: 0.2, sentBytes: 35_000},
	{route: "POST /v1/claims", reads: 80, writes: 620, seconds: 2},
	{route: "GET /v1/like-emoji.json", sentBytes: 64_000},
	{route: "POST /v1/import", upload: 10 << 20, refused: true},
	{route: "an unknown path", refused: true},
	{route: "a preflight"},
}

// everyRoute is the dearest requests and a refused one for each other route, all with the largest body.
func everyRoute() []request {
	all := slices.Clone(dearest)
	for _, route := range api.Routes {
		key := route.Method + " " + route.Path
		if !slices.ContainsFunc(all, func(r request) bool { return r.route == key }) {
			all = append(all, request{route: key, refused: true})
		}
	}
	for i := range all {
		all[i].upload = 10 << 20
	}
	return all
}

func during(from, to int, perSecond float64) func(int) float64 {
	return func(minute int) float64 {
		if from <= minute && minute < to {
			return perSecond
		}
		return 0
	}
}

func (w *world) flood(from, to int, requests ...request) {
	for _, r := range requests {
		w.streams = append(w.streams, stream{request: r, perSecond: during(from, to, 5000)})
	}
}

// readers add so many page views a day, at three times the mean at noon. One in twenty likes something.
func (w *world) readers(views func(day int) float64) {
	for r, share := range map[request]float64{
		{route: "GET /v1/like-button.js", sentBytes: 9000}:                         0.5,
		{route: "a preflight"}:                                                     0.5,
		{route: "GET /v1/config", sentBytes: 500}:                                  0.5,
		{route: "GET /v1/counts/{type}", reads: 5, seconds: 0.03, sentBytes: 1000}: 1,
		{route: "PUT /v1/likes/{type}", reads: 4, writes: 12, seconds: 0.05}:       0.05,
	} {
		w.streams = append(w.streams, stream{r, func(minute int) float64 {
			daylight := math.Pow(math.Sin(math.Pi*float64(minute)/minutesPerDay), 6) / 0.3125
			return share * daylight * views(minute/minutesPerDay) / (60 * minutesPerDay)
		}, true})
	}
	slices.SortStableFunc(w.streams, func(a, b stream) int { return strings.Compare(a.route, b.route) })
}

func steadily(views float64) func(int) float64 { return func(int) float64 { return views } }

// requireFairClosing goes by the true bill, which the guard may overrate by a quarter.
func (w *world) requireFairClosing() {
	const overrated = 1.25
	for day, refused := range w.closed {
		left := w.budget - w.fixed - overrated*sumOf(w.billed[:day])
		require.True(w.t, refused == 0 || overrated*w.billed[day] >= left/2,
			"day %d was closed having cost $%.3f of the $%.3f left", day, w.billed[day], left)
	}
}

func TestFloodClosesItsDayAndNotTheMonth(t *testing.T) {
	t.Parallel()
	floods := map[string][]request{"all at once": everyRoute()}
	for _, r := range dearest {
		floods[r.route] = []request{r}
	}
	for name, requests := range floods {
		w := newWorld(t, 1, config.Small, "5")
		w.minute = 12 * 60
		w.readers(steadily(500))
		w.flood(w.minute+32, minutesPerDay, requests...)
		w.run(1)
		assert.Less(t, w.total(), w.budget, name)
		// A flood that is throttled to a trickle may never reach the day's allowance.
		assert.True(t, w.isClosed() || w.billed[0] < (5-w.fixed)/2, "%s: %s", name, w)
		t.Logf("%s: $%.2f, closed: %t", name, w.billed[0], w.isClosed())
		w.requireFairClosing()
		w.events[minutesPerDay+30] = func() { assert.False(t, w.isClosed(), name) }
		w.runFor(60)
		assert.Zero(t, w.closed[1], name)
	}
}

func TestOwnersImportAndRefusalsOfTheGatewayAreBilledToo(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1, config.Small, "5")
	w.flood(60, math.MaxInt, request{route: "POST /v1/import", writes: 8000, seconds: 1, bulk: true})
	w.runFor(600)
	assert.True(t, w.isClosed())
	assert.Less(t, w.total(), w.budget)

	w = newWorld(t, 1, config.Small, "5")
	w.flood(0, math.MaxInt, request{route: "an unknown path", refused: true})
	w.run(1)
	w.runFor(10)
	assert.Greater(t, w.billed[0], 0.3)
	assert.InEpsilon(t, w.billed[0], w.account().Days[0], 0.05)
}

func TestNoMonthPassesTwiceItsBudget(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*months) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			stacks := [][2]string{{config.Small, "5"}, {config.Full, "100"}, {config.Small, "1.20"}, {config.Full, "5000"}, {config.Full, "33"}}
			stack := stacks[int(seed)%len(stacks)]
			w := newWorld(t, seed, stack[0], stack[1])
			// Troubles cost most when they come late, to a month that has nearly spent its budget.
			firstDay := []int{0, 24}[seed%2]
			w.readers(steadily(100 * (w.budget - w.fixed) * float64(1+firstDay)))
			w.addTroubles(stack[1], firstDay*minutesPerDay)
			w.run(wholeMonth)
			t.Log(w)
			assert.Greater(t, w.total(), w.budget/2, "the floods were felt")
			assert.Less(t, w.total(), 2*w.budget)
		})
	}
}

// addTroubles adds a slow drip, floods, and with those the guard's bad luck: late and missing metrics, outages and deploys.
func (w *world) addTroubles(budget string, notBefore int) {
	const month = wholeMonth * minutesPerDay
	w.streams = append(w.streams, stream{request: dearest[0], perSecond: during(0, month, (w.budget-w.fixed)/500)})
	type trouble struct {
		from, to int
		kind     string
	}
	kinds := []string{"late", "late DynamoDB", "missing", "missing ApiGateway", "down cloudwatch", "down dynamodb", "down sns", "deploy"}
	var troubles []trouble
	for _, kind := range kinds {
		from := notBefore + w.random.IntN(month-notBefore)
		troubles = append(troubles, trouble{from, from + 30 + w.random.IntN(2*minutesPerDay), kind})
		requests := everyRoute()
		if w.random.IntN(3) > 0 {
			requests = []request{dearest[w.random.IntN(len(dearest))]}
		}
		w.flood(from+w.random.IntN(20)-10, from+w.random.IntN(3*minutesPerDay), requests...)
		if kind == "deploy" {
			// The event that wakes the guard is lost too.
			w.events[from-from%5] = func() { w.deploy(budget) }
		}
	}
	active := func(verb, subject string) (since int, is bool) {
		for _, t := range troubles {
			its, of, _ := strings.Cut(t.kind, " ")
			if t.from <= w.minute && w.minute < t.to && its == verb && strings.Contains(subject, of) {
				return t.from, true
			}
		}
		return 0, false
	}
	w.down = func(service string) bool { _, is := active("down", service); return is }
	w.lag = func(metric string) int {
		if since, is := active("missing", metric); is {
			return w.minute - since + 2
		}
		if _, is := active("late", metric); is {
			return 20
		}
		return 1 + w.minute/7%3
	}
}

func TestFloodThatTheGuardNeverSeesCostsLessThanOneBudget(t *testing.T) {
	t.Parallel()
	for _, hidden := range []string{"AWS/", "AWS/DynamoDB", "AWS/ApiGateway"} {
		w := newWorld(t, 1, config.Small, "5")
		w.lost = func(metric string) bool { return w.minute >= 60 && strings.HasPrefix(metric, hidden) }
		w.flood(60, math.MaxInt, everyRoute()...)
		w.run(1)
		t.Log(hidden, w)
		assert.Less(t, w.billed[0], w.budget, hidden)
		assert.True(t, w.isClosed() || w.failures > 200, "%s: the owner hears of it", hidden)
	}
}

func TestHonestViralDayIsServedUnlessItTakesHalfOfWhatIsLeft(t *testing.T) {
	t.Parallel()
	for views, fits := range map[float64]bool{170_000: true, 400_000: false} {
		w := newWorld(t, 1, config.Small, "5")
		w.readers(func(day int) float64 { return []float64{views, 700}[day] })
		w.run(2)
		t.Log(w, w.billed[0])
		w.requireFairClosing()
		assert.Equal(t, fits, w.closed[0] == 0)
		assert.Greater(t, w.billed[0], 0.3*(5-w.fixed))
		assert.Zero(t, w.closed[1]+w.throttled[1])
		assert.True(t, !fits || w.throttled[0] == 0, "%g were throttled", w.throttled[0])
	}
}

func TestHonestMonthIsNeverRefusedAndItsBillIsKnown(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1, config.Full, "100")
	w.readers(steadily(260_000))
	w.lag = func(string) int { return 1 + w.minute/11%4 }
	w.run(wholeMonth)
	t.Log(w)
	assert.InDelta(t, 90, w.total(), 8)
	assert.Zero(t, sumOf(w.closed[:])+sumOf(w.throttled[:])+float64(w.failures))
	assert.Equal(t, 1, w.updates)
	assert.Equal(t, []string{"Likes has spent half of its budget"}, w.subjects())
	assert.InEpsilon(t, w.total(), w.account().Spent(), 0.1)
}

func TestIdleMonthCostsWhatTheCheckSays(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1, config.Small, "5")
	w.run(2)
	// The benchmark measures reconcile's part.
	assert.InDelta(t, price.GuardIdleDollars, 30*w.billed[1], 0.005)
	assert.Less(t, price.StackOf(config.Parameters{"Size": "small"}).IdleDollars(), 1.10)
	assert.Empty(t, w.mails)
	assert.Zero(t, w.failures)
}

func TestOwnerIsMailedOnceOfEachAndRaisingTheBudgetReopens(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1, config.Small, "5")
	w.readers(steadily(60_000))
	w.flood(2*minutesPerDay+600, 2*minutesPerDay+700, dearest[0])
	w.run(2)
	w.runFor(720)
	require.Equal(t, []string{
		"Likes is on course to pass its budget", "Likes has spent half of its budget", "Likes is closed until 2027-02-04 00:00 UTC",
	}, w.subjects())
	assert.Equal(t, 1.0, w.offer(request{route: "GET /v1/status"}, 1), "the status can still be read")
	assert.Regexp(t, `(?s)spent \$\d\.\d\d of this month's \$5\.00.*Today has cost \$\d.*still stored`, w.mails[2].text)

	var enough string
	_, advice, _ := strings.Cut(w.mails[2].text, "set MonthlyBudget to ")
	must(fmt.Sscan(advice, &enough))
	w.deploy(enough)
	w.stage.Routes = map[string]throttle{"GET /v1/removed/{type}": {1, 1}}
	w.look()
	assert.Greater(t, w.throttleOf("GET /v1/counts/{type}").Rate, 5.0)

	var granted []string
	for _, statement := range listAt(listAt(deployed().Resources, "GuardFunction.Properties.Policies")[0], "Statement") {
		granted = append(granted, convert[[]string](at(statement, "Action"))...)
	}
	assert.ElementsMatch(t, granted, slices.Collect(maps.Keys(w.actions)), "the guard uses all of its role, and no more")
}

func TestThrottleRateIsTheUpperLimit(t *testing.T) {
	t.Parallel()
	for _, budget := range []string{"none", "9000000"} {
		w := newWorld(t, 1, config.Full, budget)
		w.look()
		for _, route := range api.Routes {
			assert.Equal(t, throttle{2500, 1250}, w.throttleOf(route.Method+" "+route.Path), budget)
		}
	}
}

func TestGuardKnowsEveryRouteThatWorksForAStranger(t *testing.T) {
	listed := 0
	for _, route := range api.Routes {
		known, is := budget.Routes[route.Method+" "+route.Path]
		assert.True(t, isClosedToUsers(route) || known.Work != price.Usage{}, route.Path)
		if is {
			listed++
		}
	}
	assert.Len(t, budget.Routes, listed, "each is a route")
	assert.LessOrEqual(t, len(api.Routes)-listed, budget.OtherRoutes)
}

func TestGuardIsToldOfEveryFunctionAndRunsOutsideTheVPC(t *testing.T) {
	d := deployed("Relay=true")
	var megabytes []string
	for name, function := range d.ofType("Serverless::Function") {
		if name != "GuardFunction" {
			megabytes = append(megabytes, fmt.Sprint(name, ":", cmp.Or(at(function, "Properties.MemorySize"), at(d.Globals, "Function.MemorySize"))))
		}
	}
	guard := d.Resources["GuardFunction"]
	assert.ElementsMatch(t, megabytes, strings.Split(at(guard, "Properties.Environment.Variables.LIKES_MEGABYTES").(string), ","))
	assert.Contains(t, at(guard, "IgnoreGlobals"), "VpcConfig")
	assert.Equal(t, fmt.Sprintf("rate(%g minutes)", budget.Every.Minutes()), at(guard, "Properties.Events.Look.Properties.Schedule"))
	assert.Equal(t, "breaching", at(deployed("Size=small").Resources, "GuardAlarm.Properties.TreatMissingData"))
}

func isClosedToUsers(route api.Route) bool {
	return slices.Contains([]access.Action{access.Govern, access.Manage, access.Moderate, access.Administer, access.SeeBudget}, route.Action)
}

// Bench measures the service on local servers. make bench runs it, and docs/performance.md has its method and figures.
// A failure spoils every later figure, so any error ends it with a panic.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/tool/local"
	"github.com/likes/likes/pkg/internal/tool/sample"
	"github.com/likes/likes/pkg/internal/tool/servers"
)

var ctx = context.Background()

type bench struct {
	at local.Endpoints
	// events are the real data.
	events []client.Row
	// span is how long one measurement of speed takes.
	span time.Duration
	// many is the size of the large cases.
	many int
	out  io.Writer
}

func main() {
	file := flag.String("file", "", "the real events (default: a built-in sample)")
	only := flag.String("only", "", "a pattern for the workloads to run")
	flag.Parse()
	stores := must(servers.Start(servers.Reference{Redis: true, DynamoDB: true}))
	defer stores.Stop()
	b := &bench{
		at:     local.Endpoints{Redis: stores.Redis.URL, DynamoDB: stores.DynamoDB.URL, SQS: stores.SQS.URL},
		events: must(sample.Events(*file)), span: 3 * time.Second, many: 50_000, out: os.Stdout,
	}
	workloads := map[string]func(){
		"likes": b.likes, "feeds": b.feeds, "kinds": b.kinds, "hot": b.hot, "viral": b.viral, "real": b.real,
		"bill": b.bill, "daily": b.dailyCheck, "heavy": b.heavy, "rankings": b.rankings, "rings": b.rings,
		"investigation": b.largestInvestigation, "circles": b.circles, "inbox": b.inbox,
	}
	for _, name := range slices.Sorted(maps.Keys(workloads)) {
		if regexp.MustCompile(*only).MatchString(name) {
			began := time.Now()
			b.printf("\n%s", name)
			workloads[name]()
			b.printf("  (%.0f s)", time.Since(began).Seconds())
		}
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func (b *bench) printf(format string, args ...any) { must(fmt.Fprintf(b.out, format+"\n", args...)) }

var verdicts = map[bool]string{true: "met", false: "MISSED"}

func (b *bench) atLeast(what string, got, target float64) {
	b.printf("  %-6s %s: %.4g (target: at least %g)", verdicts[got >= target], what, got, target)
}

func (b *bench) atMost(what string, got, target float64) {
	b.printf("  %-6s %s: %.4g (target: at most %g)", verdicts[got <= target], what, got, target)
}

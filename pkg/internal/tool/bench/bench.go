// Package bench is likes bench. docs/performance.md has its method and figures.
package bench

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/tool/local"
)

// Options says what to measure.
type Options struct {
	// Only names the workloads to run; empty is all.
	Only []string
	// Events are the real data.
	Events []client.Row
	// Span is how long one measurement of speed takes.
	Span time.Duration
	// Rate is the requests a second offered by the workloads that do not seek their own.
	Rate int
	// Heavy is the likes of the heavy user and the heavy item, and the items of the smaller ranking.
	Heavy int
	Out   io.Writer
	// Progress is told what is being done, and how far it has come.
	Progress func(step string, done, total int)
}

type bench struct {
	Options
	ctx context.Context
	at  local.Endpoints
}

type workload struct {
	name string
	run  func(*bench) error
}

// Local measures the service beside its baselines, on stores at the given addresses.
func Local(ctx context.Context, at local.Endpoints, o Options) error {
	return (&bench{o, ctx, at}).runAll([]workload{
		{"likes", (*bench).likes}, {"uncached", (*bench).uncached}, {"feeds", (*bench).feeds}, {"kinds", (*bench).kinds}, {"hot", (*bench).hot},
		{"viral", (*bench).viral}, {"real", (*bench).real}, {"bill", (*bench).wholeBill}, {"heavy", (*bench).heavy}, {"rankings", (*bench).rankings},
		{"rings", (*bench).rings},
	})
}

func (b *bench) runAll(workloads []workload) error {
	var names []string
	for _, w := range workloads {
		names = append(names, w.name)
	}
	for _, name := range b.Only {
		if !slices.Contains(names, name) {
			return fmt.Errorf("%q is not one of the workloads %v", name, names)
		}
	}
	for _, w := range workloads {
		if len(b.Only) == 0 || slices.Contains(b.Only, w.name) {
			if err := w.run(b); err != nil {
				return fmt.Errorf("%s: %w", w.name, err)
			}
		}
	}
	return nil
}

func (b *bench) printf(format string, args ...any) { _, _ = fmt.Fprintf(b.Out, format+"\n", args...) }

func (b *bench) atLeast(what string, got, target float64) {
	b.verdict(what, got, "at least", target, got >= target)
}

func (b *bench) atMost(what string, got, target float64) {
	b.verdict(what, got, "at most", target, got <= target)
}

func (b *bench) verdict(what string, got float64, bound string, target float64, met bool) {
	b.printf("  %-6s %s: %.4g (target: %s %g)", map[bool]string{true: "met", false: "MISSED"}[met], what, got, bound, target)
}

func (b *bench) heading(title string) {
	b.printf("\n%s\n  %-8s %8s %8s %8s %6s %6s %6s %8s %7s %7s %9s", title,
		"", "per s", "p50 ms", "p99 ms", "Redis", "ECPU", "SQS", "DynamoDB", "WU", "RU", "$/million")
}

// row prints a run, with calls and units per request.
func (b *bench) row(name string, r run, u usage) { b.rowOf(name, r, u, float64(r.requests)) }

// rowOf is row for a usage that n other requests had.
func (b *bench) rowOf(name string, r run, u usage, n float64) {
	b.printf("  %-8s %8.0f %8.2f %8.2f %6.2f %6.1f %6.2f %8.3f %7.2f %7.2f %9.2f", name, r.perSecond(), millis(r.p50), millis(r.p99),
		u.redisTrips/n, u.ecpu/n, u.sqsCalls/n, u.dynamoCalls/n, u.writeUnits/n, u.readUnits/n, u.dollarsPerMillion(n))
}

func millis(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

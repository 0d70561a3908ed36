package bench

import (
	"time"

	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/investigate"
	"github.com/likes/likes/pkg/internal/core/reconcile"
	"github.com/likes/likes/pkg/internal/service"
)

// Footprint is what a stack has that is billed whether or not it is used, with the default parameters.
type Footprint struct {
	Caches, EndpointZones, Dashboards, CustomMetrics, AlarmMetrics, Pollers int
	// SamplesPerDay is how often reconcile runs, beside its daily pass, and ReconcileMegabytes its memory.
	SamplesPerDay, ReconcileMegabytes int
}

// Footprints has that of each size. A test holds them to template.yaml.
var Footprints = map[string]Footprint{
	config.Small: {AlarmMetrics: 4, Pollers: 7, SamplesPerDay: 288, ReconcileMegabytes: 512},
	config.Full: {
		Caches: 1, EndpointZones: 2, Dashboards: 1, CustomMetrics: 19, AlarmMetrics: 13, Pollers: 10, SamplesPerDay: 288, ReconcileMegabytes: 512,
	},
}

const (
	daysPerMonth = secondsPerMonth / (24 * 3600)
	roundsPerDay = float64(day / investigate.Every)
	// A run of reconcile is assumed to take runSeconds, and callSeconds more for each call that it makes.
	runSeconds, callSeconds = 0.1, 0.02
)

// upkeep is what reconcile uses on a stack that holds some likes.
type upkeep struct {
	// A round is a sample in which the rising items are looked at too.
	sample, round, pass usage
	likes               int
}

func (b *bench) measureUpkeep(r *rig, likes int) (u upkeep, err error) {
	u.likes = likes
	if u.pass, err = b.metered(r, func() error {
		_, err := r.service.Reconciler.RunToEnd(b.ctx, false)
		return err
	}); err != nil {
		return u, err
	}
	u.sample, err = b.metered(r, func() error {
		_, err := r.service.Reconciler.Handle(b.ctx, reconcile.Event{Mode: reconcile.Sample})
		return err
	})
	if err != nil {
		return u, err
	}
	u.round, err = b.idleRound(r)
	return u, err
}

// later is a clock that is some time ahead.
type later struct {
	clock.Clock
	by time.Duration
}

func (l later) Now() time.Time { return l.Clock.Now().Add(l.by) }

// idleRound is a run of an hour later, when the scout is due again.
func (b *bench) idleRound(r *rig) (usage, error) {
	parts := r.parts
	parts.Clock = later{parts.Clock, investigate.Every}
	instance, err := service.New(parts)
	if err != nil {
		return usage{}, err
	}
	return b.metered(r, func() error {
		_, err := instance.Reconciler.Handle(b.ctx, reconcile.Event{Mode: reconcile.Sample})
		return err
	})
}

// runDollars is what one run of reconcile costs. Runs are so rare that each is traced.
func (f Footprint) runDollars(u usage) float64 {
	gigabyteSeconds := (runSeconds + callSeconds*(u.dynamoCalls+u.redisTrips)) * float64(f.ReconcileMegabytes) / 1024
	return (lambdaPrice + gigabyteSeconds*gbSecondPrice + u.storeDollars() + u.logBytes*logBytePrice + tracePrice) / 1e6
}

// idleMonth is the dollars that a stack costs in a month without a request.
type idleMonth struct{ cache, endpoint, monitoring, polling, reconcile float64 }

func (m idleMonth) total() float64 {
	return m.cache + m.endpoint + m.monitoring + m.polling + m.reconcile
}

func (f Footprint) idleMonth(u upkeep) idleMonth {
	return idleMonth{
		cache: float64(f.Caches) * cachePrice, endpoint: float64(f.EndpointZones) * endpointZonePrice, polling: float64(f.Pollers) * pollerPrice,
		monitoring: float64(f.Dashboards)*dashboardPrice + float64(f.CustomMetrics)*customMetricPrice + float64(f.AlarmMetrics)*alarmMetricPrice,
		reconcile:  daysPerMonth * ((float64(f.SamplesPerDay)-roundsPerDay)*f.runDollars(u.sample) + roundsPerDay*f.runDollars(u.round) + f.runDollars(u.pass)),
	}
}

func (b *bench) idleRow(size string, u upkeep) {
	m := Footprints[size].idleMonth(u)
	b.printf("  %-6s %6.2f %9.2f %11.2f %8.2f %10.2f %6.2f | %d likes", size,
		m.cache, m.endpoint, m.monitoring, m.polling, m.reconcile, m.total(), u.likes)
}

package guard

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/likes/likes/pkg/internal/backend/metrics"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/core/budget"
	"github.com/likes/likes/pkg/internal/price"
)

func metric(namespace, name string, dimensions ...string) metrics.Metric {
	return metrics.Metric{Namespace: "AWS/" + namespace, Name: name, Dimensions: dimensions}
}

func (s Settings) gateway(name string) metrics.Metric {
	return metric("ApiGateway", name, "ApiId", s.API)
}

// duration has a sample for each invocation.
func duration(function string) metrics.Metric {
	return metric("Lambda", "Duration", "FunctionName", function)
}

func sentTo(queue string) metrics.Metric {
	return metric("SQS", "NumberOfMessagesSent", "QueueName", queue)
}

func units(kind, table string, index ...string) metrics.Metric {
	return metric("DynamoDB", "Consumed"+kind+"CapacityUnits", append([]string{"TableName", table}, index...)...)
}

// tally is one day's metrics.
type tally struct {
	used price.Usage
	// requests and refused are the gateway's, and served counts those that reached a function.
	requests, refused, served, bytes float64
}

// usage adds what the gateway bills. It does not bill the requests that it throttles, but counts them among the refused, beside those that
// a function refused and up to so many for unknown paths. Nor does it tell the bytes that came in, which are free, from those sent.
func (t tally) usage(unknownPaths float64) price.Usage {
	billed := max(t.requests-t.refused+min(t.refused, t.served+unknownPaths), t.served)
	return t.used.Plus(price.Usage{
		price.GatewayRequest: billed + t.bytes/price.GatewayRequestBytes,
		price.SentByte:       min(t.bytes, t.served*budget.LargestAnswer),
	})
}

// meter is a metric, and what a day of it adds to the tally.
type meter struct {
	metrics.Metric
	add func(*tally, metrics.Point)
}

func counting(unit price.Unit, m metrics.Metric) meter {
	return meter{m, func(t *tally, p metrics.Point) { t.used[unit] += p.Sum }}
}

func (s Settings) meters() []meter {
	meters := []meter{
		{s.gateway("Count"), func(t *tally, p metrics.Point) { t.requests = p.Sum }},
		{s.gateway("4xx"), func(t *tally, p metrics.Point) { t.refused = p.Sum }},
		{s.gateway("DataProcessed"), func(t *tally, p metrics.Point) { t.bytes = p.Sum }},
	}
	for function := range s.Megabytes {
		meters = append(meters, s.functionMeter(function))
	}
	for _, queue := range s.Queues {
		meters = append(meters, counting(price.QueuedMessage, sentTo(queue)))
	}
	for _, group := range s.LogGroups {
		meters = append(meters, counting(price.LogByte, metric("Logs", "IncomingBytes", "LogGroupName", group)))
	}
	if s.Cache != "" {
		meters = append(meters, counting(price.ECPU, metric("ElastiCache", "ElastiCacheProcessingUnits", "clusterId", s.Cache)))
	}
	return slices.Concat(meters, tableMeters(s.EdgesTable, store.Likers), tableMeters(s.CountersTable, store.Authored, store.Children, store.Inbox))
}

func (s Settings) functionMeter(function string) meter {
	return meter{duration(function), func(t *tally, p metrics.Point) {
		t.used[price.Invocation] += p.Samples
		t.used[price.GigabyteSecond] += p.Sum / 1000 * s.Megabytes[function] / 1024
		if s.Tracing && function != s.ReconcileFunction {
			t.used[price.Trace] += price.Traced(p.Samples, 24*time.Hour.Seconds())
		}
		if function == s.LikeFunction || function == s.QueryFunction {
			t.served += p.Samples
		}
	}}
}

// tableMeters has each global index apart, since a table's metrics leave those out.
func tableMeters(table string, globalIndexes ...store.Index) (meters []meter) {
	for kind, unit := range map[string]price.Unit{"Read": price.ReadUnit, "Write": price.WriteUnit} {
		meters = append(meters, counting(unit, units(kind, table)))
		for _, index := range globalIndexes {
			meters = append(meters, counting(unit, units(kind, table, "GlobalSecondaryIndexName", index.Name)))
		}
	}
	return meters
}

func (l *look) usageByDay(ctx context.Context) (days [31]price.Usage, err error) {
	meters := l.Settings.meters()
	l.spend(price.Usage{price.MetricRead: float64(len(meters))})
	points := make([][]metrics.Point, len(meters))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for i, m := range meters {
		group.Go(func() (err error) {
			points[i], err = l.metrics.Read(ctx, m.Metric, l.Month, l.Month.AddDate(0, 1, 0), 24*time.Hour)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return days, err
	}
	var tallies [31]tally
	for i, m := range meters {
		for _, p := range points[i] {
			m.add(&tallies[budget.DayOf(p.At)], p)
		}
	}
	for day, t := range tallies {
		days[day] = t.usage(l.whileOpen(0).Unrouted.Rate * 60 * float64(l.OpenMinutes[day]))
	}
	return days, nil
}

package telemetry

import (
	"log/slog"
	"slices"
	"time"
)

// Namespace holds every metric, under the dimension Stack.
const Namespace = "Likes"

// Metric is a CloudWatch metric.
type Metric struct{ Name, Unit string }

// The metrics. docs/monitoring.md says what each means.
var (
	RequestsOK       = Metric{"RequestsOK", "Count"}
	RequestsAccepted = Metric{"RequestsAccepted", "Count"}
	RequestsRefused  = Metric{"RequestsRefused", "Count"}
	RequestsLimited  = Metric{"RequestsLimited", "Count"}
	RequestsFailed   = Metric{"RequestsFailed", "Count"}
	RedisLatency     = Metric{"RedisLatency", "Milliseconds"}
	RedisErrors      = Metric{"RedisErrors", "Count"}
	CacheHits        = Metric{"CacheHits", "Count"}
	CacheMisses      = Metric{"CacheMisses", "Count"}
	HotHits          = Metric{"HotHits", "Count"}
	StoreLag         = Metric{"StoreLag", "Milliseconds"}
	ChangesStored    = Metric{"ChangesStored", "Count"}
	MessagesFailed   = Metric{"MessagesFailed", "Count"}
	Conflicts        = Metric{"Conflicts", "Count"}
	DriftRatio       = Metric{"DriftRatio", "None"}
	UnreadableRows   = Metric{"UnreadableRows", "Count"}
	ReconcileRuns    = Metric{"ReconcileRuns", "Count"}
	Blocks           = Metric{"Blocks", "Count"}
	RuleHits         = Metric{"RuleHits", "Count"}
	KeyFetchesFailed = Metric{"KeyFetchesFailed", "Count"}
	WebhooksSent     = Metric{"WebhooksSent", "Count"}
	WebhooksFailed   = Metric{"WebhooksFailed", "Count"}
)

// maxSamples is the embedded format's limit on one metric's values.
const maxSamples = 100

// figures is the values of some metrics. A count has one value, which grows; any other has a value for each sample.
type figures struct {
	metrics []Metric
	values  [][]float64
}

func (f *figures) add(m Metric, values ...float64) {
	i := slices.Index(f.metrics, m)
	switch {
	case i < 0:
		f.metrics, f.values = append(f.metrics, m), append(f.values, slices.Clone(values))
	case m.Unit == "Count":
		f.values[i][0] += values[0]
	default:
		f.values[i] = append(f.values[i], values[:min(len(values), maxSamples-len(f.values[i]))]...)
	}
}

// hasRoomFor reports whether adding more would drop no sample.
func (f *figures) hasRoomFor(more figures) bool {
	for n, m := range more.metrics {
		if i := slices.Index(f.metrics, m); i >= 0 && len(f.values[i])+len(more.values[n]) > maxSamples {
			return false
		}
	}
	return true
}

type directive struct {
	Namespace  string
	Dimensions [][]string
	Metrics    []Metric
}

type metadata struct {
	Timestamp         int64
	CloudWatchMetrics []directive
}

// embedded spells the figures in CloudWatch's embedded format.
func (f *figures) embedded(sink *Sink, at time.Time) []slog.Attr {
	if len(f.metrics) == 0 {
		return nil
	}
	attrs := []slog.Attr{slog.String("Stack", sink.Stack)}
	for i, m := range f.metrics {
		attrs = append(attrs, slog.Any(m.Name, f.values[i]))
	}
	if sink.LogOnly {
		return attrs
	}
	return append(attrs, slog.Any("_aws", metadata{at.UnixMilli(), []directive{{Namespace, [][]string{{"Stack"}}, f.metrics}}}))
}

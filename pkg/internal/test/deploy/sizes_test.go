package deploy

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/tool/bench"
)

// choices is every combination of the parameters that decide which resources a stack has, but for its size.
func choices() [][]string {
	all := [][]string{nil}
	for _, choice := range []string{"Relay=true", "ChangeFeed=true", "SqsRoute=ipv6", "VpcId=vpc-1", "ExistingEdgesTable=kept", "AccessLog=true"} {
		for _, others := range all {
			all = append(all, append(slices.Clone(others), choice))
		}
	}
	return all
}

// customMetrics lists, once each, those that the stack's alarms and dashboard name.
func (d *deployment) customMetrics() (names []string) {
	for _, alarm := range d.ofType("CloudWatch::Alarm") {
		if at(alarm, "Properties.Namespace") == "Likes" {
			names = append(names, at(alarm, "Properties.MetricName").(string))
		}
	}
	for _, match := range regexp.MustCompile(`\["Likes", "(\w+)"`).FindAllStringSubmatch(fmt.Sprint(d.ofType("Dashboard")), -1) {
		names = append(names, match[1])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestSmallStackHasNoCacheNetworkDashboardOrCustomMetric(t *testing.T) {
	const fixedCosts = "ElastiCache|EC2|Dashboard|MetricFilter"
	assert.NotEmpty(t, deployed().ofType(fixedCosts), "the default is the full size")
	for _, choice := range choices() {
		small := deployed(append(choice, "Size=small")...)
		assert.Empty(t, small.ofType(fixedCosts), choice)
		assert.Empty(t, small.customMetrics(), choice)
		assert.Equal(t, tree{"SecurityGroupIds": []any{}, "SubnetIds": []any{}, "Ipv6AllowedForDualStack": "false"}, at(small.Globals, "Function.VpcConfig"))

		settings := must(config.Load(convert[map[string]string](at(small.Globals, "Function.Environment.Variables"))))
		assert.Empty(t, settings.RedisURL)
		assert.False(t, settings.CustomMetrics())
	}
}

func TestNothingRefersToAResourceThatItsStackLacks(t *testing.T) {
	for _, choice := range choices() {
		for _, size := range []string{"Size=small", "Size=full"} {
			d := deployed(append(choice, size)...)
			require.Contains(t, d.referred, "LiveQueue")
			for name := range d.referred {
				assert.NotNil(t, d.Resources[name], "%s, with %s and %v", name, size, choice)
			}
		}
	}
}

func TestSmallStackKeepsItsAlarmsForErrorsQueueAgeAndDeadLetters(t *testing.T) {
	var watched []string
	for name, alarm := range deployed("Size=small").ofType("CloudWatch::Alarm") {
		watched = append(watched, fmt.Sprint(at(alarm, "Properties.MetricName"), " of ", at(at(alarm, "Properties.Dimensions").([]any)[0], "Value")))
		assert.Equal(t, []any{"AlarmTopic"}, at(alarm, "Properties.AlarmActions"), name)
	}
	assert.Subset(t, watched, []string{
		"5xx of Api", "ApproximateAgeOfOldestMessage of LiveQueue.QueueName",
		"ApproximateNumberOfMessagesVisible of LiveDeadQueue.QueueName", "ApproximateNumberOfMessagesVisible of BulkDeadQueue.QueueName",
	})
}

func TestChangingTheSizeTouchesNoTableOrQueueAndKeepsTheAddress(t *testing.T) {
	const kept = "DynamoDB::Table|SQS::Queue|HttpApi"
	for _, choice := range choices() {
		small, full := deployed(append(choice, "Size=small")...), deployed(append(choice, "Size=full")...)
		require.Contains(t, full.ofType(kept), "CountersTable")
		assert.Equal(t, full.ofType(kept), small.ofType(kept), choice)
		delete(full.Outputs, "Dashboard")
		assert.Equal(t, full.Outputs, small.Outputs, choice)
	}
}

func (d *deployment) footprint(t *testing.T) bench.Footprint {
	f := bench.Footprint{Caches: len(d.ofType("ElastiCache")), Dashboards: len(d.ofType("Dashboard"))}
	for _, name := range d.customMetrics() {
		// The dashboard also has the relay's, which nothing else emits.
		if !strings.HasPrefix(name, "Webhooks") && name != "KeyFetchesFailed" {
			f.CustomMetrics++
		}
	}
	for _, endpoint := range d.ofType("VPCEndpoint") {
		zones, _ := at(endpoint, "Properties.SubnetIds").([]any)
		f.EndpointZones += len(zones)
	}
	for _, alarm := range d.ofType("CloudWatch::Alarm") {
		f.AlarmMetrics += max(strings.Count(fmt.Sprint(alarm), "MetricStat"), 1)
	}
	require.Empty(t, d.ofType("EventSourceMapping|Events::Rule"), "only the relay has a trigger outside its function's events")
	for _, function := range d.ofType("Serverless::Function") {
		for _, event := range at(function, "Properties.Events").(tree) {
			var minutes int
			_, notARate := fmt.Sscanf(fmt.Sprint(at(event, "Properties.Schedule")), "rate(%d minutes)", &minutes)
			switch {
			case at(event, "Properties.ScalingConfig") != nil:
				// Lambda lets an idle trigger fall from five pollers to two only if it has no cap.
				f.Pollers += 5
			case at(event, "Type") == "SQS":
				f.Pollers += 2
			case notARate == nil:
				f.SamplesPerDay += 24 * 60 / minutes
			}
		}
	}
	f.ReconcileMegabytes = must(strconv.Atoi(at(d.Resources, "ReconcileFunction.Properties.MemorySize").(string)))
	return f
}

func TestBenchBillsWhatTheTemplateMakes(t *testing.T) {
	for _, size := range []string{config.Small, config.Full} {
		assert.Equal(t, deployed("Size="+size).footprint(t), bench.Footprints[size], size)
	}
}

package deploy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/reconcile"
	"github.com/likes/likes/pkg/internal/service"
	"github.com/likes/likes/pkg/internal/telemetry"
	"github.com/likes/likes/pkg/internal/test/testkit"
	"github.com/likes/likes/pkg/internal/tool/tap"
)

// eventfulDay does everything that has a metric. Its errors are the point.
func eventfulDay(t *testing.T) *testkit.Stack {
	site := testkit.NewReceiver(t)
	s := testkit.New(t, func(p *service.Parts) {
		require.NoError(t, p.Config.ParseFile([]byte("webhooks: [{url: '"+site.URL+"', secret: ssm:/likes/hook}]")))
		p.Config.UserWritesPerMinute, p.Config.UserBurst, p.Config.HotReadsPerSecond = 60, 1, 1
		p.Config.BotRules, p.Config.BurstItems = config.Enforce, 2
	})
	s.Clock.Stop()
	ctx, bot := t.Context(), s.User("bot")
	failOnce := func(operation string, err error) {
		s.Intercept(func(_ context.Context, call tap.Call) (any, error) {
			if call.Operation != operation {
				return call.Do()
			}
			s.Intercept(nil)
			return nil, err
		})
	}
	for i := range 4 {
		ref := client.Ref{Type: "post", Item: fmt.Sprint(i)}
		for range 2 {
			_, _ = bot.Like(ctx, ref)
			_, _ = bot.Count(ctx, ref)
		}
		s.Clock.Advance(time.Minute)
	}
	_, _ = s.Client("junk").Like(ctx, client.Ref{Type: "post", Item: "X"})
	for _, operation := range []string{"pipeline", "SendMessage"} {
		failOnce(operation, errors.New("down"))
		_, _ = s.Admin.Like(ctx, client.Ref{Type: "post", Item: "X"})
	}
	queued := s.Take(s.Config.LiveQueue)
	failOnce("BatchGetItem", errors.New("down"))
	s.Deliver(queued...)
	failOnce("TransactWriteItems", &types.TransactionCanceledException{})
	s.Deliver(queued...)
	s.Put(s.Config.CountersTable, must(attributevalue.MarshalMap(map[string]string{"pk": "user#junk", "sk": "-", "rev": "junk"})))
	must(s.Service.Reconciler.Handle(ctx, reconcile.Event{}))
	relay := s.NewRelay()
	relay.Refresh(ctx)
	for _, status := range []int{500, 200} {
		site.Answer(testkit.Reply(status, ""))
		relay.Run()
	}
	s.Service.API.Sink.Flush()
	return s
}

func TestEveryMetricThatTheTemplateNamesIsEmitted(t *testing.T) {
	s, emitted := eventfulDay(t), map[string]bool{}
	for line := range strings.Lines(s.Log.String()) {
		var entry tree
		require.NoError(t, json.Unmarshal([]byte(line), &entry))
		for _, directive := range convert[[]struct {
			Namespace  string
			Dimensions [][]string
			Metrics    []telemetry.Metric
		}](at(entry, "_aws.CloudWatchMetrics")) {
			assert.Equal(t, "Likes [[Stack]] "+s.Config.Stack, fmt.Sprint(directive.Namespace, " ", directive.Dimensions, " ", entry["Stack"]))
			assert.Positive(t, at(entry, "_aws.Timestamp"))
			for _, metric := range directive.Metrics {
				emitted[metric.Name] = len(convert[[]float64](entry[metric.Name])) > 0
			}
		}
	}

	dashboard := properties("Dashboard")["DashboardBody"].(string)
	require.True(t, json.Valid([]byte(dashboard)))
	named := regexp.MustCompile(`\["Likes", "(\w+)", "Stack", "\$\{AWS::StackName}"`).FindAllStringSubmatch(dashboard, -1)
	require.Len(t, named, strings.Count(dashboard, `["Likes"`))
	require.NotEmpty(t, named)
	for _, match := range named {
		assert.True(t, emitted[match[1]], "the dashboard's %s", match[1])
	}
	for name, resource := range template["Resources"].(tree) {
		if at(resource, "Properties.Namespace") == "Likes" {
			assert.True(t, emitted[at(resource, "Properties.MetricName").(string)], name)
			assert.Equal(t, []any{tree{"Name": "Stack", "Value": "AWS::StackName"}}, at(resource, "Properties.Dimensions"))
		}
	}
}

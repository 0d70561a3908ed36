package deploy

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/core/relay"
	"github.com/likes/likes/pkg/internal/tool/local"
)

func TestRelayIsOptionalOutsideTheVPCAndRunsAsItDoesLocally(t *testing.T) {
	assert.Equal(t, "false", at(template, "Parameters.Relay.Default"))
	without := deployed().Resources
	for name := range deployed("Relay=true").Resources {
		assert.Equal(t, strings.HasPrefix(name, "Relay") || name == "IssuerKeysAlarm", without[name] == nil, name)
	}
	assert.Equal(t, []any{"VpcConfig"}, at(template, "Resources.RelayFunction.IgnoreGlobals"))
	assert.Equal(t, "Allow", properties("RelayFunction")["RecursiveLoop"], "a day of tries is a chain of invocations")
	assert.GreaterOrEqual(t, properties("RelayQueue")["VisibilityTimeout"], 6*properties("RelayFunction")["Timeout"].(int))
	assert.Equal(t, fmt.Sprintf("rate(%v minutes)", relay.Every.Minutes()), properties("RelaySchedule")["ScheduleExpression"])
	assert.Equal(t, queue.MaxBatch, properties("RelayTrigger")["BatchSize"])
	assert.Equal(t, local.RelayConcurrency, at(template, "Parameters.RelayConcurrency.Default"))
}

func TestRelayReachesOnlyItsOwnRowsAndQueues(t *testing.T) {
	policies := at(deployed("Relay=true").Resources, "RelayFunction.Properties.Policies").([]any)
	var resources []string
	for _, statement := range at(policies[0], "Statement").([]any) {
		resources = append(resources, convert[[]string](at(statement, "Resource"))...)
		if strings.Contains(fmt.Sprint(at(statement, "Action")), "dynamodb:") {
			assert.Equal(t, []any{store.IssuerPrefix + "*"}, at(statement, "Condition.ForAllValues:StringLike.dynamodb:LeadingKeys"))
		}
	}
	assert.Len(t, policies, 1)
	assert.NotEmpty(t, resources)
	for _, resource := range resources {
		assert.Regexp(t, `^(CountersTable|Relay(Dead)?Queue)\.Arn$|:parameter/likes/\*$`, resource)
	}
}

func TestOnlyTheRelayLinksSSMAndTheWebhookLibrary(t *testing.T) {
	for _, function := range []string{"like", "relay"} {
		linked := string(must(exec.Command("go", "list", "-deps", root+"functions/"+function).Output()))
		for _, library := range []string{"service/ssm", "standard-webhooks"} {
			assert.Equal(t, function == "relay", strings.Contains(linked, library), "%s in %s", library, function)
		}
	}
}

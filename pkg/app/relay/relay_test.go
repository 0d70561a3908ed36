package relay

import (
	"errors"
	"log/slog"
	"testing"

	"github.com/aws/aws-lambda-go/cfn"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/relay"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRollbackPassesThoughItsUpdateFailed(t *testing.T) {
	working := function{relay: relay.New(relay.Parts{Config: config.Defaults(), Clock: clock.System{}, Log: slog.New(slog.DiscardHandler)})}
	broken := function{startErr: errors.New("the secret is gone")}
	send := func(f function, kind cfn.RequestType, id, version string) (string, error) {
		event := cfn.Event{RequestType: kind, LogicalResourceID: "RelayKeys", PhysicalResourceID: id, ResourceProperties: map[string]any{"Version": version}}
		id, _, err := f.deploy(t.Context(), event)
		return id, err
	}
	created, err := send(working, cfn.RequestCreate, "", "1")
	require.NoError(t, err)

	id, err := send(broken, cfn.RequestUpdate, created, "2")
	assert.ErrorContains(t, err, "the secret is gone")
	assert.Equal(t, created, id)
	id, err = send(broken, cfn.RequestUpdate, id, "1")
	assert.NoError(t, err, "the rollback")
	assert.Equal(t, created, id)

	_, err = send(broken, cfn.RequestUpdate, id, "2")
	assert.Error(t, err, "the next try is checked again")
	_, err = send(broken, cfn.RequestCreate, "", "1")
	assert.Error(t, err)
}

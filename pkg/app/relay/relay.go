// Package relay starts the relay function, with settings from the environment. It stands apart from
// package app so that the other functions link none of what it needs.
package relay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/aws/aws-lambda-go/cfn"
	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"
	"github.com/caarlos0/env/v11"

	"github.com/likes/likes/pkg/internal/backend/connect"
	"github.com/likes/likes/pkg/internal/backend/secrets"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/relay"
	"github.com/likes/likes/pkg/internal/model"
)

// maxReasonRunes keeps a reply within CloudFormation's 4,096 bytes.
const maxReasonRunes = 800

// Start serves the relay's queue, its schedule and CloudFormation. It does not return.
func Start() { lambda.Start(start(env.ToMap(os.Environ())).handle) }

// function starts even with bad settings, because CloudFormation would wait long for one that cannot answer.
type function struct {
	relay    *relay.Relay
	startErr error
}

func start(variables map[string]string) function {
	c, err := config.LoadDeployed(variables)
	if err != nil {
		return function{startErr: fmt.Errorf("the function cannot start: %w", err)}
	}
	parameters := secrets.New(connect.FromLambda("SSM"))
	return function{relay: relay.New(relay.Parts{
		Config: c, Clock: clock.System{}, Log: slog.New(slog.NewJSONHandler(os.Stdout, nil)),
		DynamoDB: connect.DynamoDB(connect.FromLambda("DYNAMODB"), c.AWSTimeout()),
		SQS:      connect.SQS(connect.FromLambda("SQS"), c.AWSTimeout()),
		Secret: func(ctx context.Context, secret config.Secret) (string, error) {
			if secret.Store == config.SecretInSSM {
				return parameters.Read(ctx, secret.Name)
			}
			if value, set := variables[secret.Name]; set {
				return value, nil
			}
			return "", errors.New("the function has no such variable; a deployed stack takes ssm:/PATH")
		},
	})}
}

func (f function) handle(ctx context.Context, payload json.RawMessage) (any, error) {
	var event struct {
		cfn.Event
		events.SQSEvent
	}
	switch err := json.Unmarshal(payload, &event); {
	case err != nil:
		return nil, err
	case event.RequestType != "":
		return cfn.LambdaWrap(f.deploy)(ctx, event.Event)
	case f.startErr != nil:
		return nil, f.startErr
	case event.Records != nil:
		return f.relay.Handle(ctx, event.SQSEvent)
	}
	f.relay.Refresh(ctx)
	return nil, nil
}

// deploy is a custom resource, so that a deploy does not end before the keys are there.
//
// Its id is a digest of the properties that last passed. A rollback is an update back to those, and must pass
// whatever has broken since: if it failed too, CloudFormation could neither go on nor go back.
func (f function) deploy(ctx context.Context, event cfn.Event) (id string, _ map[string]any, err error) {
	if event.RequestType == cfn.RequestDelete {
		return event.PhysicalResourceID, nil, nil
	}
	if err = f.startErr; err == nil {
		err = f.relay.Prepare(ctx)
	}
	switch id = model.Digest(fmt.Sprint(event.ResourceProperties)); {
	case err == nil:
		return id, nil, nil
	case id == event.PhysicalResourceID:
		slog.Error("the rollback goes on in spite of this", "error", err)
		return id, nil, nil
	}
	return cmp.Or(event.PhysicalResourceID, event.LogicalResourceID), nil, fmt.Errorf("%.*s", maxReasonRunes, err.Error())
}

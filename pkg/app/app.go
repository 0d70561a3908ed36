// Package app starts the four Lambda functions that every stack has, with settings from the environment.
// None of its functions returns.
package app

import (
	"log/slog"
	"os"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/caarlos0/env/v11"

	"github.com/likes/likes/pkg/internal/api"
	"github.com/likes/likes/pkg/internal/api/gateway"
	"github.com/likes/likes/pkg/internal/backend/connect"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/service"
	"github.com/likes/likes/pkg/internal/telemetry/tracing"
	"github.com/likes/likes/pkg/internal/telemetry/tracing/segments"
)

// Like serves the routes that write.
func Like() { serve(api.Like) }

// Query serves the routes that read.
func Query() { serve(api.Query) }

// Consumer stores what is queued.
func Consumer() { lambda.Start(start().Consumer.Handle) }

// Reconcile runs on a schedule.
func Reconcile() { lambda.Start(start().Reconciler.Handle) }

func serve(function api.Function) {
	s := start()
	lambda.StartWithOptions(gateway.Adapt(s.Handler(function)), lambda.WithEnableSIGTERM(s.API.Sink.Flush))
}

func start() *service.Service {
	tracing.Use(segments.Record)
	log := slog.New(slog.NewJSONHandler(os.Stdout, nil))
	s, err := fromEnvironment(log)
	if err != nil {
		log.Error("the function cannot start", "error", err)
		os.Exit(1)
	}
	return s
}

func fromEnvironment(log *slog.Logger) (*service.Service, error) {
	c, err := config.LoadDeployed(env.ToMap(os.Environ()))
	if err != nil {
		return nil, err
	}
	parts := service.Parts{
		Config: c, Clock: clock.System{}, Log: log,
		DynamoDB: connect.DynamoDB(connect.FromLambda("DYNAMODB"), c.AWSTimeout()),
		SQS:      connect.SQS(connect.FromLambda("SQS"), c.AWSTimeout(), connect.SQSRouteFromLambda),
	}
	if c.Size == config.Full {
		if parts.Redis, err = connect.Redis(c); err != nil {
			return nil, err
		}
	}
	return service.New(parts)
}

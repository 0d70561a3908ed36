package dev

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/relay"
	"github.com/likes/likes/pkg/internal/service"
	"github.com/likes/likes/pkg/internal/tool/local"
)

// withoutDeployedWebhooks keeps a local run's likes from the real site's receivers.
func (o Options) withoutDeployedWebhooks() config.Config {
	c := o.Config
	c.File.Webhooks = slices.DeleteFunc(slices.Clone(c.File.Webhooks), func(hook config.Webhook) bool {
		deployed := hook.Secret.Store == config.SecretInSSM
		if deployed {
			o.Log.Warn("this webhook is not called, because its secret is in SSM; a local run takes env:NAME", "webhook", hook.Name)
		}
		return deployed
	})
	return c
}

func secretFromEnvironment(_ context.Context, secret config.Secret) (string, error) {
	if value, set := os.LookupEnv(secret.Name); set {
		return value, nil
	}
	return "", errors.New("the variable is not set")
}

// startRelay runs the relay, if the settings need it, until stop is called. Posts under way are then cut off.
func (s *Server) startRelay(p service.Parts) (stop func(), err error) {
	if !p.Config.File.NeedsRelay() {
		return func() {}, nil
	}
	r := relay.New(relay.Parts{Config: p.Config, DynamoDB: p.DynamoDB, SQS: p.SQS, Clock: p.Clock, Log: p.Log, Secret: secretFromEnvironment})
	if err := r.CheckSecrets(context.Background()); err != nil {
		return nil, err
	}
	// A failure is only logged, so that a developer can work offline with /dev/token.
	r.Refresh(context.Background())
	posts, cut := context.WithCancel(context.Background())
	stopTrigger := local.RunTriggers(p.Log, local.RelayTrigger(p.Config, s.stack.SQS, s.queues.consumedBy(until(posts, r.Handle))))
	stopSchedule := schedule(p.Clock, relay.Every, r.Refresh)
	return func() { cut(); stopSchedule(); stopTrigger() }, nil
}

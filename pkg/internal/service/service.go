// Package service puts the parts together. The functions, likes dev and the tests all start here.
package service

import (
	"cmp"
	"log/slog"
	"net/http"
	"time"

	"github.com/likes/likes/pkg/internal/api"
	"github.com/likes/likes/pkg/internal/api/auth"
	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/abuse"
	"github.com/likes/likes/pkg/internal/core/audit"
	"github.com/likes/likes/pkg/internal/core/changefeed"
	"github.com/likes/likes/pkg/internal/core/consumer"
	"github.com/likes/likes/pkg/internal/core/inbox"
	"github.com/likes/likes/pkg/internal/core/investigate"
	"github.com/likes/likes/pkg/internal/core/jobs"
	"github.com/likes/likes/pkg/internal/core/keyring"
	"github.com/likes/likes/pkg/internal/core/ledger"
	"github.com/likes/likes/pkg/internal/core/limits"
	"github.com/likes/likes/pkg/internal/core/ranking"
	"github.com/likes/likes/pkg/internal/core/reader"
	"github.com/likes/likes/pkg/internal/core/reconcile"
	"github.com/likes/likes/pkg/internal/core/transfer"
	"github.com/likes/likes/pkg/internal/core/writer"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

const (
	parallelReads = 16
	sweepPage     = 500
	rankingScan   = 10_000
)

// Parts is what a service is made from.
type Parts struct {
	Config config.Config
	// Redis is not used in the small size.
	Redis    cache.Client
	DynamoDB store.API
	SQS      queue.API
	Clock    clock.Clock
	Log      *slog.Logger
	// Bounds, if zero, are the defaults.
	Bounds cache.Bounds
}

// Service is one instance of every function.
type Service struct {
	API        *api.API
	Consumer   *consumer.Consumer
	Reconciler *reconcile.Reconciler

	// The parts below are for tools and tests.
	Config   config.Config
	Clock    clock.Clock
	Verifier *auth.Verifier
	Store    *store.Store
	// Cache is nil in the small size.
	Cache  *cache.Cache
	Jobs   *jobs.Jobs
	Ranker *ranking.Ranker
	Scout  *investigate.Scout
	Lanes  []queue.Lane
}

// Handler serves the routes of the given functions.
func (s *Service) Handler(functions ...api.Function) http.Handler { return s.API.Handler(functions...) }

// New makes no call.
func New(p Parts) (*Service, error) {
	c := p.Config
	for _, warning := range c.Warnings() {
		p.Log.Warn(warning)
	}
	sink := &telemetry.Sink{Log: p.Log, Stack: c.Stack, Now: p.Clock.Now, Pools: c.RequestLogs == config.Sampled, LogOnly: !c.CustomMetrics()}
	at := func(url string) queue.Queue { return queue.Queue{SQS: p.SQS, URL: url} }
	live := queue.Lane{Name: "live", Queue: at(c.LiveQueue), Dead: at(c.LiveDeadQueue)}
	bulk := queue.Lane{Name: "bulk", Queue: at(c.BulkQueue), Dead: at(c.BulkDeadQueue)}
	s := &Service{Config: c, Clock: p.Clock, Lanes: []queue.Lane{live, bulk}}
	relay := queue.RelayLane(p.SQS, c)
	if relay.URL != "" {
		s.Lanes = append(s.Lanes, relay)
	}
	s.Store = &store.Store{
		DB: p.DynamoDB, EdgesTable: c.EdgesTable, CountersTable: c.CountersTable, Clock: p.Clock,
		TombstoneLife: time.Duration(c.TombstoneDays) * 24 * time.Hour, Parallel: parallelReads,
	}

	types := c.ByType()
	books := &ledger.Ledger{
		Store: s.Store, Clock: p.Clock, Types: types, BotRules: abuse.New(c),
		ChangeFeed: changefeed.Feed{Changes: at(c.ChangeQueue), Relay: relay.Queue, Webhooks: c.File.Webhooks},
	}
	s.Ranker = &ranking.Ranker{Store: s.Store, Clock: p.Clock, Types: types, ScanRows: rankingScan}
	trail := &audit.Trail{Store: s.Store, Clock: p.Clock}
	s.Jobs = &jobs.Jobs{Audit: trail, Forget: s.Ranker.Forget, Ledger: books, Store: s.Store, Clock: p.Clock, Types: c.Types, Bulk: bulk.Queue, PageSize: sweepPage}
	if books.OnBot = s.Jobs.ReportBot; c.BotRules == config.Enforce {
		books.OnBot = s.Jobs.BlockBot
	}
	refusals := writer.NewRefusals(p.Clock)
	stored := limits.Stored{Store: s.Store, Clock: p.Clock}
	core := plainCore{
		ledger: books, ranker: s.Ranker, live: live.Queue, bulk: bulk.Queue,
		reads:  &reader.Plain{Store: s.Store, Clock: p.Clock, Limit: limits.NewReads(c.UnlikedReadsPerMinute, p.Clock)},
		writes: &writer.Direct{Store: s.Store, Ledger: books, Limits: stored, Refusals: refusals, Live: live.Queue, Clock: p.Clock},
	}
	var size size
	if c.Size == config.Small {
		size = core.small()
	} else {
		s.Cache = cache.New(p.Redis, c.Stack, cmp.Or(p.Bounds, cache.DefaultBounds(c.BatchWindow(), c.CacheMaxAge())), p.Clock)
		size = core.behind(s.Cache, c)
	}
	books.Followers = size.followers

	var err error
	if s.Verifier, err = auth.NewVerifier(c, keyring.Keyring{Source: size.keys, Relay: relay.Queue, Clock: p.Clock}); err != nil {
		return nil, err
	}
	s.Consumer = &consumer.Consumer{Ledger: books, Jobs: s.Jobs, Filters: size.filters, Clock: p.Clock, Live: live, Bulk: bulk, Sink: sink}
	s.Scout = &investigate.Scout{Investigator: &investigate.Investigator{Store: s.Store, Types: types}, Rankings: size.rankings, Clock: p.Clock}
	s.Reconciler = &reconcile.Reconciler{
		Ledger: books, Store: s.Store, Cache: size.checked, Clock: p.Clock,
		Jobs: s.Jobs, Scout: s.Scout, Ranker: s.Ranker, Rankings: size.rankings, Sink: sink, RowsPerRun: c.ReconcileRowsPerRun, ReportOnly: c.ReconcileMode == config.Report,
	}
	s.API = &api.API{
		Config: c, Types: types, Clock: p.Clock, Verifier: s.Verifier, Sink: sink,
		Reader: &reader.Reader{Source: size.source, Plain: core.reads, Hot: reader.NewHot(c.HotReadsPerSecond), Clock: p.Clock},
		Inbox:  &inbox.Reader{Plain: core.reads, Types: types},
		Writer: &writer.Writer{
			Intake: size.intake, Clock: p.Clock, Live: live.Queue, Jobs: s.Jobs, Store: s.Store, Watches: len(books.BotRules) > 0,
			Ledger: books, Refusals: refusals, Networks: &writer.Networks{Store: s.Store},
			UserRate:    model.Rate{PerMinute: c.UserWritesPerMinute, Burst: c.UserBurst},
			AddressRate: model.Rate{PerMinute: c.AddressWritesPerMinute, Burst: c.AddressWritesPerMinute},
		},
		Transfer: &transfer.Transfer{Store: s.Store, Ledger: books, Bulk: bulk.Queue, Clock: p.Clock, Accepts: api.ConfigOf(c)},
		Rankings: size.rankings, Authors: s.Ranker, Jobs: s.Jobs, Audit: trail, Scout: s.Scout, Reconciler: s.Reconciler, Store: s.Store, Cache: size.health, Lanes: s.Lanes,
	}
	return s, nil
}

// Package ledger is the only writer of edges and counters. It reads rows, works out what they
// should be, writes the difference in one conditional transaction, and settles the cache.
// Doing any of it twice changes nothing.
package ledger

import (
	"context"
	"sync/atomic"

	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/changefeed"
	"github.com/likes/likes/pkg/internal/core/ranking"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

const maxAttempts = 10

// Ledger writes one stack's rows.
type Ledger struct {
	Store      *store.Store
	Cache      *cache.Cache
	Clock      clock.Clock
	Types      config.Types
	Rankings   *ranking.Rankings
	ChangeFeed changefeed.Feed

	// shardPick picks the shard for new likes. It changes only on contention, so
	// that consumers drift apart until each has a shard to itself.
	shardPick atomic.Int64
}

// commit stores as many of the tasks as fit one transaction, and says how many.
func (l *Ledger) commit(ctx context.Context, tasks []*Task) (int, error) {
	d, err := l.read(ctx, tasks)
	if err != nil {
		return 0, err
	}
	done := 0
	for ; done < len(tasks) && d.hasRoomFor(tasks[done]); done++ {
		if task := tasks[done]; task.Owner == "" {
			d.describe(task)
		} else {
			d.revise(task.EdgeKey, task.Changes)
		}
	}
	return done, l.write(ctx, d)
}

// read takes more than one call only for rows that others name: the users who claimed visitors, further shards, and authors.
func (l *Ledger) read(ctx context.Context, tasks []*Task) (*draft, error) {
	var first, claimed, last store.Keys
	for _, task := range tasks {
		first.Shards = append(first.Shards, task.Head())
		if task.Owner != "" {
			first.Edges, first.Users = append(first.Edges, task.EdgeKey), append(first.Users, task.Owner)
		}
	}
	d, err := l.draft(ctx, first)
	if err != nil {
		return nil, err
	}
	for _, task := range tasks {
		for _, key := range d.edgesOf(task.EdgeKey)[1:] {
			claimed.Edges, claimed.Users = append(claimed.Edges, key), append(claimed.Users, key.Owner)
		}
	}
	if err := l.Store.ReadMore(ctx, d.rows, claimed); err != nil {
		return nil, err
	}
	for _, e := range d.rows.Edges {
		last.Shards = append(last.Shards, d.homeOf(e))
	}
	for _, task := range tasks {
		if task.Owner == "" {
			last.Users = append(last.Users, d.authorsToRead(task.Ref, task.Namings)...)
		}
		if len(task.Totals) > 0 {
			last.Shards = append(last.Shards, store.ShardKeys(d.rows.Shards[task.Head()])...)
		}
	}
	return d, l.Store.ReadMore(ctx, d.rows, last)
}

func (l *Ledger) draft(ctx context.Context, keys store.Keys) (*draft, error) {
	rows, err := l.Store.Read(ctx, keys)
	return l.draftOn(rows), err
}

func (l *Ledger) draftOn(rows store.Rows) *draft {
	commit := model.NewCommitID(l.Clock.NewID(), l.Clock.Now().UnixMicro())
	return newDraft(rows, l.Types, commit, int(l.shardPick.Load()))
}

// write announces a draft to the cache, commits it and settles it. All but the commit may
// fail without harm to the store: the cache ages out, and unsent events stay in the outbox.
func (l *Ledger) write(ctx context.Context, d *draft) (err error) {
	tx, settlement := d.transaction(), d.settlement()
	if tx.Outbox, err = l.outbox(d); err != nil {
		return err
	}
	if settlement.Commit != "" {
		_ = l.Cache.Session().Announce(ctx, settlement)
	}
	if err := l.Store.Commit(ctx, tx); err != nil {
		return err
	}
	_ = l.Cache.Session().Settle(ctx, settlement)
	if err := l.Rankings.Follow(ctx, d.heads(), d.formerParents); err != nil {
		telemetry.Log(ctx).Warn("the rankings missed a change", "error", err)
	}
	if tx.Outbox != nil {
		if err := l.publish(ctx, *tx.Outbox); err != nil {
			telemetry.Log(ctx).Warn("change feed delayed", "error", err)
		}
	}
	return nil
}

// edit retries one small transaction until it meets no other writer.
func (l *Ledger) edit(ctx context.Context, keys store.Keys, change func(*draft) error) error {
	for attempt := 0; ; attempt++ {
		d, err := l.draft(ctx, keys)
		if err == nil {
			err = change(d)
		}
		if err == nil {
			err = l.write(ctx, d)
		}
		if !store.Contended(err) || attempt+1 == maxAttempts {
			return err
		}
		telemetry.Count(ctx, telemetry.Conflicts, 1)
		if err := clock.Backoff(ctx, l.Clock, attempt); err != nil {
			return err
		}
	}
}

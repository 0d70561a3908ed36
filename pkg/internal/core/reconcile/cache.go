package reconcile

import (
	"cmp"
	"context"
	"errors"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// Cache is what reconcile checks beside the store. Its errors are the store's, or have model.ErrCache in them.
type Cache interface {
	// Sample picks some counters to check, going on from where the last sample ended.
	Sample(ctx context.Context, from store.Key, budget int) ([]store.Counter, store.Key, error)
	// Check compares what is cached of the counters with the store. With mend, it also puts that right.
	Check(ctx context.Context, counters []store.Counter, mend bool) (Findings, error)
	// Inspect reads an item's cached count, if it has one, and how many changes to it are pending.
	Inspect(ctx context.Context, ref model.Ref) (count *int64, pending int)
}

// Findings is what one check of the cache came to.
type Findings struct {
	Checked     int64
	RowsRead    int
	Differences []Difference
	// Unreadable names the rows of the store that could not be read.
	Unreadable error
}

// sample checks the cache of a few counters, and returns where the next sample goes on.
func (r *run) sample(ctx context.Context, from store.Key) (store.Key, error) {
	counters, next, err := r.Cache.Sample(ctx, from, r.RowsPerRun)
	if err = r.pastBadRows(ctx, err); err == nil {
		err = r.checkCache(ctx, counters)
	}
	if err != nil {
		return from, err
	}
	r.report.Done = true
	return next, nil
}

func (r *run) checkCache(ctx context.Context, counters []store.Counter) error {
	findings, err := r.Cache.Check(ctx, counters, !r.report.ReportOnly)
	r.rowsRead, r.report.Checked.Cached = r.rowsRead+findings.RowsRead, r.report.Checked.Cached+findings.Checked
	for _, difference := range findings.Differences {
		r.found(difference)
	}
	return cmp.Or(r.pastBadRows(ctx, findings.Unreadable), r.pastCache(err))
}

// pastCache reports a failure of Redis, which must not stop the checks of the store, and returns any other error.
func (r *run) pastCache(err error) error {
	if !errors.Is(err, model.ErrCache) {
		return err
	}
	r.report.Skipped = "Redis failed, so not all of the cache was checked; the tables were"
	return nil
}

// Inspection is an item as it is cached, beside the same as it is stored.
type Inspection struct {
	// Cached is nil if the item is not cached.
	Cached  *int64
	Pending int
	Stored  model.Item
}

// Inspect changes nothing.
func (r *Reconciler) Inspect(ctx context.Context, ref model.Ref) (found Inspection, err error) {
	found.Cached, found.Pending = r.Cache.Inspect(ctx, ref)
	items, err := r.Store.Items(ctx, ref)
	if err == nil {
		found.Stored = items[0]
	}
	return found, err
}

package ledger

import (
	"context"
	"maps"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// Enforce puts a job's fence, block, unblock or claim on its user or item. From then on every write obeys it.
// The later of two stands, so jobs may be repeated and may arrive in any order.
func (l *Ledger) Enforce(ctx context.Context, job model.Job) error {
	if job.Kind == model.JobDelete {
		return l.edit(ctx, store.Keys{Shards: []model.ShardKey{job.Ref.Head()}}, func(d *draft) error {
			return l.fenceItem(ctx, d, job)
		})
	}
	if job.Kind == model.JobClaim {
		return l.edit(ctx, store.Keys{Users: []model.UserKey{job.Owner, model.KeyOf(job.User)}}, func(d *draft) error {
			d.setClaim(job)
			return nil
		})
	}
	return l.edit(ctx, store.Keys{Users: []model.UserKey{job.Owner}}, func(d *draft) error {
		for _, kind := range slices.Sorted(maps.Keys(l.Types)) {
			d.noteList(model.ListKey{Owner: job.Owner, Type: kind})
		}
		if job.Kind == model.JobErase {
			d.fenceUser(job)
		} else {
			d.setStatus(job)
		}
		return nil
	})
}

func (l *Ledger) fenceItem(ctx context.Context, d *draft, job model.Job) error {
	head := d.rows.Shards[job.Ref.Head()]
	if job.At <= head.DeletedAt {
		return nil
	}
	keys := store.Keys{Shards: store.ShardKeys(head), Users: d.authorsToRead(job.Ref, nil)}
	if err := l.Store.ReadMore(ctx, d.rows, keys); err != nil {
		return err
	}
	for _, key := range keys.Shards {
		d.editShard(key, func(shard *model.Shard) {
			shard.DeletedAt, shard.Unswept = job.At, shard.People()+shard.Hidden
			dropBefore(shard, job.At)
		})
	}
	d.authorGain(job.Ref).Unknown = true
	d.name(job.Ref, nil)
	return nil
}

func (d *draft) fenceUser(job model.Job) {
	if job.At > d.rows.Users[job.Owner].ErasedAt {
		d.editUser(job.Owner, func(user *model.User) {
			user.ErasedAt, user.Unswept, user.Taps = job.At, user.Authored, nil
			if user.LastClaim <= job.At {
				user.ID = ""
			}
		})
	}
}

// setStatus blocks or unblocks. Of the two at one instant, the unblock stands.
func (d *draft) setStatus(job model.Job) {
	block := job.Kind == model.JobBlock
	before := d.rows.Users[job.Owner]
	if job.At < before.StatusAt || job.At == before.StatusAt && (block || !before.Blocked) {
		return
	}
	if before.Blocked {
		d.tx.Unblock = model.At(before.StatusAt, string(job.Owner))
	}
	if block {
		d.tx.Block = &model.Block{User: job.User, Reason: job.Reason, At: job.At}
	}
	d.editUser(job.Owner, func(user *model.User) { user.Blocked, user.StatusAt, user.Taps = block, job.At, nil })
}

// BeginFilter notes that a Bloom filter of a list is being built, and returns the list.
// Likes stored from here on are recorded in it, so a reader can tell when the filter is outdated.
func (l *Ledger) BeginFilter(ctx context.Context, key model.ListKey) (list model.List, err error) {
	err = l.edit(ctx, store.Keys{Users: []model.UserKey{key.Owner}}, func(d *draft) error {
		d.editList(key, func(l *model.List) {
			l.Filter, l.OldestSinceFilter = l.Rev, 0
			list = *l
		})
		return nil
	})
	return list, err
}

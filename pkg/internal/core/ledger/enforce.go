package ledger

import (
	"context"
	"maps"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// Enforce puts a job's mark on its user or item. From then on every write obeys it.
// The later of two stands, so jobs may be repeated and may arrive in any order.
func (l *Ledger) Enforce(ctx context.Context, job model.Job) error {
	if job.Owner == "" {
		return l.edit(ctx, store.Keys{Shards: []model.ShardKey{job.Ref.Head()}}, func(d *draft) error { return l.markItem(ctx, d, job) })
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
		switch job.Kind {
		case model.JobErase:
			d.fenceUser(job)
		case model.JobAuthorBlock, model.JobAuthorUnblock:
			return l.setAuthorBlock(ctx, d, job)
		default:
			d.setStatus(job)
		}
		return nil
	})
}

func (l *Ledger) markItem(ctx context.Context, d *draft, job model.Job) error {
	head := d.rows.Shards[job.Ref.Head()]
	keys := store.Keys{Shards: store.ShardKeys(head), Users: d.authorsToRead(job.Ref, nil)}
	if job.Removal != nil {
		keys.Removals = []string{job.Removal.ID}
	}
	if err := l.Store.ReadMore(ctx, d.rows, keys); err != nil {
		return err
	}
	markAll := func(mark func(*model.Shard)) {
		for _, key := range keys.Shards {
			d.editShard(key, mark)
		}
	}
	// A repeat settles too: the first may have died between its commit and its settle.
	d.noteShard(head.ShardKey)
	switch job.Kind {
	case model.JobDelete:
		if job.At > head.DeletedAt {
			markAll(func(shard *model.Shard) {
				shard.DeletedAt, shard.Unswept = job.At, shard.People()+shard.Hidden
				dropBefore(shard, job.At)
			})
			d.authorGain(job.Ref).Unknown = true
			d.name(job.Ref, nil)
		}
	case model.JobLock, model.JobUnlock:
		if lock := head.Lock().Set(job.Kind == model.JobLock, job.At); lock != head.Lock() {
			markAll(func(shard *model.Shard) { shard.Locked, shard.LockAt = lock.On, lock.At })
		}
	default:
		// A removal never changes, but for being undone.
		if stored := d.rows.Removals[job.Removal.ID]; stored.At == 0 || job.Removal.Undone && !stored.Undone {
			d.tx.Removal = job.Removal
			markAll(func(shard *model.Shard) { shard.Removals = appendNew(slices.Clone(shard.Removals), job.Removal.ID) })
		}
	}
	return nil
}

func (l *Ledger) setAuthorBlock(ctx context.Context, d *draft, job model.Job) error {
	key := model.AuthorBlockKey{Author: job.Author, User: job.Owner}
	if err := l.Store.ReadMore(ctx, d.rows, store.Keys{AuthorBlocks: []model.AuthorBlockKey{key}}); err != nil {
		return err
	}
	before := d.rows.AuthorBlocks[key].Switch
	if after := before.Set(job.Kind == model.JobAuthorBlock, job.At); after != before {
		d.tx.AuthorBlock = &model.AuthorBlock{AuthorBlockKey: key, Switch: after}
		d.editUser(job.Owner, func(user *model.User) {
			if after.On && !before.On {
				user.AuthorBlocks++
			} else if before.On && !after.On {
				user.AuthorBlocks--
			}
		})
	}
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

func (d *draft) setStatus(job model.Job) {
	block, before, until := job.Kind == model.JobBlock, d.rows.Users[job.Owner], int64(0)
	if block {
		until = job.Until
	} else if job.Until != 0 {
		if job.Until != before.BlockedUntil {
			return
		}
		// It must lift even a block that was imported with an end before its start.
		job.At = max(job.At, before.StatusAt)
	}
	if status := (model.Switch{On: before.Blocked, At: before.StatusAt}); status.Set(block, job.At) == status {
		return
	}
	if before.Blocked {
		d.tx.Unblock = model.At(before.StatusAt, string(job.Owner))
	}
	if block {
		d.tx.Block = &model.Block{User: job.User, Reason: job.Reason, At: job.At, Until: until}
	}
	if before.BlockedUntil != 0 && before.BlockedUntil != until {
		d.tx.OldEnd = &model.BlockEnd{User: job.Owner, Until: before.BlockedUntil}
	}
	if until != 0 {
		d.tx.NewEnd = &model.BlockEnd{User: job.Owner, Until: until}
	}
	d.editUser(job.Owner, func(user *model.User) {
		user.Blocked, user.StatusAt, user.BlockedUntil, user.Taps = block, job.At, until, nil
	})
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

package ledger

import (
	"context"
	"maps"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// Enforce states a job's fact, and from then on every write obeys it. Jobs may be repeated, and may arrive in any order.
// It returns a model.Refusal if the job's terms keep it from replacing the fact that stands.
func (l *Ledger) Enforce(ctx context.Context, job model.Job) error {
	return l.edit(ctx, store.Keys{}, func(d *draft) error {
		if err := l.readFor(ctx, d.rows, func() store.Keys { return d.jobNeeds(job) }); err != nil {
			return err
		}
		previous, err := l.beforeAct(ctx, job, d.rows)
		if err != nil {
			return err
		}
		return d.enforce(job, previous)
	})
}

// Judge returns what Enforce would, and writes nothing.
func (l *Ledger) Judge(ctx context.Context, job model.Job) error {
	d := l.draftOn(ctx, store.NoRows())
	if err := l.readFor(ctx, d.rows, func() store.Keys { return d.jobNeeds(job) }); err != nil {
		return err
	}
	return d.enforce(job, model.Previous{})
}

// jobNeeds names the rows that a job reads, as far as those that the draft has can tell.
func (d *draft) jobNeeds(job model.Job) (keys store.Keys) {
	f := job.Fact
	var read bool
	if f.Field.Traits().Row == model.UsersRow {
		keys.Users = []model.UserKey{f.User}
		if f.Field.Traits().Binds {
			keys.Users = append(keys.Users, model.UserKey(f.Text))
		}
		_, read = d.rows.Users[f.User]
	} else {
		keys.Shards = []model.ShardKey{f.Ref.Head()}
		keys.Add(d.itemNeeds(f.Ref, []model.Fact{f}))
		_, read = d.rows.Shards[f.Ref.Head()]
	}
	switch f.Field {
	case model.FieldUserMerge, model.FieldItemMerge:
		keys.Add(d.mergeNeeds(f))
	case model.FieldRemoval:
		keys.Add(d.shardsAfterMerges(f.Ref))
	}
	// A fact's own row has no condition, so it is read after the row that the commit is conditional on.
	if read {
		keys.Add(store.Stating(f))
	}
	return keys
}

func (d *draft) enforce(job model.Job, previous model.Previous) error {
	job.Fact = d.withFence(job.Fact)
	f, before := job.Fact, d.rows.Standing(job.Fact)
	after, err := job.Against(before)
	if err != nil {
		return err
	}
	// A repeat settles too: the first may have died between its commit and its settle.
	if f.Field.Traits().Row == model.UsersRow {
		for _, kind := range slices.Sorted(maps.Keys(d.types)) {
			d.noteList(model.ListKey{Owner: f.User, Type: kind})
		}
	} else {
		d.noteStated(f)
	}
	if after == before {
		return nil
	}
	turn := model.Turn{Before: before, After: after}
	d.tx.Turns = append(d.tx.Turns, turn)
	if job.Act != "" {
		d.tx.Action = new(job.Action(model.Started).Stated(after, previous))
	}
	switch {
	case f.Field == model.FieldUserMerge:
		return d.mergeUser(turn)
	case f.Field == model.FieldItemMerge && !before.On:
		return d.mergeItem(after)
	case f.Field.Traits().Row == model.UsersRow:
		d.turnUser(turn)
	case f.Field == model.FieldRemoval:
		for _, ref := range d.itemsUnder(f) {
			d.listRemoval(ref, f.Key)
		}
	default:
		d.stateOfItem(f.Ref, []model.Fact{after})
	}
	return nil
}

// stateApart merges facts into the one of a user's that stands in the place of blank.
func (d *draft) stateApart(blank model.Fact, stated []model.Fact) {
	before := d.rows.Standing(blank)
	after := before
	for _, f := range stated {
		after = model.Merge(after, f)
	}
	fence := d.rows.Users[blank.User].ErasedAt()
	if after.On {
		// A merge may have yet to pass it on.
		fence = d.erasedAt(blank.User)
	}
	if blank.Field.Traits().Fenced && after.At <= fence {
		after = blank
	}
	if after != before {
		turn := model.Turn{Before: before, After: after}
		d.tx.Turns = append(d.tx.Turns, turn)
		d.turnUser(turn)
		// A like in the same transaction goes by it.
		d.rows.Apart[blank] = after
	}
}

func (d *draft) turnUser(turn model.Turn) {
	before, after := turn.Before, turn.After
	if after.Field == model.FieldClaim {
		d.keepClaimant(after)
	}
	d.editUser(after.User, func(user *model.User) {
		if !after.Field.Traits().Apart {
			user.Facts = user.Facts.Put(after)
		}
		switch after.Field {
		case model.FieldBlock:
			user.Taps = nil
		case model.FieldErasure:
			user.Unswept, user.Taps = user.Authored, nil
			if user.LastClaim <= after.At {
				user.ID = ""
			}
		case model.FieldAuthorBlock:
			if after.On && !before.On {
				user.AuthorBlocks++
			} else if before.On && !after.On {
				user.AuthorBlocks--
			}
		}
	})
}

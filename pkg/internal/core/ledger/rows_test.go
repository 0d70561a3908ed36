package ledger

import (
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// draftReading starts a draft on only those of the world's rows that needs asks for, as the ledger does.
func (w *world) draftReading(needs func(*draft) store.Keys) *draft {
	d := &draft{rows: store.NoRows(), types: types, now: w.now, shardPick: w.rng.IntN(4), formerParents: map[model.Ref]string{}}
	for had := -1; had < d.rows.Len(); {
		had = d.rows.Len()
		keys := needs(d)
		copyRows(d.rows.Edges, w.rows.Edges, keys.Edges, model.NoEdge)
		copyRows(d.rows.Users, w.rows.Users, keys.Users, func(k model.UserKey) model.User { return model.User{Key: k} })
		copyRows(d.rows.Shards, w.rows.Shards, keys.Shards, func(k model.ShardKey) model.Shard { return model.Shard{ShardKey: k} })
		copyRows(d.rows.Removals, w.rows.Removals, keys.Removals, func(id string) model.Removal { return model.Removal{ID: id} })
		copyRows(d.rows.Apart, w.rows.Apart, keys.Apart, model.Fact.Blank)
	}
	return d
}

func copyRows[K comparable, T any](to, from map[K]T, keys []K, none func(K) T) {
	for _, key := range keys {
		row, found := from[key]
		if !found {
			row = none(key)
		}
		to[key] = row
	}
}

// keep takes the rows of a draft's transaction.
func (w *world) keep(d *draft) {
	tx := d.transaction()
	for _, write := range tx.Shards {
		w.expect("the revision of a shard that is written", write.ReadRev, w.rows.Shards[write.Row.ShardKey].Rev)
		w.rows.Shards[write.Row.ShardKey] = write.Row
	}
	for _, write := range tx.Users {
		w.expect("the revision of a user who is written", write.ReadRev, w.rows.Users[write.Row.Key].Rev)
		w.rows.Users[write.Row.Key] = write.Row
	}
	for _, write := range tx.Edges {
		w.rows.Edges[write.Row.Key()] = write.Row
		if write.Row.Gone() {
			delete(w.rows.Edges, write.Row.Key())
		}
	}
	for _, turn := range tx.Turns {
		switch f := turn.After; f.Field {
		case model.FieldRemoval:
			w.rows.Removals[f.Key] = f.Removal()
		case model.FieldAuthorBlock, model.FieldMember:
			w.rows.Apart[f.Blank()] = f
		}
	}
}

// apply does tasks in as few transactions as they fit.
func (w *world) apply(tasks ...Task) {
	for len(tasks) > 0 {
		d := w.draftReading(func(d *draft) (keys store.Keys) {
			for _, task := range tasks {
				keys.Add(task.needs(d))
			}
			return keys
		})
		for len(tasks) > 0 && tasks[0].fits(d) {
			tasks[0].do(d)
			tasks = tasks[1:]
		}
		w.keep(d)
	}
}

// enforce returns the entry of the audit trail, if the job changed anything.
func (w *world) enforce(job model.Job) (*model.Action, error) {
	d := w.draftReading(func(d *draft) store.Keys { return d.jobNeeds(job) })
	err := d.enforce(job, model.Previous{Value: d.rows.Standing(job.Fact).Value})
	w.keep(d)
	return d.tx.Action, err
}

// sweep queues a visit to each row that the job's sweep would find.
func (w *world) sweep(f model.Fact) {
	user := w.rows.Users[f.User]
	// Only a claim's visit differs from any other. The visits that drop a self-like are the merge's own.
	visitFor := map[bool]model.Field{true: f.Field}[f.Field == model.FieldClaim]
	for _, circle := range circles {
		if f.Field == model.FieldErasure {
			w.later(func() { w.apply(&ApartTask{Blank: f.User.Member(circle, true, 0).Blank()}) })
		}
	}
	for _, ref := range refs {
		for _, liker := range likers {
			e, found := w.rows.Edges[model.EdgeKey{Ref: ref, Owner: model.KeyOf(liker)}]
			switch {
			case !found:
			case f.Field == model.FieldRemoval && w.rows.Removals[f.Key].WouldChange(e),
				f.Field.Traits().Sweep == model.ItemsLikes && ref == f.Ref && e.Liked(),
				f.Field == model.FieldUserMerge && e.Owner == f.User,
				f.Field.Traits().Sweep != model.NoSweep && e.Owner == f.User && e.OutOfLine(user, w.now):
				w.later(func() { w.apply(&EdgeTask{Key: e.Key(), For: visitFor}) })
			}
		}
		if f.Field == model.FieldErasure {
			w.later(func() { w.apply(&ItemTask{Ref: ref}) })
		}
	}
}

func (w *world) item(ref model.Ref) model.Item {
	head := w.rows.Shards[ref.Head()]
	head.Ref = ref
	var item model.Item
	for _, key := range store.ShardKeys(head) {
		item = append(item, w.rows.Shards[key])
	}
	return item
}

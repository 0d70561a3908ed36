package ledger

import (
	"cmp"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/like"
)

// homeOf is the shard that counts an edge, or would if it became a like.
func (d *draft) homeOf(e model.Edge) model.ShardKey {
	width := d.rows.Shards[e.Head()].Width()
	if e.Liked() || !e.Gone() && e.Shard < width {
		return e.Home()
	}
	return model.ShardKey{Ref: e.Ref, Number: d.shardPick % width}
}

// revise works out what an edge should be, given its changes and the block, the fences and the claim on its user and item.
func (d *draft) revise(key model.EdgeKey, changes []model.Change) {
	slices.SortStableFunc(changes, model.OldestFirst)
	before := d.rows.Edges[key]
	after := before.Past(d.fenceOf(before))
	d.noteWatched(before, changes)
	later := changes
	if d.rows.Users[key.Owner].ClaimedBy != "" {
		after, later = d.handOver(after, changes)
	}
	after = d.changedBy(after, later)

	if !d.replace(before, after, changes) && len(changes) > 0 {
		// A duplicate settles too: the first delivery may have died between its commit and its settle.
		d.noteShard(d.homeOf(before))
		d.authorGain(key.Ref).Unknown = true
	}
}

func (d *draft) deletedAt(e model.Edge) int64 {
	return max(d.rows.Shards[e.Head()].DeletedAt, d.rows.Shards[d.homeOf(e)].DeletedAt)
}

// fenceOf is the time up to which an erasure or a deletion drops an edge's changes.
func (d *draft) fenceOf(e model.Edge) int64 {
	return max(d.rows.Users[e.Owner].ErasedAt, d.deletedAt(e))
}

// changedBy is the edge after those of changes that pass its fence and add something to it.
// An unlike leaves a tombstone even where no like is known, because the like may still be on its way.
func (d *draft) changedBy(e model.Edge, changes []model.Change) model.Edge {
	fence := d.fenceOf(d.rows.Edges[e.Key()])
	for _, c := range changes {
		if e.Takes(c, fence) {
			e = model.Edge{Ref: e.Ref, Owner: e.Owner, User: c.User, Cause: c.Cause, Stake: e.With(c, fence)}
		}
	}
	return e
}

// replace writes an edge with its user's list and its shard, if it differs, and settles it in any case.
func (d *draft) replace(before, after model.Edge, changes []model.Change) (differs bool) {
	user, home := d.rows.Users[before.Owner], d.homeOf(before)
	if after.Epoch, after.Hidden = 0, false; after.Liked() {
		after.Epoch, after.Hidden = d.deletedAt(before), user.Blocked
	}
	if !after.Gone() {
		after.Shard = home.Number
	}
	after.NeverLiked = !after.Liked() && after.Cause == model.CauseLive && (before.Gone() || before.NeverLiked)
	list := model.ListKey{Owner: before.Owner, Type: before.Type}
	if differs = !after.Equal(before); differs {
		// The user's row is behind its edges only if the tables were restored to different moments.
		d.editUser(before.Owner, func(u *model.User) { u.Rev = max(u.Rev, before.Rev+1) })
		after.Rev = d.editList(list, func(l *model.List) { relist(l, before, after) })
		d.tx.Edges = append(d.tx.Edges, store.Write[model.Edge]{Row: after, ReadRev: before.Rev})
		d.recount(home, before, after)
		d.report(before, after, user)
	}
	settled := model.SettledEdge{Edge: after, Done: before.Holding}
	for _, c := range changes {
		settled.Done, settled.Live = like.Merge(settled.Done, c.Holding), settled.Live || c.Cause == model.CauseLive
	}
	d.settledEdges = append(d.settledEdges, settled)
	d.noteList(list)
	return differs
}

func relist(l *model.List, before, after model.Edge) {
	if before.Liked() {
		l.Total--
	}
	if !after.Liked() {
		l.LastUnlike = max(l.LastUnlike, after.Holding.Version())
		return
	}
	l.Total++
	if l.Filter > 0 && after.LikedAt != before.LikedAt {
		l.OldestSinceFilter = min(cmp.Or(l.OldestSinceFilter, after.LikedAt), after.LikedAt)
	}
}

// recount moves the shard by the difference between two edges. A repeat leaves it unwritten. A like that
// only moves in the likers index writes it too, so that reconcile may take an unchanged shard for an unchanged index.
func (d *draft) recount(home model.ShardKey, before, after model.Edge) {
	if slices.Equal(before.Holding.Held(), after.Holding.Held()) &&
		before.LikedAt == after.LikedAt && before.Hidden == after.Hidden && before.Epoch == after.Epoch {
		return
	}
	d.gainAuthor(home, -1)
	d.editShard(home, func(shard *model.Shard) {
		if before.Liked() {
			shard.Add(before, -1)
			if before.Epoch < shard.DeletedAt {
				shard.Unswept--
			}
		}
		if after.Liked() {
			shard.Add(after, 1)
		} else if !after.Gone() && after.Cause != model.CauseClaim && len(before.Counted()) > 0 && before.Origin > shard.DeletedAt {
			shard.Unlikes++
		}
	})
	d.gainAuthor(home, 1)
}

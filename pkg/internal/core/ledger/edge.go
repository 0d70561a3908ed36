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

// revision is an edge as it was read, and as it should be.
type revision struct {
	before, after model.Edge
	// dealtWith has the task's changes, whether or not they made a difference, and changes those that no rule refuses.
	dealtWith, changes []model.Change
	// giver is the visitor's edge as it was read, if the difference comes from there.
	giver model.Edge
}

// revise works out what an edge should be, given its task's changes and the facts of its user and item.
func (d *draft) revise(task *EdgeTask) {
	changes := slices.SortedStableFunc(slices.Values(task.Changes), model.OldestFirst)
	r := revision{before: d.rows.Edges[task.Key], dealtWith: changes}
	r.changes, task.refusal = d.admitted(r.before, changes)
	r.changes = d.admittedByHeir(task.Key, r.changes)
	d.noteWatched(r.before, r.changes)
	r.after = d.revised(r.before, r.changes, task.For == model.FieldClaim)
	if task.checksForSelf() && r.after.Liked() && d.isSelfLike(task.Key) {
		r.after = withdrawn(r.after, d.fenceOf(r.before))
	}
	after, differs := d.replace(r)
	task.Moved = (len(r.before.Counted()) > 0) != (len(after.Counted()) > 0)
	if !differs && len(changes) > 0 {
		// A duplicate settles too: the first delivery may have died between its commit and its settle.
		d.noteShard(d.homeOf(r.before))
	}
}

func (d *draft) deletedAt(e model.Edge) int64 {
	head, home := d.rows.Shards[e.Head()], d.rows.Shards[d.homeOf(e)]
	return fenceUpTo(cmp.Or(home.Merge(), head.Merge()), max(head.DeletedAt(), home.DeletedAt()))
}

func (d *draft) erasedAt(key model.UserKey) int64 {
	return fenceUpTo(d.rows.Users[key].Merge(), d.rows.Users[key].ErasedAt())
}

// fenceUpTo sets aside a fence that came after a merge, since what is still under the old id is its heir's by then.
// The one that it replaced still holds, which is why the merge keeps that one's time.
func fenceUpTo(merge model.Fact, fence int64) int64 {
	if merge.On && fence > merge.At {
		return merge.Number
	}
	return max(fence, merge.Number)
}

// fenceOf is the time up to which an erasure or a deletion drops an edge's changes.
func (d *draft) fenceOf(e model.Edge) int64 { return max(d.erasedAt(e.Owner), d.deletedAt(e)) }

// withChanges is an edge after its owner's changes, and past a fence. An unlike leaves
// a tombstone even where no like is known, because the like may still be on its way.
func withChanges(e model.Edge, changes []model.Change, fence int64) model.Edge {
	e = e.Past(fence)
	own := e.OwnStake()
	for _, c := range changes {
		if own.Takes(c, fence) {
			own = own.With(c, fence)
			e.User, e.Cause = c.User, c.Cause
		}
	}
	return e.WithSides(own, e.Gifts)
}

// replace stores a revision, under the edge's heir if it has one.
func (d *draft) replace(r revision) (after model.Edge, differs bool) {
	r.after = d.placed(r, d.homeOf(r.before))
	to := d.heirOf(r.before.Key())
	if to.since == 0 {
		return d.put(r)
	}
	emptied := r
	emptied.after = model.NoEdge(r.before.Key())
	emptied.after.Cause = model.CauseMerge
	after, differs = d.put(emptied)
	d.passOn(r, to)
	return after, differs
}

// put writes an edge with its user's list and its shard, if it differs, and settles it in any case.
func (d *draft) put(r revision) (after model.Edge, differs bool) {
	before, after, home := r.before, r.after, d.homeOf(r.before)
	list := model.ListKey{Owner: before.Owner, Type: before.Type}
	differs = !after.Equal(before) && (!after.Gone() || !before.Gone())
	if differs {
		// The user's row is behind its edges only if the tables were restored to different moments.
		d.editUser(before.Owner, func(u *model.User) { u.Rev = max(u.Rev, before.Rev+1) })
		after.Rev = d.editList(list, func(l *model.List) { relist(l, before, after) })
		d.tx.Edges = append(d.tx.Edges, store.Write[model.Edge]{Row: after, ReadRev: before.Rev})
		d.recount(home, before, after)
		r.after = after
		d.report(r)
	}
	settled := model.SettledEdge{Edge: after, Done: before.Holding}
	for _, c := range r.dealtWith {
		settled.Done = like.Merge(settled.Done, c.Holding)
		settled.Live = settled.Live || c.Cause == model.CauseLive
	}
	d.settledEdges = append(d.settledEdges, settled)
	d.noteList(list)
	return after, differs
}

// placed sets the parts of an edge that follow from its holding, its user and its item.
func (d *draft) placed(r revision, home model.ShardKey) model.Edge {
	if r.after.Gone() {
		return r.after
	}
	r.after.Arrival = arrivalOf(r)
	before, after := r.before, r.after
	after.Removals = d.removalsOver(r)
	after.Shard = home.Number
	after.Uncounted = after.UncountedFor(d.rows.Users[before.Owner], d.now)
	after.Epoch = 0
	if after.Liked() {
		after.Epoch = d.deletedAt(before)
	}
	// An imported unlike says that there was a like, though none is stored.
	hadLike := !after.Liked() && after.Cause == model.CauseImport
	after.NeverLiked = neverLiked(before) && !after.Liked() && !hadLike
	after.NeverPositive = neverPositive(before) && d.types[after.Type].ScoreOf(after.Holding.Held()) <= 0 && !hadLike
	return d.withNews(r, after)
}

func neverLiked(e model.Edge) bool    { return e.Gone() || e.NeverLiked }
func neverPositive(e model.Edge) bool { return neverLiked(e) || e.NeverPositive }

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

// isUnlike tells a person's own withdrawal of a like that counted from one that a job has moved or dropped.
func isUnlike(before, after model.Edge) bool {
	moved := after.Cause == model.CauseClaim || after.Cause == model.CauseMerge
	return !after.Gone() && !moved && len(before.Counted()) > 0 && len(after.Removals) == 0
}

// recount moves the shard by the difference between two edges. A repeat leaves it unwritten. A like that
// only moves in the likers index writes it too, so that reconcile may take an unchanged shard for an unchanged index.
func (d *draft) recount(home model.ShardKey, before, after model.Edge) {
	if slices.Equal(before.Holding.Held(), after.Holding.Held()) && before.InInbox == after.InInbox &&
		before.LikedAt == after.LikedAt && before.Began() == after.Began() && before.Uncounted == after.Uncounted && before.Epoch == after.Epoch {
		return
	}
	d.holdRoom(before, after)
	kind := d.types[home.Type]
	d.editShard(home, func(shard *model.Shard) {
		if shard.People() == 0 {
			// With no like to go by, the timeline is right under any weights.
			shard.Gains, shard.Weights = nil, kind.WeightsID()
		}
		shard.CountIn(before, kind.ScoreOf(before.Counted()), -1, d.now)
		shard.CountIn(after, kind.ScoreOf(after.Counted()), 1, d.now)
		shard.News = shard.News.CountIn(before, -1, d.now).CountIn(after, 1, d.now)
		shard.Inbox = d.addresseeOf(*shard)
		if before.Liked() {
			shard.Add(before, -1)
			if before.Epoch < shard.DeletedAt() {
				shard.Unswept--
			}
		}
		if after.Liked() {
			shard.Add(after, 1)
		} else if isUnlike(before, after) && before.Origin > shard.DeletedAt() {
			shard.Unlikes++
		}
	})
}

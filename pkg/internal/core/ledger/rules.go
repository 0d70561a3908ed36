package ledger

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// marksOf is the marks that an edge's commit is conditional on: those of its shard or, if that has no row yet, of the head.
func (d *draft) marksOf(e model.Edge) model.Marks {
	if home := d.rows.Shards[d.homeOf(e)]; home.Rev > 0 {
		return home.Marks
	}
	return d.rows.Shards[e.Head()].Marks
}

// authorBlockOf names the only author block that could bear on an edge, if there may be one.
func (d *draft) authorBlockOf(key model.EdgeKey) (model.AuthorBlockKey, bool) {
	author := d.rows.Shards[key.Head()].Author
	if author == "" || d.rows.Users[key.Owner].AuthorBlocks == 0 {
		return model.AuthorBlockKey{}, false
	}
	return model.AuthorBlockKey{Author: model.KeyOf(author), User: key.Owner}, true
}

// rulesToRead names the removals and the author block that bear on an edge; most have none. They are read after the
// rows that the commit is conditional on, and whoever changes them writes those rows too, so the commit cannot miss a change.
func (d *draft) rulesToRead(e model.Edge) (keys store.Keys) {
	if _, read := d.rows.Shards[d.homeOf(e)]; read {
		keys.Removals = d.marksOf(e).Removals
	}
	if key, may := d.authorBlockOf(e.Key()); may {
		keys.AuthorBlocks = append(keys.AuthorBlocks, key)
	}
	return keys
}

// refusal says which rule refuses a live change that came at a time, or returns nil. A rule that was set after that does not.
func (d *draft) refusal(c model.Change, received int64) error {
	if c.Cause != model.CauseLive {
		return nil
	}
	key := c.Key()
	head := d.rows.Shards[key.Head()]
	rules := model.ShardSummary{Named: head.Named()}
	rules.Locked = d.marksOf(d.rows.Edges[key]).Lock().Covers(received)
	if c.NoSelf && (model.Switch{On: head.Author != "", At: head.AuthorOrigin}).Covers(received) {
		rules.Author = model.KeyOf(head.Author)
	}
	if block, may := d.authorBlockOf(key); may && c.Adds() && !rules.Locked && d.rows.AuthorBlocks[block].Covers(received) {
		return model.RefusedByAuthor
	}
	return c.RefusalBy(rules)
}

// allowed leaves out the changes that a rule refuses. Those got in because the rule was too new for the door to know, or it could not ask.
func (d *draft) allowed(changes []model.Change) []model.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c model.Change) bool { return d.refusal(c, c.Received) != nil })
}

// arrivalOf is how an edge's like came: with the change that began it or, through a claim, as the visitor's did.
func arrivalOf(r revision) model.Arrival {
	switch {
	case !r.after.Liked():
		return model.Arrival{}
	case r.before.Liked() && r.after.LikedAt == r.before.LikedAt:
		return r.before.Arrival
	}
	for _, c := range r.changes {
		if c.Adds() && c.Version() >= r.after.LikedAt {
			if c.Cause != model.CauseLive {
				c.Received = 0
			}
			return model.Arrival{ArrivedAt: c.Received, Network: c.Network}
		}
	}
	return cmp.Or(r.giver.Arrival, r.before.Arrival)
}

// removalsOver lists the removals that keep out the person of a revision. A claim hands on the visitor's.
func (d *draft) removalsOver(r revision) []string {
	edges := []model.Edge{r.before, r.after, r.giver}
	for _, c := range r.changes {
		edges = append(edges, model.Edge{Removals: c.Removals})
	}
	return d.rows.Removals.Over(d.marksOf(r.before).Removals, edges...)
}

// Preview tells the door what the rules, as they stand, make of a request's change: whether one refuses it, and whether the
// count will pass over it. It adds to rows those that it needs, and writes nothing.
func (l *Ledger) Preview(ctx context.Context, rows store.Rows, c model.Change) (hidden bool, err error) {
	d, err := l.draftFor(ctx, rows, []Task{&EdgeTask{Key: c.Key()}})
	if err != nil {
		return false, err
	}
	r := revision{before: rows.Edges[c.Key()], changes: []model.Change{c}}
	r.after = d.reviseUser(r.before, r.changes)
	return r.before.Hidden || d.placed(r, d.homeOf(r.before)).Hidden, d.refusal(c, math.MaxInt64)
}

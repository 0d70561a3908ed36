package ledger

import (
	"cmp"
	"maps"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// describe applies what a task says of an item itself. With nothing, it checks the item's author against the fences.
func (d *draft) describe(task *ItemTask) {
	if len(task.Namings) > 0 || len(task.Parents)+len(task.Totals) == 0 {
		d.name(task.Ref, task.Namings)
	}
	for _, p := range task.Parents {
		d.setParent(p)
	}
	for _, total := range task.Totals {
		switch {
		case total.Origin <= d.rows.Shards[task.Ref.Head()].DeletedAt:
		case total.Reaction == "":
			d.raiseUnlikes(total)
		default:
			d.setOpening(total)
		}
	}
	if len(task.Parents)+len(task.Totals) > 0 {
		// A duplicate settles too: the first delivery may have died between its commit and its settle.
		d.noteShard(task.Ref.Head())
	}
}

// setParent lets the latest parenting stand, and of two at one instant the greater name.
func (d *draft) setParent(p model.Parenting) {
	head := d.rows.Shards[p.Head()]
	if p.IfNone {
		// It stands only where there is none, and any that is named outright replaces it.
		if head.Parent != "" || p.At <= head.DeletedAt {
			return
		}
		p.At = head.DeletedAt + 1
	} else if p.At <= head.DeletedAt || cmp.Or(cmp.Compare(p.At, head.ParentAt), cmp.Compare(p.Parent, head.Parent)) <= 0 {
		return
	}
	d.editShard(p.Head(), func(head *model.Shard) { head.Parent, head.ParentAt = p.Parent, p.At })
}

// setOpening lets the latest total stand, and of two at one instant the greater.
func (d *draft) setOpening(total model.OpeningTotal) {
	held := d.rows.Shards[total.Head()].Opening[total.Reaction]
	if cmp.Or(cmp.Compare(total.Version, held.Version), cmp.Compare(total.Count, held.Count)) <= 0 {
		return
	}
	d.gainAuthor(total.Head(), -1)
	d.editShard(total.Head(), func(head *model.Shard) {
		opening := map[string]model.Opening{}
		maps.Copy(opening, head.Opening)
		opening[total.Reaction], head.Opening = model.Opening{Count: total.Count, Version: total.Version}, opening
	})
	d.gainAuthor(total.Head(), 1)
}

// raiseUnlikes makes an item's unlikes at least the total, so that importing it again adds nothing.
func (d *draft) raiseUnlikes(total model.OpeningTotal) {
	missing := total.Count
	for _, key := range store.ShardKeys(d.rows.Shards[total.Head()]) {
		missing -= d.rows.Shards[key].Unlikes
	}
	if missing > 0 {
		d.editShard(total.Head(), func(head *model.Shard) { head.Unlikes += missing })
	}
	if total.Origin > d.rows.Shards[total.Head()].ImportedUnlikesAt {
		d.editShard(total.Head(), func(head *model.Shard) { head.ImportedUnlikes, head.ImportedUnlikesAt = total.Count, total.Origin })
	}
}

// dropBefore takes from an item's head the parent, the opening totals and the unlikes that a deletion fences off.
func dropBefore(head *model.Shard, fence int64) {
	if head.ParentAt <= fence {
		head.Parent, head.ParentAt = "", 0
	}
	if head.ImportedUnlikesAt <= fence {
		head.ImportedUnlikes, head.ImportedUnlikesAt = 0, 0
	}
	head.Unlikes = head.ImportedUnlikes
	head.Opening = maps.Clone(head.Opening)
	maps.DeleteFunc(head.Opening, func(_ string, o model.Opening) bool { return o.Version <= fence })
}

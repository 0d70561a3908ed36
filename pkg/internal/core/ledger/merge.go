package ledger

import (
	"context"
	"fmt"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// mostHops ends a circle of merges, which only tables that were restored to different moments can hold.
const mostHops = 1000

// userAfterMerges is who a user has become, as far as the draft's rows tell, and when they last did.
func (d *draft) userAfterMerges(user model.UserKey) (_ model.UserKey, at int64) {
	for hops := 0; d.rows.Users[user].Merge().On && hops < mostHops; hops++ {
		merge := d.rows.Users[user].Merge()
		user, at = model.UserKey(merge.Text), max(at, merge.At)
	}
	return user, at
}

// itemAfterMerges is userAfterMerges for an item.
func (d *draft) itemAfterMerges(ref model.Ref) (_ model.Ref, at int64) {
	for hops := 0; d.rows.Shards[ref.Head()].Merge().On && hops < mostHops; hops++ {
		merge := d.rows.Shards[ref.Head()].Merge()
		ref, at = merge.Into(), max(at, merge.At)
	}
	return ref, at
}

// UserAfterMerges reads the row of whom a user has become, who is most often that user.
func (l *Ledger) UserAfterMerges(ctx context.Context, user model.UserKey) (model.User, error) {
	d := l.draftOn(ctx, store.NoRows())
	err := l.readFor(ctx, d.rows, func() store.Keys {
		user, _ = d.userAfterMerges(user)
		return store.Keys{Users: []model.UserKey{user}}
	})
	return d.rows.Users[user], err
}

// ItemAfterMerges reads what an item has become.
func (l *Ledger) ItemAfterMerges(ctx context.Context, ref model.Ref) (model.Item, error) {
	d := l.draftOn(ctx, store.NoRows())
	err := l.readFor(ctx, d.rows, func() store.Keys { return d.shardsAfterMerges(ref) })
	ref, _ = d.itemAfterMerges(ref)
	return d.item(ref), err
}

func (d *draft) shardsAfterMerges(ref model.Ref) store.Keys {
	ref, _ = d.itemAfterMerges(ref)
	head := d.rows.Shards[ref.Head()]
	head.Ref = ref
	return store.Keys{Shards: store.ShardKeys(head)}
}

// withFence has a merge keep the time at which its subject was last erased or deleted. It leaves any other fact as it is.
func (d *draft) withFence(f model.Fact) model.Fact {
	switch f.Field {
	case model.FieldUserMerge:
		f.Number = fenceUpTo(f, d.rows.Users[f.User].ErasedAt())
	case model.FieldItemMerge:
		f.Number = fenceUpTo(f, d.rows.Shards[f.Ref.Head()].DeletedAt())
	}
	return f
}

func unmergeable(why string) error { return fmt.Errorf("%w: %s", model.RefusedUnmergeable, why) }

var errCircular = unmergeable("into has been merged into from")

// mergeUser writes the row of whom the user becomes, too. Of two merges that would close a circle, one then meets the other.
func (d *draft) mergeUser(turn model.Turn) error {
	into, _ := d.userAfterMerges(model.UserKey(turn.After.Text))
	switch {
	case into == turn.After.User:
		return errCircular
	case d.rows.Users[into].ErasedAt() != 0:
		return unmergeable("into has been erased, and the erasure would drop the likes from before it")
	}
	d.keepClaimant(turn.After)
	d.editUser(into, func(user *model.User) { user.IsHeir = true })
	d.turnUser(turn)
	return nil
}

// mergeItem moves the item's totals in the transaction that states its merge, and so only once.
func (d *draft) mergeItem(merge model.Fact) error {
	ref, _ := d.itemAfterMerges(merge.Into())
	from, into := d.item(merge.Ref), d.rows.Shards[ref.Head()]
	if err := refuseMerge(from[0], into); err != nil {
		return err
	}
	given, left := d.inheritance(merge)
	d.stateOfItem(merge.Ref, append(left, merge))
	d.stateOfItem(ref, given)
	d.editShard(ref.Head(), func(head *model.Shard) { head.Unlikes += from.Unlikes() })
	d.editEveryShard(merge.Ref, func(shard *model.Shard) { shard.Unlikes = 0 })
	for _, id := range from[0].Active() {
		d.listRemoval(ref, id)
	}
	return nil
}

func refuseMerge(from, into model.Shard) error {
	switch {
	case into.Ref == from.Ref:
		return errCircular
	case from.Circle() != "" && from.Circle() != into.Circle():
		return unmergeable("from is in a circle that into is not in, so outsiders would see its likes")
	case from.Audience().Hidden && !into.Audience().Hidden:
		return unmergeable("from is hidden and into is not, so its likes would be shown")
	case into.DeletedAt() != 0:
		return unmergeable("into has been deleted, and the deletion would drop the likes from before it")
	case len(from.Active())+len(into.Removals) > model.MaxRemovals:
		return unmergeable(fmt.Sprint("together they have over ", model.MaxRemovals, " removals"))
	}
	return nil
}

// inheritance is what an item's merge states of the one that it becomes, and of itself.
func (d *draft) inheritance(merge model.Fact) (given, left []model.Fact) {
	ref, _ := d.itemAfterMerges(merge.Into())
	facts := d.rows.Shards[merge.Ref.Head()].Facts
	for _, f := range facts {
		if f.Field == model.FieldTotal {
			sum, none := d.movedTotal(f, ref, merge.At)
			given, left = append(given, sum), append(left, none)
		}
	}
	return append(given, d.inheritedDescription(merge.Ref, ref, facts)...), left
}

// inheritedDescription is what some facts of a merged item say of its heir. An author, a parent or a date goes only to one that has none.
func (d *draft) inheritedDescription(from, into model.Ref, facts []model.Fact) (given []model.Fact) {
	for _, f := range facts {
		switch {
		case f.Field == model.FieldAuthor && d.rows.Shards[from.Head()].Circle() != d.rows.Shards[into.Head()].Circle():
			// They would come to see a private item.
		case f.On && f.Field != model.FieldTotal && f.Field.Traits().Registers:
			gift := into.Fact(f.Field, f.Value, f.Origin())
			gift.Weak = f.Field != model.FieldRegistered
			given = append(given, gift)
		}
	}
	return given
}

// movedTotal returns the total that an item has once another's is added to it, and the 0 that the other is left with.
func (d *draft) movedTotal(total model.Fact, into model.Ref, at int64) (sum, none model.Fact) {
	held := d.rows.Shards[into.Head()].Facts.Standing(total)
	sum = into.Fact(model.FieldTotal, model.Number(min(held.Number+total.Number, model.MaxOpeningTotal)), max(at, held.At+1))
	none = total.Ref.Fact(model.FieldTotal, model.Number(0), max(at, total.At+1))
	sum.Key, none.Key = total.Key, total.Key
	return sum, none
}

// overtaken is what an item's heir would have inherited of some facts, had they not still been queued at the merge.
func (d *draft) overtaken(ref model.Ref, stated []model.Fact) []model.Fact {
	into, since := d.itemAfterMerges(ref)
	earlier := slices.DeleteFunc(slices.Clone(stated), func(f model.Fact) bool { return f.At >= since || d.wasDeletedBeforeMerge(f) })
	return d.inheritedDescription(ref, into, earlier)
}

func (d *draft) wasDeletedBeforeMerge(f model.Fact) bool {
	head := d.rows.Shards[f.Ref.Head()]
	return f.Origin() <= fenceUpTo(head.Merge(), head.DeletedAt())
}

// passOnFacts gives an item's heir the facts that come after the merge, and returns those that the item is to have too.
// A total of a reaction that the item had none of is added, and any other is taken for a repeat.
func (d *draft) passOnFacts(ref model.Ref, stated []model.Fact) (others []model.Fact) {
	into, since := d.itemAfterMerges(ref)
	if given := d.overtaken(ref, stated); len(given) > 0 {
		d.stateOfItem(into, given)
	}
	for _, f := range stated {
		switch {
		case since == 0 || f.Field != model.FieldTotal:
			others = append(others, f)
		case !d.rows.Shards[ref.Head()].Facts.Standing(f).On && !d.wasDeletedBeforeMerge(f):
			sum, none := d.movedTotal(f, into, since)
			d.stateOfItem(into, []model.Fact{sum})
			d.stateOfItem(ref, []model.Fact{none})
		}
	}
	return others
}

// mergeNeeds names the rows of what a merge's subject becomes.
func (d *draft) mergeNeeds(merge model.Fact) store.Keys {
	if merge.Field == model.FieldUserMerge {
		into, _ := d.userAfterMerges(model.UserKey(merge.Text))
		return store.Keys{Users: []model.UserKey{into}}
	}
	keys := d.shardsAfterMerges(merge.Into())
	given, _ := d.inheritance(merge)
	keys.Users = d.itemNeeds(keys.Shards[0].Ref, given).Users
	return keys
}

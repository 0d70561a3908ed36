package ledger

import (
	"cmp"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// itemNeeds names the rows, beyond its head, that stating facts of an item may write. It is none in the usual case,
// a like that repeats the item's author.
func (d *draft) itemNeeds(ref model.Ref, facts []model.Fact) (keys store.Keys) {
	head := d.rows.Shards[ref.Head()]
	mayLoseAuthor := len(facts) == 0
	for _, f := range facts {
		switch {
		case f.Field == model.FieldAuthor && f.Beats(head.Facts.Standing(f)):
			keys.Add(d.authorNeeds(f.Text))
			mayLoseAuthor = true
		case f.Field == model.FieldUnlikes, f.Field.Traits().Row == model.EveryShard:
			keys.Shards = store.ShardKeys(head)
			mayLoseAuthor = mayLoseAuthor || f.Field == model.FieldDeletion
		}
	}
	if d.mayReaddress(ref, facts) {
		keys.Shards = store.ShardKeys(head)
	}
	if mayLoseAuthor && head.Author() != "" {
		keys.Add(d.authorNeeds(head.Author()))
	}
	return keys
}

// authorNeeds names the rows of an author, and of whom they have become.
func (d *draft) authorNeeds(author string) store.Keys {
	became, _ := d.userAfterMerges(model.KeyOf(author))
	return store.Keys{Users: []model.UserKey{model.KeyOf(author), became}}
}

// stateOfItem merges facts into an item's. With none, it only checks the item's author against the fences and the merges.
func (d *draft) stateOfItem(ref model.Ref, stated []model.Fact) {
	before, addressee := d.rows.Shards[ref.Head()].Facts, d.rows.Shards[ref.Head()].Addressee()
	after := before
	for _, f := range slices.SortedStableFunc(slices.Values(stated), byOrigin) {
		if !isFenced(f, after) {
			after = withRegistering(after, d.asAuthorIsNow(f))
		}
		if f.Field != model.FieldAuthor || !f.Weak {
			// A duplicate settles too: the first delivery may have died between its commit and its settle.
			d.noteStated(f)
		}
	}
	after = after.Put(d.asAuthorIsNow(after.Of(model.FieldAuthor)))
	after = after.Where(func(f model.Fact) bool { return !isFenced(f, after) })
	for _, turn := range before.TurnsTo(after) {
		d.turnItem(ref, turn)
	}
	d.followAuthor(ref, before.Of(model.FieldAuthor), after.Of(model.FieldAuthor))
	d.followAddressee(ref, addressee)
	if after.Of(model.FieldDeletion) != before.Of(model.FieldDeletion) {
		d.followDeletion(ref)
	}
	if unlikes := after.Of(model.FieldUnlikes); unlikes != before.Of(model.FieldUnlikes) {
		d.raiseUnlikes(ref, unlikes.Number)
	}
}

func byOrigin(a, b model.Fact) int { return cmp.Compare(a.Origin(), b.Origin()) }

func isFenced(f model.Fact, facts model.Facts) bool {
	// The totals of a merged item are the zeros which say that the real ones have moved, and so must not move again.
	hasMoved := f.Field == model.FieldTotal && facts.Of(model.FieldItemMerge).On
	return f.Field.Traits().Fenced && !hasMoved && f.Origin() <= facts.Of(model.FieldDeletion).At
}

// withRegistering merges a fact, and registers its item as of then. A weak fact that loses changes nothing at all.
func withRegistering(facts model.Facts, f model.Fact) model.Facts {
	if f.Origin() == 0 || f.Weak && !f.Beats(facts.Standing(f)) {
		return facts
	}
	if f.Field.Traits().Registers {
		facts = facts.With(f.Ref.Fact(model.FieldRegistered, model.Yes, f.Origin()))
	}
	return facts.With(f)
}

// asAuthorIsNow puts in an author's fact the user whom they have become.
func (d *draft) asAuthorIsNow(f model.Fact) model.Fact {
	author := d.rows.Users[model.KeyOf(f.Text)]
	if f.Field != model.FieldAuthor || !f.On || !author.Merge().On || f.Origin() <= d.erasedAt(author.Key) {
		return d.unlessErased(f)
	}
	became, _ := d.userAfterMerges(author.Key)
	heir, read := d.rows.Users[became]
	if !read {
		// Another task has read the author's row. The merge's own visit reads both.
		return f
	}
	f.Value = model.Text(heir.ID)
	return d.unlessErased(f)
}

// unlessErased takes an author out of their fact if they have been erased since. The fact keeps its place in the
// order, so that no earlier author comes back.
func (d *draft) unlessErased(f model.Fact) model.Fact {
	if f.Field != model.FieldAuthor || !f.On || f.Origin() > d.rows.Users[model.KeyOf(f.Text)].ErasedAt() {
		return f
	}
	if f.Weak && f.Began == 0 {
		// It had no place yet.
		return f.Blank()
	}
	return f.Ref.Fact(f.Field, model.Value{}, f.At)
}

func (d *draft) turnItem(ref model.Ref, turn model.Turn) {
	put := func(shard *model.Shard) { shard.Facts = shard.Facts.Put(turn.After) }
	if turn.After.Field.Traits().Row == model.EveryShard {
		d.editEveryShard(ref, put)
	} else {
		d.editShard(ref.Head(), put)
	}
}

// followAuthor counts the item among its author's. That writes their row, so an erasure cannot slip between the check and the commit.
func (d *draft) followAuthor(ref model.Ref, before, after model.Fact) {
	author, read := d.rows.Users[model.KeyOf(after.Text)]
	epoch := d.rows.Shards[ref.Head()].AuthorEpoch
	if before == after && (!read || epoch == author.ErasedAt()) {
		return
	}
	if before.On {
		d.editUser(model.KeyOf(before.Text), func(user *model.User) {
			user.Authored--
			if epoch < user.ErasedAt() {
				user.Unswept--
			}
		})
	}
	if after.On {
		d.editUser(author.Key, func(user *model.User) { user.Authored++ })
	}
	d.editShard(ref.Head(), func(head *model.Shard) { head.AuthorEpoch = author.ErasedAt() })
}

// followDeletion counts the likes that the sweep must find, and forgets what the shards know of earlier ones.
func (d *draft) followDeletion(ref model.Ref) {
	d.editEveryShard(ref, func(shard *model.Shard) {
		shard.Unswept = shard.People() + shard.Uncounted
		shard.Unlikes = shard.Facts.Of(model.FieldUnlikes).Number
		if shard.FirstAt <= shard.DeletedAt() {
			shard.FirstAt = 0
		}
	})
}

// raiseUnlikes makes an item's unlikes at least the total, so that importing it again adds nothing.
func (d *draft) raiseUnlikes(ref model.Ref, total int64) {
	if missing := total - d.item(ref).Unlikes(); missing > 0 {
		d.editShard(ref.Head(), func(head *model.Shard) { head.Unlikes += missing })
	}
}

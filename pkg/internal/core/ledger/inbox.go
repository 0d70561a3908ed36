package ledger

import (
	"cmp"
	"slices"

	"github.com/likes/likes/pkg/internal/model"
)

// withNews sets whether a revised edge's like is in its author's inbox, and since when.
func (d *draft) withNews(r revision, after model.Edge) model.Edge {
	kind := d.types[after.Type]
	// A claim or a merge moves a like, and makes it no newer. Nor does it make news of one that was here before.
	if !kind.HasPositive(r.before.Holding.Held()) {
		after.NewsAt = cmp.Or(after.NewsAt, r.giver.NewsAt)
	}
	isFirst := after.NewsAt == 0 && neverPositive(r.before) && neverPositive(r.giver)
	if kind.Inbox && isFirst && after.Cause == model.CauseLive && kind.HasPositive(after.Holding.Held()) {
		after.NewsAt = model.NewsTime(d.now)
	}
	isOwn := after.Owner == model.KeyOf(d.rows.Shards[after.Head()].Author())
	after.InInbox = kind.Inbox && after.NewsAt != 0 && !isOwn && kind.HasPositive(after.Counted())
	return after
}

// mayReaddress reports whether facts may move an item to another inbox, which every shard must then be told. With no facts, its author is checked.
func (d *draft) mayReaddress(ref model.Ref, facts []model.Fact) bool {
	head := d.rows.Shards[ref.Head()]
	moves := func(f model.Fact) bool {
		return (f.Field == model.FieldAuthor || f.Field == model.FieldHidden) && f.Beats(head.Facts.Standing(f))
	}
	return d.types[ref.Type].Inbox && (len(facts) == 0 || slices.ContainsFunc(facts, moves))
}

// followAddressee moves an item's entry out of the inbox of one whom it is no longer for.
func (d *draft) followAddressee(ref model.Ref, before model.UserKey) {
	head := d.rows.Shards[ref.Head()]
	if !d.types[ref.Type].Inbox || head.Addressee() == before {
		return
	}
	for _, shard := range d.item(ref) {
		d.editShard(shard.ShardKey, func(shard *model.Shard) {
			shard.Inbox = head.Addressee()
			shard.ReaddressedRev = head.Rev
		})
	}
}

// addresseeOf is the inbox for a shard that a like writes. The like does not write the head,
// which was read first, so the shard may know of a new author that the head does not.
func (d *draft) addresseeOf(shard model.Shard) model.UserKey {
	head := d.rows.Shards[shard.Head()]
	switch {
	case !d.types[shard.Type].Inbox && len(shard.News) == 0:
		return ""
	case shard.ReaddressedRev > head.Rev:
		return shard.Inbox
	}
	return head.Addressee()
}

package ledger

import (
	"maps"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/model"
)

const (
	// rowsPerEdge is the most that a task writes for one edge or item: itself and two counters.
	rowsPerEdge = 3
	// fullAt leaves room for that, and for the outbox.
	fullAt = store.MaxWrites - rowsPerEdge - 1
)

// draft is a transaction being worked out. Its rows are as read, plus the edits so far.
type draft struct {
	rows  store.Rows
	types config.Types
	now   int64
	// shardPick picks the shard of a new like.
	shardPick int
	commit    model.CommitID

	tx            store.Transaction
	settledShards []model.ShardKey
	settledLists  []model.SettledList
	settledEdges  []model.SettledEdge
	authorGains   []model.AuthorGain
	events        []event
	// watched has the likes that the bot rules are to judge.
	watched []model.Change
	// formerParents has the parent that each edited item had before.
	formerParents map[model.Ref]string
}

// hasRoomFor reports whether the rows of so many more edges, or items, are sure to fit.
func (d *draft) hasRoomFor(edges int) bool {
	return len(d.tx.Edges)+len(d.tx.Shards)+len(d.tx.Users)+rowsPerEdge*(edges-1) <= fullAt
}

func appendNew[T comparable](list []T, value T) []T {
	if slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}

// editShard changes a shard, and raises its revision once per transaction.
func (d *draft) editShard(key model.ShardKey, change func(*model.Shard)) {
	shard := d.rows.Shards[key]
	if !slices.ContainsFunc(d.tx.Shards, func(w store.Write[model.Shard]) bool { return w.Row.ShardKey == key }) {
		d.tx.Shards = append(d.tx.Shards, store.Write[model.Shard]{Row: shard, ReadRev: shard.Rev})
		if shard.Parent != "" {
			d.formerParents[key.Ref] = shard.Parent
		}
		if shard.Rev == 0 {
			// A job marks every shard that exists, so a new one inherits the marks.
			shard.Marks = d.rows.Shards[key.Head()].Marks
		}
		shard.Rev++
		shard.UpdatedAt = d.now
	}
	change(&shard)
	d.rows.Shards[key] = shard
	d.noteShard(key)
}

// editUser changes a user's row, and raises its revision once per transaction.
func (d *draft) editUser(key model.UserKey, change func(*model.User)) {
	user := d.rows.Users[key]
	if !slices.ContainsFunc(d.tx.Users, func(w store.Write[model.User]) bool { return w.Row.Key == key }) {
		d.tx.Users = append(d.tx.Users, store.Write[model.User]{Row: user, ReadRev: user.Rev})
		lists := map[string]model.List{}
		maps.Copy(lists, user.Lists)
		user.Rev, user.UpdatedAt, user.Lists = user.Rev+1, d.now, lists
	}
	change(&user)
	d.rows.Users[key] = user
}

// editList changes one of a user's lists, and returns the user's new revision.
func (d *draft) editList(key model.ListKey, change func(*model.List)) int64 {
	d.noteList(key)
	d.editUser(key.Owner, func(user *model.User) {
		list := user.Lists[key.Type]
		list.Rev = user.Rev
		change(&list)
		user.Lists[key.Type] = list
	})
	return d.rows.Users[key.Owner].Rev
}

// noteList adds a list to the settlement, with the revision that it had before any edit.
func (d *draft) noteList(key model.ListKey) {
	if !slices.ContainsFunc(d.settledLists, func(l model.SettledList) bool { return l.User.Key == key.Owner && l.Type == key.Type }) {
		user := d.rows.Users[key.Owner]
		d.settledLists = append(d.settledLists, model.SettledList{User: user, Type: key.Type, From: user.Lists[key.Type].Rev})
	}
}

// noteShard adds a shard to the settlement.
func (d *draft) noteShard(key model.ShardKey) { d.settledShards = appendNew(d.settledShards, key) }

// authorGain returns the gain of an item's author, to add to. For an item with none, it goes nowhere.
func (d *draft) authorGain(ref model.Ref) *model.AuthorGain {
	author := d.rows.Shards[ref.Head()].Author
	if author == "" {
		return &model.AuthorGain{}
	}
	key := model.ListKey{Owner: model.KeyOf(author), Type: ref.Type}
	i := slices.IndexFunc(d.authorGains, func(g model.AuthorGain) bool { return g.Author == key })
	if i < 0 {
		i, d.authorGains = len(d.authorGains), append(d.authorGains, model.AuthorGain{Author: key})
	}
	return &d.authorGains[i]
}

// gainAuthor takes a shard's likes out of its author's total before an edit (n = -1), or puts them in after it (n = 1).
func (d *draft) gainAuthor(key model.ShardKey, n int64) {
	gain := d.authorGain(key.Ref)
	gain.Count = gain.Count.Plus(model.Item{d.rows.Shards[key]}.Count(), n)
}

// transaction is the edited rows, each naming this commit.
func (d *draft) transaction() store.Transaction {
	for i := range d.tx.Shards {
		row := &d.tx.Shards[i].Row
		*row = d.rows.Shards[row.ShardKey]
		row.Commit = d.commit
	}
	for i := range d.tx.Users {
		row := &d.tx.Users[i].Row
		*row = d.rows.Users[row.Key]
		row.Commit = d.commit
	}
	for i := range d.tx.Edges {
		d.tx.Edges[i].Row.Commit = d.commit
	}
	return d.tx
}

// heads returns the head of each item that is settled, as it is after the edits.
func (d *draft) heads() (heads []model.Shard) {
	var refs []model.Ref
	for _, key := range d.settledShards {
		refs = appendNew(refs, key.Ref)
	}
	for _, ref := range refs {
		heads = append(heads, d.rows.Shards[ref.Head()])
	}
	return heads
}

func (d *draft) settlement() model.Settlement {
	s := model.Settlement{After: d.rows.Commits(), Edges: d.settledEdges, AuthorGains: d.authorGains, Heads: d.heads(), FormerParents: d.formerParents}
	if len(d.tx.Shards)+len(d.tx.Users) > 0 {
		s.Commit = d.commit
	}
	for _, key := range d.settledShards {
		s.Shards = append(s.Shards, d.rows.Shards[key])
	}
	for _, list := range d.settledLists {
		list.User = d.rows.Users[list.User.Key]
		s.Lists = append(s.Lists, list)
	}
	return s
}

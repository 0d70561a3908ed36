package jobs

import (
	"cmp"
	"context"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/core/ledger"
	"github.com/likes/likes/pkg/internal/core/walk"
	"github.com/likes/likes/pkg/internal/model"
)

// blocksPerPage is small because each block is a transaction of its own.
const blocksPerPage = 20

// userMerge gives one user all that another has. What shuts people out goes first, and the likes and the items after it.
type userMerge struct {
	*Jobs
	job        model.Job
	from, into model.User
}

func (j *Jobs) planForUserMerge(ctx context.Context, job model.Job) (p plan, err error) {
	m := userMerge{Jobs: j, job: job}
	// The merge that stands is another if this one was refused.
	if m.from, err = j.Store.User(ctx, job.Fact.User); err != nil || m.from.Merge().Text != job.Fact.Text {
		return p, err
	}
	if m.into, err = j.Ledger.UserAfterMerges(ctx, m.from.Key); err != nil {
		return p, err
	}
	p.stages = []stage{
		m.block,
		m.authorBlocks(store.AuthorBlockList{Author: m.from.Key}),
		m.authorBlocks(store.AuthorBlockList{User: m.from.Key}),
		m.circles(m.into.Key, true),
		m.circles(m.from.Key, false),
		m.seenMark,
		j.visiting(walk.EdgesOf(j.Store, m.from.Key), everyEdge),
	}
	p.indexed = len(p.stages)
	for _, kind := range j.Types {
		p.stages = append(p.stages, m.items(walk.ItemsBy(j.Store, model.ListKey{Owner: m.from.Key, Type: kind})))
	}
	p.unswept = m.from.Authored > 0
	p.search = pastBadRows(m.items(walk.AllItemsBy(j.Store, m.from.Key)))
	return p, nil
}

// since dates what follows the user. It is the same on a repeat, which so undoes nothing that was decided in between.
func (m userMerge) since(f model.Fact) int64 { return max(m.from.Merge().At, f.At) }

// block is a job and an act of its own, since it has likes to sweep and may be undone.
func (m userMerge) block(ctx context.Context, _ store.Key, _ *ledger.Tasks) (store.Key, error) {
	if !m.from.Blocks(m.Clock.Now().UnixMicro()) || m.into.ID == "" {
		return store.Key{}, nil
	}
	blocks, err := m.Store.Block(ctx, m.from)
	if err != nil || len(blocks) == 0 {
		return store.Key{}, err
	}
	block := blocks[0]
	block.User, block.At = m.into.ID, m.since(m.from.Block())
	job := model.JobFor(model.Digest(m.job.ID, "block"), block.Fact())
	job.By, job.Reason, job.KeepsLonger = m.job.By, block.Reason, true
	if job.By != "" {
		job.Act = job.ID
	}
	return store.Key{}, m.StartInForce(ctx, job)
}

func (m userMerge) authorBlocks(list store.AuthorBlockList) stage {
	return func(ctx context.Context, from store.Key, _ *ledger.Tasks) (store.Key, error) {
		blocks, next, err := m.Store.AuthorBlocks(ctx, list, model.Position(from.Sort), min(m.PageSize, blocksPerPage))
		for i := 0; err == nil && i < len(blocks); i++ {
			err = m.authorBlock(ctx, blocks[i].Fact)
		}
		return store.Key{Sort: string(next)}, err
	}
}

// authorBlock states a block again between whom its two people have become, as the other may be in a merge too.
func (m userMerge) authorBlock(ctx context.Context, block model.Fact) error {
	author, err := m.Ledger.UserAfterMerges(ctx, model.UserKey(block.Key))
	user, userErr := m.Ledger.UserAfterMerges(ctx, block.User)
	if err = cmp.Or(err, userErr); err != nil || author.Key == user.Key {
		return err
	}
	block.User, block.Key, block.At = user.Key, string(author.Key), m.since(block)
	return m.Ledger.Enforce(ctx, model.Job{At: block.At, Fact: block})
}

// circles puts a user in each circle of the one who is merged, or takes them out. Their old id must keep none that the new one loses.
func (m userMerge) circles(user model.UserKey, is bool) stage {
	return func(ctx context.Context, from store.Key, visit *ledger.Tasks) (store.Key, error) {
		page, err := walk.FactsOf(m.Store, model.FieldMember, m.from.Key)(ctx, from, m.PageSize)
		for _, member := range page.Facts {
			switch {
			case member.On && is:
				visit.State(user.Member(member.Text, true, m.since(member)))
			case member.On:
				// A like that was let in until now must still be stored.
				visit.State(user.Member(member.Text, false, max(m.since(member), m.Clock.Now().UnixMicro())))
			}
		}
		return page.Next, err
	}
}

// seenMark goes only to a user who has no mark and no items, as it could otherwise hide what is new in their own inbox.
func (m userMerge) seenMark(ctx context.Context, _ store.Key, visit *ledger.Tasks) (store.Key, error) {
	from, err := m.standing(ctx, m.from.Key.SeenUntil(0))
	into, intoErr := m.standing(ctx, m.into.Key.SeenUntil(0))
	if from.On && !into.On && m.into.Authored == 0 {
		visit.State(m.into.Key.SeenUntil(from.At))
	}
	return store.Key{}, cmp.Or(err, intoErr)
}

// items visits the new author's own like of each item first, as the walk no longer finds an item that has become theirs.
func (m userMerge) items(authored walk.Walk) stage {
	return func(ctx context.Context, from store.Key, visit *ledger.Tasks) (store.Key, error) {
		page, err := authored(ctx, from, m.PageSize)
		for _, head := range page.Heads {
			if m.Ledger.Types[head.Type].NoSelf {
				visit.Edge(model.EdgeKey{Ref: head.Ref, Owner: m.into.Key})
			}
			visit.Item(head.Ref)
		}
		return page.Next, err
	}
}

// visitingAuthorsLike is for an item that may have got its author from the one merged into it.
func (j *Jobs) visitingAuthorsLike(ref model.Ref) stage {
	return func(ctx context.Context, _ store.Key, visit *ledger.Tasks) (store.Key, error) {
		item, err := j.Ledger.ItemAfterMerges(ctx, ref)
		if err == nil && item[0].Author() != "" && j.Ledger.Types[ref.Type].NoSelf {
			visit.Edge(model.EdgeKey{Ref: item[0].Ref, Owner: model.KeyOf(item[0].Author())})
		}
		return store.Key{}, err
	}
}

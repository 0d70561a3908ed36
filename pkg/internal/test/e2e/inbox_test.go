package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/tool/tap"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const withInboxes = `types:
  post: {inbox: true, visitors: true, reactions: {up: 1, down: -1, noted: 0}}
  unnamed: {inbox: true, likers: nobody}
  quiet: {}`

// startInbox has W as the author of X, Y and Z.
func startInbox(t *testing.T) *stack {
	s := startAsWritten(t, withFile(withInboxes))
	for _, ref := range []client.Ref{x, y, z} {
		must(s.Admin.Describe(ctx, ref, client.ItemOpts{Author: "W", Parent: "P"}))
	}
	s.Drain()
	return s
}

// store lets what is queued be stored, at a time of its own.
func (s *stack) store() {
	s.Drain()
	s.Clock.Advance(time.Second)
}

// inbox spells an author's as "1 unseen; *X 2 B A; Y 1 A", where a star marks what is unseen.
func (s *stack) inbox(author string) string {
	s.store()
	parts := []string{fmt.Sprint(must(s.User(author).Inbox(ctx, client.Page{Limit: 1})).Unseen, " unseen")}
	for e, err := range s.User(author).AllInbox(ctx) {
		star := map[bool]string{false: "*"}[must(e, err).Seen]
		parts = append(parts, strings.TrimSpace(fmt.Sprint(star, e.Item, " ", e.Count, " ", strings.Join(e.Users, " "))))
	}
	return strings.Join(parts, "; ")
}

func (s *stack) seeAll(author string) {
	s.store()
	latest := must(s.User(author).Inbox(ctx, client.Page{})).Entries[0].At
	require.NoError(s.t, s.User(author).MarkSeen(ctx, latest))
}

func (s *stack) likeInTurn(ref client.Ref, users ...string) {
	for _, user := range users {
		s.like(user, ref)
		s.store()
	}
}

func TestInboxGroupsLikesByItemAndKeepsItsMark(t *testing.T) {
	t.Parallel()
	s := startInbox(t)
	assert.Equal(t, "0 unseen", s.inbox("W"))
	s.likeInTurn(x, "A", "B", "C", "D")
	must(s.visitor(secret).Like(ctx, x))
	s.store()
	s.likeInTurn(y, "A")
	assert.Equal(t, "2 unseen; *Y 1 A; *X 5 D C B", s.inbox("W"))
	assert.Equal(t, "0 unseen", s.inbox("A"))
	entry := must(s.Admin.As("W").Inbox(ctx, client.Page{})).Entries[0]
	assert.Equal(t, "P", entry.Parent)
	assert.WithinDuration(t, s.Clock.Now(), entry.At, time.Minute)

	s.seeAll("W")
	s.like("A", client.Ref{Type: "unnamed", Item: "N"}, client.WithAuthor("W"))
	require.NoError(t, s.User("W").MarkSeen(ctx, entry.At.Add(-time.Hour)), "an older mark changes nothing")
	s.Flush()
	assert.Equal(t, "1 unseen; *N 1; Y 1 A; X 5 D C B", s.inbox("W"))

	require.NoError(t, s.User("W").MarkSeen(ctx, s.Clock.Now().Add(time.Hour)))
	s.store()
	s.likeInTurn(x, "E")
	assert.Equal(t, "1 unseen; *X 6 E D C; N 1; Y 1 A", s.inbox("W"), "a clock that is ahead marks nothing that is yet to come")
	s.Clock.Advance(91 * 24 * time.Hour)
	assert.Equal(t, "0 unseen", s.inbox("W"))
}

func TestLikeThatLeavesTheCountLeavesNothingUnseen(t *testing.T) {
	t.Parallel()
	const without, with = "0 unseen; Y 1 A; X 1 A", "1 unseen; *X 2 B A; Y 1 A"
	for name, c := range map[string]struct{ leave, comeBack func(*stack) }{
		"withdrawn": {func(s *stack) { s.unlike("B", x) }, func(s *stack) { s.like("B", x) }},
		"turned":    {func(s *stack) { s.react("B", x, "down") }, func(s *stack) { s.react("B", x, "up") }},
		"blocked":   {func(s *stack) { must(s.Admin.Block(ctx, "B", client.BlockOpts{})) }, func(s *stack) { must(s.Admin.Unblock(ctx, "B")) }},
		"erased":    {func(s *stack) { must(s.Admin.Erase(ctx, "B")) }, func(s *stack) { s.like("B", x) }},
		"removed": {
			func(s *stack) {
				must(s.Admin.Remove(ctx, client.Removal{ID: "one", Ref: x, Users: []string{"B"}, Reason: "r"}))
			},
			func(s *stack) { must(s.Admin.Restore(ctx, model.RemovalID(model.Ref(x), "one"), "")) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startInbox(t)
			s.likeInTurn(x, "A")
			s.likeInTurn(y, "A")
			s.seeAll("W")
			s.likeInTurn(x, "B")
			assert.Equal(t, with, s.inbox("W"))
			c.leave(s)
			assert.Equal(t, without, s.inbox("W"))
			c.comeBack(s)
			assert.Equal(t, with, s.inbox("W"))
			s.RequireExact()
		})
	}
}

func TestWhatIsNoNewsMakesNoEntry(t *testing.T) {
	t.Parallel()
	s := startInbox(t)
	s.like("W", x)
	s.react("A", x, "down")
	s.react("B", x, "noted")
	s.load(client.Row{Type: "post", Item: "Y", User: "A", At: s.Clock.Now()})
	s.like("A", client.Ref{Type: "quiet", Item: "Q"}, client.WithAuthor("W"))
	s.likeInTurn(post("liked before it had an author"), "W")
	must(s.Admin.Describe(ctx, post("liked before it had an author"), client.ItemOpts{Author: "W"}))
	assert.Equal(t, "0 unseen", s.inbox("W"))

	s.likeInTurn(z, "A")
	must(s.visitor(secret).Like(ctx, z))
	s.seeAll("W")
	for _, ref := range []client.Ref{y, z} {
		s.unlike("A", ref)
		s.store()
		s.likeInTurn(ref, "A")
	}
	must(s.User("C").Claim(ctx, secret))
	assert.Equal(t, "0 unseen; Z 2 A C", s.inbox("W"), "neither liking again nor a claim is news")

	s.react("A", x, "up")
	assert.Equal(t, "1 unseen; *X 1 A; Z 2 A C", s.inbox("W"), "an upvote after a downvote is")
}

func TestEntryFollowsItsItemOnEveryShard(t *testing.T) {
	t.Parallel()
	s := startInbox(t)
	require.NoError(t, s.Service.Store.Widen(ctx, model.Ref(x), model.MaxShards))
	s.likeInTurn(y, "A")
	for i := range 12 {
		s.loseNextCommit()
		s.likeInTurn(x, fmt.Sprint("fan", i))
	}
	shards := must(s.Service.Store.NewsFor(ctx, model.KeyOf("W"), "", 100))
	require.Greater(t, len(shards), 3, "the likes are spread")
	const viral = "*X 12 fan11 fan10 fan9"
	assert.Equal(t, "2 unseen; "+viral+"; *Y 1 A", s.inbox("W"))
	first := must(s.User("W").Inbox(ctx, client.Page{Limit: 1}))
	second := must(s.User("W").Inbox(ctx, client.Page{Limit: 1, Cursor: first.Next}))
	assert.Equal(t, y, second.Entries[0].Ref)
	assert.Empty(t, second.Next)

	s.hide(x)
	assert.Equal(t, "1 unseen; *Y 1 A", s.inbox("W"))
	assert.Len(t, must(s.Service.Store.NewsFor(ctx, model.KeyOf("W"), "", 100)), 1)
	must(s.Admin.Describe(ctx, x, client.ItemOpts{Hidden: new(false), Author: "V"}))
	assert.Equal(t, "1 unseen; *Y 1 A", s.inbox("W"))
	assert.Equal(t, "1 unseen; "+viral, s.inbox("V"))

	s.seeAll("V")
	must(s.Admin.Merge(ctx, client.Merge{From: "V", Into: "renamed"}))
	assert.Equal(t, "0 unseen; "+viral[1:], s.inbox("renamed"))
	must(s.Admin.Merge(ctx, client.Merge{Type: "post", From: "X", Into: "Z"}))
	assert.Equal(t, "0 unseen", s.inbox("renamed"))
	assert.Equal(t, "2 unseen; *Z"+viral[2:]+"; *Y 1 A", s.inbox("W"))
	must(s.Admin.DeleteItem(ctx, z))
	assert.Equal(t, "1 unseen; *Y 1 A", s.inbox("W"))
	s.RequireExact()
}

// loseNextCommit has one transaction meet a conflict, after which the ledger moves to another shard.
func (s *stack) loseNextCommit() {
	var lost atomic.Bool
	s.Intercept(func(_ context.Context, call tap.Call) (any, error) {
		if call.Operation == "TransactWriteItems" && !lost.Swap(true) {
			return nil, &types.TransactionConflictException{}
		}
		return call.Do()
	})
}

func TestInboxCountsFiftyUnseenAndItsMarkIsExportedAndErased(t *testing.T) {
	t.Parallel()
	s := startInbox(t)
	for i := range 55 {
		s.like(fmt.Sprint("fan", i), post(fmt.Sprint(i)), client.WithAuthor("W"))
	}
	s.store()
	assert.Equal(t, 50, must(s.User("W").Inbox(ctx, client.Page{})).Unseen)
	var paged []string
	for page := (client.InboxPage{}); paged == nil || page.Next != ""; {
		page = must(s.User("W").Inbox(ctx, client.Page{Limit: 7, Cursor: page.Next}))
		for _, entry := range page.Entries {
			paged = append(paged, entry.Item)
		}
	}
	assert.Len(t, paged, 55)
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(paged))), 55)

	s.seeAll("W")
	marksOf := func(s *stack) []client.Row {
		rows := collect(s.Admin.As("W").Export(ctx, client.ExportOpts{}), func(row client.Row) client.Row { return row })
		return slices.DeleteFunc(rows, func(row client.Row) bool { return row.Kind != client.KindInboxSeen })
	}
	marks := marksOf(s)
	require.Len(t, marks, 1)
	other := startInbox(t)
	other.load(s.export()...)
	assert.Equal(t, marks, marksOf(other))
	must(s.Admin.Erase(ctx, "W"))
	assert.Equal(t, "0 unseen", s.inbox("W"))
	assert.Empty(t, marksOf(s))
}

func TestOldLikeIsNoNewsForALikeThatIsMovedOntoIt(t *testing.T) {
	t.Parallel()
	for name, move := range map[string]func(*stack){
		"by a claim": func(s *stack) {
			must(s.visitor(secret).Like(ctx, z))
			s.store()
			must(s.visitor(secret).Unlike(ctx, z))
			s.store()
			must(s.User("A").Claim(ctx, secret))
		},
		"by a merge of users": func(s *stack) {
			s.likeInTurn(z, "B")
			s.unlike("B", z)
			s.store()
			must(s.Admin.Merge(ctx, client.Merge{From: "B", Into: "A"}))
		},
		"by a merge of items": func(s *stack) {
			s.likeInTurn(x, "A")
			s.unlike("A", x)
			s.store()
			must(s.Admin.Merge(ctx, client.Merge{Type: "post", From: "X", Into: "Z"}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startInbox(t)
			s.load(client.Row{Type: "post", Item: "Z", User: "A", At: s.Clock.Now().AddDate(-1, 0, 0)})
			move(s)
			assert.Equal(t, "0 unseen", s.inbox("W"))
			assert.EqualValues(t, 1, s.count(z))
		})
	}
}

func TestMergeMarksNothingOfTheHeirsOwnAsSeen(t *testing.T) {
	t.Parallel()
	s := startInbox(t)
	s.like("A", post("N"), client.WithAuthor("V"))
	s.store()
	s.likeInTurn(x, "A")
	s.seeAll("W")
	must(s.Admin.Merge(ctx, client.Merge{From: "W", Into: "V"}))
	assert.Equal(t, "2 unseen; *X 1 A; *N 1 A", s.inbox("V"))
}

func TestAuthorWhoReturnsAfterAnErasureCanClearTheirInbox(t *testing.T) {
	t.Parallel()
	s := startInbox(t)
	s.likeInTurn(x, "A")
	must(s.Admin.Erase(ctx, "W"))
	s.store()
	must(s.Admin.Describe(ctx, x, client.ItemOpts{Author: "W"}))
	s.seeAll("W")
	assert.Equal(t, "0 unseen; X 1 A", s.inbox("W"))
	s.likeInTurn(x, "B")
	assert.Equal(t, "1 unseen; *X 2 B A", s.inbox("W"))
}

func TestLikeThatRacesANewAuthorGoesToTheirInbox(t *testing.T) {
	t.Parallel()
	s := startInbox(t)
	require.NoError(t, s.Service.Store.Widen(ctx, model.Ref(x), 2))
	// Each conflict may move the ledger, until its likes go to the shard that is not the head.
	for i := 0; must(s.Service.Store.Shard(ctx, model.ShardKey{Ref: model.Ref(x), Number: 1})).Rev == 0; i++ {
		s.loseNextCommit()
		s.likeInTurn(x, fmt.Sprint("fan", i))
		s.unlike(fmt.Sprint("fan", i), x)
		s.store()
	}
	s.warm("A", x)
	s.ahead(readsRow("#1#X"), func() {
		author := model.Ref(x).Fact(model.FieldAuthor, model.Text("V"), s.Clock.Now().UnixMicro())
		require.NoError(t, s.Service.Reconciler.Ledger.State(ctx, []model.Fact{author}))
	})
	s.likeInTurn(x, "A")
	assert.Equal(t, "1 unseen; *X 1 A", s.inbox("V"))
	assert.Empty(t, must(s.Service.Store.NewsFor(ctx, model.KeyOf("W"), "", 1)))
}

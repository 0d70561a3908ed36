package e2e

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/core/reconcile"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/test/testkit"
	"github.com/likes/likes/pkg/internal/tool/tap"
)

var writeFormat = flag.String("write-format", "", "a new file in testdata for what this release stores")

// stored is what one release left behind. A file of it is never edited.
type stored struct {
	Edges, Counters []json.RawMessage
	Messages        []string
	Export          []client.Row
}

var everyKind = withFile("types: {post: {}, message: {reactions: [a, b], several: true, visitors: true, sorts: [hot]}, chat: {reactions: any, custom: true, several: true}}")

// leaveBehind stores what store does, queues what queue does, and keeps a copy of both and of an export.
func leaveBehind(s *stack, store, queue func()) (left stored) {
	store()
	s.Drain()
	must(s.Service.Reconciler.Handle(asReconcile, reconcile.Event{Mode: reconcile.Full}))
	for table, rows := range map[string]*[]json.RawMessage{s.Config.EdgesTable: &left.Edges, s.Config.CountersTable: &left.Counters} {
		for _, row := range s.Rows(table) {
			*rows = append(*rows, must(attributevalue.MarshalMapJSON(row)))
		}
	}
	queue()
	for _, d := range append(s.queued(), s.Take(s.Config.BulkQueue)...) {
		left.Messages = append(left.Messages, d.Body)
		s.Deliver(d)
	}
	s.Drain()
	left.Export = s.export()
	return left
}

// freeze spells what was left as a fixture, and also writes the fixture if the flag names one.
func freeze(t *testing.T, left stored) []byte {
	data := must(json.MarshalIndent(left, "", " "))
	if *writeFormat != "" {
		require.NoError(t, os.WriteFile("testdata/"+*writeFormat, data, 0o600))
	}
	return data
}

func parseStored(t *testing.T, data []byte) (left stored) {
	require.NoError(t, json.Unmarshal(data, &left))
	return left
}

// takeOver puts a release's rows in the tables, and delivers its messages.
func (s *stack) takeOver(left stored) {
	for table, rows := range map[string][]json.RawMessage{s.Config.EdgesTable: left.Edges, s.Config.CountersTable: left.Counters} {
		for _, row := range rows {
			s.Put(table, must(attributevalue.UnmarshalMapJSON(row)))
		}
	}
	for _, body := range slices.Backward(left.Messages) {
		assert.Empty(s.t, s.Deliver(queue.Delivery{ID: "old", Body: body}))
	}
}

func (s *stack) storeFormat1() {
	s.like("A", x, client.WithAuthor("W"), client.At(time.Now().Add(-time.Hour)))
	s.like("A", x, client.WithReaction("love"))
	for _, user := range []string{"B", "blocked", "erased", "to unblock", "to erase", "to block"} {
		s.like(user, x)
	}
	s.unlike("B", y)
	s.like("B", z)
	s.like("B", post("to delete"))
	must(s.Admin.Block(ctx, "blocked", client.BlockOpts{Reason: "spam"}))
	must(s.Admin.Block(ctx, "to unblock", client.BlockOpts{}))
	must(s.Admin.Erase(ctx, "erased"))
	must(s.Admin.DeleteItem(ctx, z))
	s.Drain()
	require.NoError(s.t, s.Service.Store.Widen(ctx, model.Ref(x), 2))
}

func (s *stack) queueFormat1() {
	s.like("C", x, client.WithAuthor("ignored"))
	s.unlike("B", x)
	must(s.Admin.Describe(ctx, y, client.ItemOpts{Author: "W"}))
	must(s.Admin.Import(ctx, []client.Row{{Type: "post", Item: "Y", User: "A"}}))
	must(s.Admin.Block(ctx, "to block", client.BlockOpts{Reason: "bot"}))
	must(s.Admin.Unblock(ctx, "to unblock"))
	must(s.Admin.Erase(ctx, "to erase"))
	must(s.Admin.DeleteItem(ctx, post("to delete")))
	require.NoError(s.t, s.Service.Jobs.Bulk.Send(ctx, model.Message{Filter: &model.FilterOrder{Owner: model.KeyOf("A"), Type: "post"}}))
}

var m, n = client.Ref{Type: "message", Item: "M"}, client.Ref{Type: "message", Item: "N"}

func (s *stack) storeFormat2() {
	s.storeFormat1()
	s.react("R", m, "a", "b")
	s.setParent("P", m)
	must(s.visitor(secret).Like(ctx, m))
	must(s.visitor(otherSecret).Like(ctx, m))
	s.load(client.Row{Kind: client.KindTotal, Type: "message", Item: "M", Count: 10})
	must(s.User("claimant").Claim(ctx, otherSecret))
}

func (s *stack) queueFormat2() {
	s.queueFormat1()
	s.unlike("R", m, client.WithReaction("a"))
	s.setParent("P", n)
	must(s.visitor(secret+"3").Like(ctx, n))
	must(s.User("claimant").Claim(ctx, secret+"3"))
	must(s.Admin.Import(ctx, []client.Row{{Kind: client.KindTotal, Type: "message", Item: "N", Reaction: "b", Count: 5}}))
}

var room = client.Ref{Type: "chat", Item: "C"}

func (s *stack) storeFormat3() {
	s.storeFormat2()
	must(s.Admin.Describe(ctx, m, client.ItemOpts{Created: time.Unix(90_000, 0)}))
	s.like("removed", m)
	s.remove(client.Removal{Ref: m, Users: []string{"removed"}})
	must(s.Admin.Describe(ctx, post("locked"), client.ItemOpts{Locked: new(true)}))
	must(s.Admin.BlockForAuthor(ctx, "W", "kept away"))
	s.react("restless", room, "🎉")
	for n := range model.KeptRemovals + 2 {
		s.unlike("restless", room, client.WithReaction(custom(n)))
	}
}

func (s *stack) queueFormat3() {
	s.queueFormat2()
	must(s.Admin.Describe(ctx, n, client.ItemOpts{Created: time.Unix(450_000, 0)}))
	must(s.Admin.Describe(ctx, post("to lock"), client.ItemOpts{Locked: new(true)}))
	s.react("restless", room, ":party_parrot:")
}

var poll = client.Ref{Type: "message", Item: "poll"}

func (s *stack) storeFormat4() {
	s.storeFormat3()
	for _, browser := range []string{"phone", "laptop"} {
		must(s.visitor(secret+browser).Like(ctx, poll))
		s.claim("two browsers", secret+browser)
	}
	must(s.visitor(secret+"phone").Like(ctx, poll, client.WithReaction("b")))
	s.restore(s.remove(client.Removal{Ref: poll, Visitors: true}))
	must(s.moderator("M").InAct("closing").Describe(ctx, poll, client.ItemOpts{Locked: new(true)}))
	for _, item := range []string{"private", "binned", "old name", "to merge"} {
		s.like("old id", client.Ref{Type: "chat", Item: item})
	}
	s.join("team", "old id")
	s.putIn("team", client.Ref{Type: "chat", Item: "private"})
	s.hide(client.Ref{Type: "chat", Item: "binned"})
	s.merge(client.Merge{Type: "chat", From: "old name", Into: "new name"})
	s.merge(client.Merge{From: "old id", Into: "new id"})
}

func (s *stack) queueFormat4() {
	s.queueFormat3()
	must(s.Admin.Merge(ctx, client.Merge{Type: "chat", From: "to merge", Into: "new name"}))
	s.Intercept(func(_ context.Context, call tap.Call) (any, error) {
		if call.Operation == "TransactWriteItems" {
			return nil, errDown
		}
		return call.Do()
	})
	defer s.Intercept(nil)
	must(s.moderator("M").Undo(ctx, "closing", client.UndoOpts{}))
	assert.Equal(s.t, "503 ", refusedAs(s.Admin.AddMember(ctx, "team", "late member")))
}

func (s *stack) holdsFormat4() {
	s.t.Helper()
	s.holdsFormat3()
	assert.Equal(s.t, "2 2 map[a:1 b:1] [a]", s.seenBy("two browsers", poll))
	assert.False(s.t, must(s.Admin.Count(ctx, poll)).Locked)
	assert.Equal(s.t, "403 admins_decision", refusedAs(s.moderator("M").Unblock(ctx, "blocked")))
	chat := func(item string) client.Ref { return client.Ref{Type: "chat", Item: item} }
	assert.Equal(s.t, "1 1 map[👍:1] [👍]", s.seenBy("new id", chat("private")))
	assert.Equal(s.t, "1 1 map[👍:1] []", s.seenBy("late member", chat("private")))
	assert.Equal(s.t, "0 0 map[] []", s.seenBy("old id", chat("private")))
	assert.Equal(s.t, "0 0 map[] []", s.seenBy("new id", chat("binned")))
	s.like("old id", chat("old name"), client.WithReaction("🎉"))
	s.Drain()
	assert.Equal(s.t, "1 2 map[🎉:1 👍:1] [👍 🎉]", s.seenBy("new id", chat("new name")))
	assert.Zero(s.t, s.count(chat("to merge")))
}

func (s *stack) holdsFormat3() {
	s.t.Helper()
	s.holdsFormat2()
	s.followed()
	assert.True(s.t, s.liked("removed", m))
	assert.Equal(s.t, "1 2 map[:party_parrot::1 🎉:1] [:party_parrot: 🎉]", s.seenBy("restless", room))
	assert.Equal(s.t, "403 locked", refusedAs(s.User("A").Like(ctx, post("locked"))))
	assert.Equal(s.t, "403 locked", refusedAs(s.User("A").Like(ctx, post("to lock"))))
	assert.Equal(s.t, "403 blocked_by_author", refusedAs(s.User("kept away").Like(ctx, x)))
	s.pass()
	assert.Len(s.t, s.authorBlocks(client.AuthorBlocksOpts{User: "kept away"}), 1)
	hot := collect(s.Admin.AllRanks(ctx, "message", client.Order{Sort: client.ByHot}), func(r client.Rank) string { return fmt.Sprintf("%s %.0f", r.Item, r.Rank) })
	assert.Equal(s.t, []string{"N 11", "M 3"}, slices.DeleteFunc(hot, func(rank string) bool { return strings.HasPrefix(rank, poll.Item) }))
}

func (s *stack) holdsFormat2() {
	s.t.Helper()
	s.holdsFormat1()
	assert.Equal(s.t, "13 13 map[a:12 b:1] [b]", s.seenBy("R", m))
	assert.Equal(s.t, "6 6 map[a:1 b:5] [a]", s.seenBy("claimant", n))
	assert.True(s.t, s.liked("claimant", m))
	assert.True(s.t, *must(s.visitor(secret).Count(ctx, m)).Liked)
	assert.Len(s.t, must(s.Admin.Ranks(ctx, "message", client.Order{Parent: "P"}, client.Page{})).Items, 2)
}

func (s *stack) holdsFormat1() {
	s.t.Helper()
	s.RequireExact()
	assert.Equal(s.t, map[string]int64{"love": 1, "like": 2}, must(s.Admin.Count(ctx, x)).Reactions)
	assert.Equal(s.t, []string{"C", "to unblock", "A"}, s.likers(x))
	assert.Equal(s.t, []string{"Y", "X"}, s.likes("A"))
	assert.Empty(s.t, s.likes("B"))
	assert.EqualValues(s.t, 4, s.received("W").Total)
	assert.Equal(s.t, []string{"to block bot", "blocked spam"}, collect(s.Admin.AllBlocks(ctx), func(b client.Block) string { return b.User + " " + b.Reason }))
	s.load(client.Row{Type: "post", Item: "X", User: "B"})
	assert.False(s.t, s.liked("B", x), "the tombstone is there")
}

func TestEveryStoredFormatOpensWhole(t *testing.T) {
	t.Parallel()
	today := startQueuing(t, everyKind)
	releases := map[string][]byte{"today": freeze(t, leaveBehind(today, today.storeFormat4, today.queueFormat4))}
	holds := map[string]func(*stack){
		"format1.json": (*stack).holdsFormat1, "format2.json": (*stack).holdsFormat2, "format3.json": (*stack).holdsFormat3,
		"format4.json": (*stack).holdsFormat4,
	}
	for name := range holds {
		releases[name] = must(os.ReadFile("testdata/" + name))
	}
	holds["today"] = (*stack).holdsFormat4
	today.holdsFormat4()
	for name, data := range releases {
		t.Run(name, func(t *testing.T) {
			left := parseStored(t, data)
			s := startQueuing(t, everyKind)
			s.takeOver(left)
			holds[name](s)

			imported := startQueuing(t, everyKind)
			imported.load(left.Export...)
			holds[name](imported)
		})
	}
}

// An inbox ages, so it has a fixture of its own, and the clock is put back to the day of it.
func TestStoredInboxOpensWhole(t *testing.T) {
	t.Parallel()
	day := time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	startAt := func(at time.Time) *stack {
		s := startQueuing(t, withFile(withInboxes))
		s.Clock.Advance(time.Until(at))
		return s
	}
	today := startAt(day)
	fresh := freeze(t, leaveBehind(today, today.storeInbox, func() { today.like("C", x) }))
	for _, data := range [][]byte{fresh, must(os.ReadFile("testdata/format4-inbox.json"))} {
		s := startAt(day.Add(24 * time.Hour))
		s.takeOver(parseStored(t, data))
		assert.Equal(t, "2 unseen; *X 3 C B A; *Z 1 A; Y 1 A", s.inbox("W"))
		s.RequireExact()
	}
}

func (s *stack) storeInbox() {
	for _, ref := range []client.Ref{x, y, z} {
		must(s.Admin.Describe(ctx, ref, client.ItemOpts{Author: "W"}))
	}
	s.store()
	s.likeInTurn(x, "A", "B")
	s.likeInTurn(y, "A")
	s.seeAll("W")
	s.store()
	s.likeInTurn(z, "A")
}

// The last release refuses any later format, so a deploy in progress or a rollback would strand it.
func TestWhatIsWrittenCanBeReadAfterARollback(t *testing.T) {
	t.Parallel()
	s := startQueuing(t, everyKind)
	left := leaveBehind(s, s.storeFormat3, s.queueFormat3)
	for _, row := range slices.Concat(left.Edges, left.Counters) {
		assert.Contains(t, string(row), `"v":{"N":"3"}`)
	}
	for _, body := range left.Messages {
		assert.Contains(t, body, `"v":3`)
	}
}

func TestRowOfALaterFormatIsLeftAlone(t *testing.T) {
	t.Parallel()
	s := startQueuing(t)
	s.like("A", x)
	s.Drain()
	row := s.Rows(s.Config.EdgesTable)[0]
	row["v"] = &types.AttributeValueMemberN{Value: "99"}
	s.Put(s.Config.EdgesTable, row)
	s.unlike("A", x)
	s.like("B", x)
	queued := s.queued()
	assert.Equal(t, []string{queued[0].ID}, s.Deliver(queued...))
	assert.Contains(t, s.Rows(s.Config.EdgesTable), row)
	assert.EqualValues(t, 2, must(s.Admin.Inspect(ctx, x)).Stored)
}

// It is not parallel, as it adds to the one table of fields.
func TestNewFieldNeedsOnlyItsLine(t *testing.T) {
	model.Fields["pinned"] = model.Traits{Row: model.Head, Fenced: true}
	model.Fields["nickname"] = model.Traits{Row: model.UsersRow, Does: "nickname"}
	defer delete(model.Fields, "pinned")
	defer delete(model.Fields, "nickname")
	// No answer is held to the API's description, which lacks these kinds.
	s, at := &stack{Stack: testkit.New(t), t: t}, time.Unix(1e9, 0).UTC()
	rows := []client.Row{
		{Kind: "pinned", Type: "post", Item: "X", Value: "top", At: at},
		{Kind: "nickname", Key: string(model.KeyOf("A")), Value: "Ace", At: at},
	}
	s.load(append(rows, client.Row{Kind: "pinned", Type: "post", Item: "X", Value: "older", At: at.Add(-time.Hour)})...)
	assert.ElementsMatch(t, rows, s.export())
}

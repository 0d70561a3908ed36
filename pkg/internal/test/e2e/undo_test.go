package e2e

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/tool/tap"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (s *stack) undo(c *client.Client, act string) client.Job {
	id := must(c.Undo(ctx, act, client.UndoOpts{}))
	s.Drain()
	return must(c.Job(ctx, id))
}

func TestActIsUndoneWholeWhateverItsSize(t *testing.T) {
	t.Parallel()
	const accounts = 170
	s := start(t)
	moderator := s.moderator("M")
	rows := rowsOf(accounts, func(id string) (string, string) { return id, "X" })
	s.load(rows...)
	must(moderator.Block(ctx, rows[0].User, client.BlockOpts{Reason: "earlier", Until: s.Clock.Now().Add(time.Hour)}))
	// The last request is sent twice, as after a lost answer.
	for _, row := range append(rows, rows[accounts-1]) {
		must(moderator.InAct("ring").Block(ctx, row.User, client.BlockOpts{Reason: "ring"}))
	}
	s.Drain()
	require.Zero(t, s.count(x))
	require.Len(t, s.audit(client.AuditFilter{Act: "ring"}), accounts+1)

	job := s.undo(moderator, "ring")
	assert.Equal(t, []any{"undo", true, int64(accounts - 1), int64(accounts)}, []any{job.Kind, job.Done, job.Likes, job.Swept})
	assert.Equal(t, []string{"earlier"}, collect(s.Admin.AllBlocks(ctx), func(b client.Block) string { return b.Reason }))
	assert.Equal(t, "earlier 1h0m0s", s.blockOf(rows[0].User))
	assert.EqualValues(t, accounts-1, s.count(x))
	assert.Equal(t, "409 changed", refusedAs(moderator.Undo(ctx, "ring", client.UndoOpts{})))
	s.RequireExact()
}

func TestEveryTryOfARequestSaysWhatStoodBeforeItsAct(t *testing.T) {
	t.Parallel()
	s := start(t)
	moderator := s.moderator("M")
	until := s.Clock.Now().Add(time.Hour).Truncate(time.Second).UTC()
	must(moderator.Block(ctx, "A", client.BlockOpts{Reason: "earlier", Until: until}))
	for range 3 {
		must(moderator.InAct("ring").Block(ctx, "A", client.BlockOpts{Reason: "ring"}))
	}
	s.Drain()

	earlier := client.Previous{On: true, Until: until, Reason: "earlier"}
	previous := collect(moderator.AllAudit(ctx, client.AuditFilter{Act: "ring"}), func(e client.AuditEntry) client.Previous { return *e.Previous })
	assert.Equal(t, []client.Previous{earlier, earlier, earlier}, previous)
	assert.EqualValues(t, 1, s.undo(moderator, "ring").Swept)
	assert.Equal(t, "earlier", must(s.Admin.Blocks(ctx, client.Page{})).Users[0].Reason)
}

func TestLaterStepsOfAJobDoNotLookUpWhatStoodBefore(t *testing.T) {
	t.Parallel()
	s := start(t)
	callsOfSteps := func(moderator *client.Client, ref client.Ref) int {
		must(moderator.Describe(ctx, ref, client.ItemOpts{Locked: new(true)}))
		steps := s.Take(s.Config.BulkQueue)
		return s.Calls(func() { assert.Empty(t, s.DeliverFrom(s.Config.BulkQueue, steps...)) })[tap.DynamoDB]
	}
	moderator := s.moderator("M")
	assert.Equal(t, callsOfSteps(moderator, x), callsOfSteps(moderator.InAct("ring"), y))
}

func TestUndoOfAnActThatHasPartlyChangedIsRefusedUnlessItAsksForTheRest(t *testing.T) {
	t.Parallel()
	s := start(t)
	act := s.moderator("M").InAct("mixed")
	must(act.Block(ctx, "A", client.BlockOpts{Reason: "rude"}))
	must(act.Block(ctx, "B", client.BlockOpts{Reason: "rude"}))
	must(act.Describe(ctx, x, client.ItemOpts{Locked: new(true)}))
	must(s.moderator("N").Block(ctx, "B", client.BlockOpts{Reason: "fraud"}))
	s.Drain()
	stands := collect(act.AllAudit(ctx, client.AuditFilter{Act: "mixed"}), func(e client.AuditEntry) [2]bool { return [2]bool{e.Stands, e.CanUndo} })
	assert.Equal(t, [][2]bool{{true, true}, {false, false}, {true, true}}, stands)

	refusal, _ := errors.AsType[*client.Error](errOf(act.Undo(ctx, "mixed", client.UndoOpts{})))
	assert.Equal(t, []any{409, client.Recount{Matched: 2, Changed: 1}}, []any{refusal.Status, *refusal.Now})
	assert.Equal(t, "rude 0s", s.blockOf("A"))

	undoing := must(act.Undo(ctx, "mixed", client.UndoOpts{Rest: true}))
	assert.Equal(t, []string{"", "fraud 0s"}, []string{s.blockOf("A"), s.blockOf("B")})
	s.like("C", x)

	s.undo(act, undoing)
	assert.Equal(t, "rude 0s", s.blockOf("A"))
	assert.Equal(t, "403 locked", refusedAs(s.User("D").Like(ctx, x)))
	assert.Equal(t, "404 ", refusedAs(act.Undo(ctx, "none", client.UndoOpts{})))
	assert.Equal(t, "400 ", refusedAs(s.Admin.Undo(ctx, must(s.Admin.DeleteItem(ctx, y)), client.UndoOpts{})))
}

func TestUndoThatRacesAnotherChangeLeavesThatChange(t *testing.T) {
	t.Parallel()
	s := start(t)
	act := must(s.moderator("M").Block(ctx, "A", client.BlockOpts{Reason: "rude"}))
	s.Drain()
	s.around(operation("SendMessage"), func() { must(s.moderator("N").Block(ctx, "A", client.BlockOpts{Reason: "fraud"})) })
	s.undo(s.moderator("M"), act)
	assert.Equal(t, "fraud 0s", s.blockOf("A"))
}

func TestRecordSaysHowTheCountReallyChangedAndWhatStoodBefore(t *testing.T) {
	t.Parallel()
	s := start(t)
	for _, user := range []string{"A", "B", "blocked"} {
		s.like(user, x)
	}
	s.Drain()
	until := time.Now().Add(time.Hour).Truncate(time.Second).UTC()
	must(s.Admin.Block(ctx, "blocked", client.BlockOpts{Reason: "spam", Until: until}))
	s.Drain()
	first := s.remove(client.Removal{Users: []string{"A", "B", "blocked"}})
	s.remove(client.Removal{Users: []string{"A"}})
	assert.EqualValues(t, 1, s.undo(s.Admin, first).Likes)
	must(s.Admin.Unblock(ctx, "blocked"))
	s.Drain()

	entries := must(s.Admin.Audit(ctx, client.AuditFilter{}, client.Page{Limit: 5})).Entries
	var moved []string
	for _, e := range entries {
		moved = append(moved, fmt.Sprint(e.Action, " ", e.Likes))
	}
	assert.Equal(t, []string{"unblock 1", "restore 1", "remove 0", "remove 2", "block 1"}, moved)
	assert.Equal(t, &client.Previous{On: true, Until: until, Reason: "spam"}, entries[0].Previous)
	assert.Equal(t, first, entries[1].Undoes)
}

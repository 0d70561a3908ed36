// Package transfer moves all that a stack holds into and out of it.
package transfer

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/jobs"
	"github.com/likes/likes/pkg/internal/model"
)

const (
	rowsPerMessage = 100
	// undated is the version of a row without a time. It loses to every change that
	// has one, so running an import again cannot undo what happened in between.
	undated = 1
)

// Transfer imports into and exports from one stack.
type Transfer struct {
	Store   *store.Store
	Bulk    queue.Queue
	Clock   clock.Clock
	Accepts client.Config
}

// goodRow is a row that passed Check, with its place in the request.
type goodRow struct {
	client.Row
	place int
}

func (r goodRow) ref() model.Ref { return model.Ref{Type: r.Type, Item: r.Item} }

// liker is the id of the user or the visitor.
func (r goodRow) liker() string {
	if r.Visitor != "" {
		return model.VisitorNamed(r.Visitor)
	}
	return r.User
}

// version orders the row among the changes to its like or its author.
func (r goodRow) version() int64 {
	if r.Kind == "" && !r.Unlike && !r.Removed {
		return micros(r.At, micros(r.LikedAt, undated))
	}
	return micros(r.At, undated)
}

// Import queues the good rows and names the others. After an error, some may be queued.
func (t *Transfer) Import(ctx context.Context, rows []json.RawMessage) (client.Imported, error) {
	now := t.Clock.Now()
	good, refused := t.decode(rows, now)
	imported := client.Imported{Refused: refused}
	stored, err := t.readStanding(ctx, good)
	if err != nil {
		return imported, err
	}
	var messages []model.Message
	var others []goodRow
	for _, row := range good {
		cause := stored.overrules(row, now)
		if cause == "" {
			imported.Queued++
		} else {
			imported.KeptOut = append(imported.KeptOut, client.Refusal{Row: row.place, Detail: cause})
		}
		switch {
		case row.isMark():
			messages = append(messages, model.Message{Job: new(row.mark(t.Clock.NewID()))})
		case row.Kind != client.KindBlock:
			// An overruled row is sent too: the consumer has the last word, and the row may name an author.
			others = append(others, row)
		case cause == "":
			at := cmp.Or(row.At, stored.blockedSince(row.User), now)
			messages = append(messages, model.Message{Job: new(jobs.ForUser(t.Clock.NewID(), model.JobBlock, row.User, row.Reason, at))})
		}
	}
	for chunk := range slices.Chunk(others, rowsPerMessage) {
		var m model.Message
		for _, row := range chunk {
			t.add(&m, row, now.UnixMicro())
		}
		messages = append(messages, m)
	}
	return imported, t.Bulk.SendAll(ctx, messages)
}

func (t *Transfer) decode(rows []json.RawMessage, now time.Time) (good []goodRow, refused []client.Refusal) {
	refused = []client.Refusal{}
	for i, raw := range rows {
		var row client.Row
		err := row.UnmarshalJSON(raw)
		if err == nil {
			err = Check(row, t.Accepts, now)
		}
		if err != nil {
			refused = append(refused, client.Refusal{Row: i, Detail: err.Error()})
		} else {
			good = append(good, goodRow{row, i})
		}
	}
	return good, refused
}

func micros(t time.Time, ifZero int64) int64 {
	if t.IsZero() {
		return ifZero
	}
	return t.UnixMicro()
}

// isMark is true of a row that only overrules earlier ones, and that nothing overrules.
func (r goodRow) isMark() bool {
	return r.Kind == client.KindErasure || r.Kind == client.KindDeletion || r.Kind == client.KindUnblock
}

// mark is the job that such a row stands for.
func (r goodRow) mark(id string) model.Job {
	switch r.Kind {
	case client.KindErasure:
		return jobs.ForErased(id, model.UserKey(r.Key), r.At)
	case client.KindUnblock:
		return model.Job{ID: id, Kind: model.JobUnblock, At: r.At.UnixMicro(), Owner: model.UserKey(r.Key)}
	}
	return jobs.ForItem(id, r.ref(), r.At)
}

func (t *Transfer) add(m *model.Message, row goodRow, now int64) {
	kind := t.Accepts.Of(row.Type)
	reaction, _ := config.MatchReaction(cmp.Or(row.Reaction, kind.Reactions[0]), kind.Reactions)
	origin := min(row.version(), now)
	// Of two totals without a time the later row stands, in one request as in two.
	total := model.OpeningTotal{Ref: row.ref(), Count: row.Count, Version: micros(row.At, now+int64(row.place)), Origin: origin}
	switch row.Kind {
	case "":
		m.Changes = append(m.Changes, row.change(reaction, kind.Several, now))
	case client.KindTotal:
		total.Reaction = reaction
		m.Totals = append(m.Totals, total)
	case client.KindUnlikes:
		m.Totals = append(m.Totals, total)
	}
	// A row about something else names an author or a parent only for an item that has none.
	if row.Author != "" {
		m.Namings = append(m.Namings, model.Naming{Ref: row.ref(), Author: row.Author, At: origin, IfNone: row.Kind != client.KindAuthor})
	}
	if row.Parent != "" {
		m.Parents = append(m.Parents, model.Parenting{Ref: row.ref(), Parent: row.Parent, At: origin, IfNone: row.Kind != client.KindParent})
	}
}

func (r goodRow) change(reaction string, several bool, now int64) model.Change {
	change := model.Change{Ref: r.ref(), User: r.liker(), Received: now, Cause: model.CauseImport}
	switch {
	case r.Unlike:
		change.Holding = model.Only("", r.version())
	case r.Removed:
		change.Holding = model.Removing(reaction, r.version())
	case several || r.Added:
		change.Holding = model.Adding(reaction, r.version())
	default:
		change.Holding = model.Only(reaction, r.version())
	}
	if change.Adds() {
		if change.LikedAt = micros(r.LikedAt, 0); r.At.IsZero() {
			change.LikedAt = micros(r.LikedAt, now)
		}
	}
	return change
}

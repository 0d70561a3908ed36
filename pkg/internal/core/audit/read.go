package audit

import (
	"cmp"
	"context"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// lookedAt is the most entries that one page looks through.
const lookedAt = 500

// Filter narrows the trail. What it leaves empty matches every entry.
type Filter struct {
	User, Item, By string
	// Shows says whether the reader may learn of an entry about an item of a type.
	Shows func(kind string) bool
}

// Entry is an action with the ids of its people. That of someone who has been erased is empty.
type Entry struct {
	model.Action
	ByID, UserID, AuthorID string
}

func (f Filter) list() string {
	switch {
	case f.User != "":
		return listOfUser(model.KeyOf(f.User))
	case f.Item != "":
		return listOfItem(f.Item)
	case f.By != "":
		return listOfBy(model.KeyOf(f.By))
	}
	return wholeTrail
}

// passes checks what the list that is read does not settle.
func (f Filter) passes(a model.Action) bool {
	return (f.Item == "" || f.Item == a.Item) && (f.By == "" || model.KeyOf(f.By) == a.By) && (a.Type == "" || f.Shows(a.Type))
}

// Page reads entries, newest first. A page may be short and still have a next, which is otherwise empty.
func (t *Trail) Page(ctx context.Context, f Filter, before model.Position, limit int) (entries []Entry, next model.Position, err error) {
	actions, err := t.Store.Actions(ctx, f.list(), before, lookedAt)
	if err != nil {
		return nil, "", err
	}
	if len(actions) == lookedAt {
		next = actions[lookedAt-1].Position
	}
	// DynamoDB takes some days to drop a row whose time is up.
	oldest := t.Clock.Now().Add(-store.AuditLife).UnixMicro()
	if actions = slices.DeleteFunc(actions, func(a model.Action) bool { return a.At < oldest || !f.passes(a) }); len(actions) > limit {
		actions, next = actions[:limit], actions[limit-1].Position
	}
	var keys []model.UserKey
	for _, a := range actions {
		keys = append(keys, a.By, cmp.Or(a.User, a.By), cmp.Or(a.Author, a.By))
	}
	names, err := t.Store.Names(ctx, keys...)
	for _, a := range actions {
		idOf := func(key model.UserKey) string {
			if a.At <= names[key].ErasedAt {
				return ""
			}
			return names[key].ID
		}
		entries = append(entries, Entry{a, idOf(a.By), idOf(a.User), idOf(a.Author)})
	}
	return entries, next, err
}

package transfer

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

// overrulingTimeout leaves most of a request's time for queuing.
const overrulingTimeout = 8 * time.Second

// overruling is what is stored that can overrule an import's rows: erasures, deletions, unblocks and dated likes.
type overruling struct{ store.Rows }

// person is the user whose erasure keeps the row out.
func (r goodRow) person() model.UserKey {
	if r.Kind == client.KindAuthor {
		return model.KeyOf(r.Author)
	}
	return model.KeyOf(r.liker())
}

func (r goodRow) edge() model.EdgeKey { return model.EdgeKey{Ref: r.ref(), Owner: r.person()} }
func (r goodRow) undatedUnlike() bool { return r.Kind == "" && r.Unlike && r.At.IsZero() }
func (r goodRow) undatedBlock() bool  { return r.Kind == client.KindBlock && r.At.IsZero() }

// readOverruling lets an import go on while DynamoDB is down, since the consumer checks each row again.
// Only a block without a time cannot do without it.
func (t *Transfer) readOverruling(ctx context.Context, rows []goodRow) (overruling, error) {
	var keys store.Keys
	for _, row := range rows {
		keys.Users = append(keys.Users, row.person())
		if row.Kind != client.KindBlock && !row.isMark() {
			keys.Shards = append(keys.Shards, row.ref().Head())
		}
		if row.undatedUnlike() {
			keys.Edges = append(keys.Edges, row.edge())
		}
	}
	ctx, cancel := context.WithTimeout(ctx, overrulingTimeout)
	defer cancel()
	stored, err := t.Store.Read(ctx, keys)
	if err != nil && !slices.ContainsFunc(rows, goodRow.undatedBlock) {
		telemetry.Log(ctx).Warn("rows that are kept out may be reported as queued", "error", err)
		err = nil
	}
	return overruling{stored}, err
}

// overrules says why a row will have no effect, or returns "".
func (s overruling) overrules(row goodRow, now time.Time) string {
	user, head, edge := s.Users[row.person()], s.Shards[row.ref().Head()], s.Edges[row.edge()]
	when := func(micros int64) string { return model.Time(micros).Format(time.RFC3339) }
	switch origin := min(row.version(), now.UnixMicro()); {
	case row.undatedBlock() && user.StatusAt > 0 && !user.Blocked:
		return fmt.Sprintf("the block has no time, so the unblock of %s stands", when(user.StatusAt))
	case row.Kind == client.KindBlock && row.version() <= user.StatusAt && !user.Blocked:
		return fmt.Sprintf("the unblock of %s is later than the block", when(user.StatusAt))
	case row.Kind == client.KindBlock, row.isMark():
	case origin <= user.ErasedAt:
		return fmt.Sprintf("the erasure of %s keeps out this user's earlier rows", when(user.ErasedAt))
	case origin <= head.DeletedAt:
		return fmt.Sprintf("the deletion of %s keeps out this item's earlier rows", when(head.DeletedAt))
	case row.undatedUnlike() && edge.Liked() && edge.Holding.Version() > model.Undated:
		return fmt.Sprintf("the unlike has no time, so the like of %s stands", when(edge.Holding.Version()))
	}
	return ""
}

// blockedSince is zero for a user who is not blocked. A block that takes this time changes nothing.
func (s overruling) blockedSince(user string) time.Time {
	if stored := s.Users[model.KeyOf(user)]; stored.Blocked {
		return model.Time(stored.StatusAt)
	}
	return time.Time{}
}

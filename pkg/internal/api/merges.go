package api

import (
	"cmp"
	"encoding/json"
	"net/http"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/model"
)

func (a *API) merge(r *request) (any, error) {
	var asked client.Merge
	var fields map[string]json.RawMessage
	if err := r.body(maxBodyBytes, &fields, &asked); err != nil {
		return nil, err
	}
	err := cmp.Or(refuseBadID("from", asked.From), refuseBadID("into", asked.Into), refuseBadReason(asked.Reason))
	fact := model.UserMergeOf(model.KeyOf(asked.From), asked.Into, a.Clock.Now().UnixMicro())
	names := []string{asked.From}
	// A type that is empty by a slip must not merge two users.
	if _, ofItems := fields["type"]; ofItems {
		err = cmp.Or(err, refuseBadID("type", asked.Type), a.checkType(asked.Type))
		fact = model.Ref{Type: asked.Type, Item: asked.From}.Fact(model.FieldItemMerge, model.Text(asked.Into), fact.At)
		names = nil
	}
	job, jobErr := a.jobFor(r, fact)
	if err = cmp.Or(err, jobErr); err != nil {
		return nil, err
	}
	if asked.From == asked.Into {
		return nil, badRequest("from and into are the same")
	}
	job.Reason, job.Names = asked.Reason, names
	return a.start(r, job)
}

// personIn is the user whom a parameter names or, if that id has been merged, their heir.
func (a *API) personIn(r *request, name string) (string, error) {
	id, err := r.id(name)
	if err != nil {
		return id, err
	}
	// While the store is down a block must still be queued.
	heir, unread := a.Jobs.Ledger.UserAfterMerges(r.ctx, model.KeyOf(id))
	if unread != nil || heir.Key == model.KeyOf(id) {
		return id, nil //nolint:nilerr // As above.
	}
	return cmp.Or(heir.ID, id), nil
}

// refuseIfMerged keeps a lock, a hiding or a circle from seeming to cover likes that are now another item's.
// To pass it on instead would let the old id open a private item.
func (a *API) refuseIfMerged(r *request, ref model.Ref) error {
	// While the store is down a lock must still be queued, and the other two fail by themselves.
	if head, _ := a.Store.Shard(r.ctx, ref.Head()); head.Merge().Text != "" {
		return refuse(http.StatusConflict, "this item has been merged into %q, which has its likes; use that id", head.Merge().Text)
	}
	return nil
}

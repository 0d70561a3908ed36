package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/api/access"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

func (a *API) remove(r *request) (any, error) {
	var asked client.Removal
	var fields map[string]json.RawMessage
	bodyErr := r.body(maxRemovalBytes, &fields, &asked)
	if err := cmp.Or(checkRemovalFields(fields), bodyErr); err != nil {
		return nil, err
	}
	removal, err := a.removalOf(r, asked)
	if err != nil {
		return nil, err
	}
	if asked.DryRun {
		matched, more, err := a.Jobs.DryRun(r.ctx, removal)
		return client.RemovalResult{Matched: matched, More: more}, err
	}
	if strings.TrimSpace(asked.Reason) == "" {
		return nil, badRequest("reason is missing; the audit trail keeps it")
	}
	if err := refuseBadReason(asked.Reason); err != nil {
		return nil, err
	}
	// While the store is down the limit lapses, and a repeat is left to the consumer to notice.
	stored, _ := a.Store.Read(r.ctx, store.Keys{Shards: []model.ShardKey{removal.Head()}, Removals: []string{removal.ID}})
	if first := stored.Removals[removal.ID]; first.At != 0 {
		if !reflect.DeepEqual(first.Criteria, removal.Criteria) {
			return nil, refuse(http.StatusConflict, "the id %.64q is that of another removal of this item", asked.ID)
		}
		return accepted{client.Started{Job: first.ID}}, nil
	}
	if len(stored.Shards[removal.Head()].Removals) >= model.MaxRemovals {
		return nil, refuse(http.StatusConflict, "the item has had %d removals, which is the limit; lock it, or block the users", model.MaxRemovals)
	}
	if err := a.refuseUnexpected(r, removal, asked.Expect); err != nil {
		return nil, err
	}
	job, err := a.jobFor(r, removal.Fact())
	if err != nil {
		return nil, err
	}
	job.ID, job.At, job.Reason, job.Act = removal.ID, a.Clock.Now().UnixMicro(), asked.Reason, cmp.Or(asked.Act, removal.ID)
	if len(removal.Users) == 1 {
		job.Names = asked.Users[:1]
	}
	return a.start(r, job)
}

// refuseUnexpected keeps a removal from taking other likes than its caller saw. If only the newest were counted, they agreed to at least so many.
func (a *API) refuseUnexpected(r *request, removal model.Removal, expected *int) error {
	if expected == nil {
		return nil
	}
	matched, more, err := a.Jobs.DryRun(r.ctx, removal)
	if err != nil || matched == *expected || more && matched > *expected {
		return err
	}
	detail := fmt.Sprintf("it now matches %d likes and not %d, so none was removed", matched, *expected)
	return changed{detail, client.Recount{Matched: matched, More: more, AsOf: model.Time(removal.At)}}
}

// maxRemovalBytes holds the most users with the longest ids.
const maxRemovalBytes = 2 << 20

// checkRemovalFields refuses a criterion that is empty, or no time. Passing over it would remove more than was meant.
func checkRemovalFields(fields map[string]json.RawMessage) error {
	criteria := []string{"users", "network", "visitors", "reaction", "since", "until"}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		var compact bytes.Buffer
		// The body has been decoded, so it is valid.
		_ = json.Compact(&compact, fields[name])
		switch {
		case name == "dry_run" && compact.String() == "null":
			return badRequest("dry_run is null; it takes true or false")
		case name == "expect" && compact.String() == "null", (name == "id" || name == "act") && compact.String() == `""`:
			return badRequest("%s is %s; give it a value, or leave it out", name, compact.String())
		case !slices.Contains(criteria, name):
		case slices.Contains([]string{"[]", `""`, "false", "null"}, compact.String()):
			return badRequest("%s is %s, which picks nothing; leave it out if it is not to narrow the removal", name, compact.String())
		case (name == "since" || name == "until") && !isTime(compact.Bytes()):
			return badRequest("%s is %.64s; it takes a time in RFC 3339, such as 2030-01-31T12:00:00Z", name, compact.String())
		}
	}
	return nil
}

// isTime is false of the year 1 too, which is how Go writes a time that was never set.
func isTime(value []byte) bool {
	var at time.Time
	return json.Unmarshal(value, &at) == nil && !at.IsZero()
}

func (a *API) removalOf(r *request, asked client.Removal) (model.Removal, error) {
	ref, id, now := model.Ref(asked.Ref), cmp.Or(asked.ID, a.Clock.NewID()), a.Clock.Now().UnixMicro()
	removal := model.Removal{ID: model.RemovalID(ref, id), Ref: ref, At: min(cmp.Or(model.Micros(asked.AsOf), now), now), Criteria: model.Criteria{
		Network: asked.Network, Visitors: asked.Visitors, Since: model.Micros(asked.Since), Until: model.Micros(asked.Until),
	}}
	err := cmp.Or(refuseBadID("type", asked.Type), a.checkType(asked.Type), a.allow(r, access.Moderate, a.about(asked.Type)))
	err = cmp.Or(err, refuseBadID("item", asked.Item), refuseBadID("id", id), refuseBadID("act", cmp.Or(asked.Act, id)))
	for _, user := range asked.Users {
		removal.Users, err = append(removal.Users, model.KeyOf(user)), cmp.Or(err, refuseBadID("a user", user))
	}
	slices.Sort(removal.Users)
	removal.Users = slices.Compact(removal.Users)
	if err == nil && asked.Reaction != "" {
		removal.Reaction, err = a.heldReaction(r, removal.Ref, asked.Reaction)
	}
	badTime := model.CheckTime("as_of", asked.AsOf, a.Clock.Now())
	badPeriod := refuseEmptyPeriod(asked.Since, asked.Until)
	switch {
	case err != nil:
	case len(removal.Users) > model.MaxRemovalUsers:
		err = badRequest("users has %d ids; the limit is %d", len(removal.Users), model.MaxRemovalUsers)
	case asked.Network != "" && model.CheckNetwork(asked.Network) != nil:
		err = badRequest("%s", model.CheckNetwork(asked.Network))
	case badTime != nil:
		err = badRequest("%s", badTime)
	case badPeriod != nil:
		err = badPeriod
	case len(removal.Users) == 0 && !removal.OfLikes():
		err = badRequest("give at least one of users, network, visitors, reaction, since and until")
	}
	return removal, err
}

// heldReaction is the reaction that a name stands for: one that the type offers, or that the item still counts.
func (a *API) heldReaction(r *request, ref model.Ref, name string) (string, error) {
	return reactionInUse(a.Types[ref.Type], name, func() ([]string, error) {
		items, err := a.Store.Items(r.ctx, ref)
		if err != nil {
			return nil, err
		}
		return slices.Sorted(maps.Keys(items[0].Count().Reactions)), nil
	})
}

// storedRemoval is the one that job= names.
func (a *API) storedRemoval(r *request) (model.Removal, error) {
	id, err := r.id("job")
	if err != nil {
		return model.Removal{}, err
	}
	rows, err := a.Store.Read(r.ctx, store.Keys{Removals: []string{id}})
	removal := rows.Removals[id]
	if err == nil && (removal.At == 0 || !a.may(r, access.Moderate, a.about(removal.Type))) {
		err = refuse(http.StatusNotFound, "job %.64q is no removal", id)
	}
	return removal, err
}

func (a *API) restore(r *request) (any, error) {
	removal, err := a.storedRemoval(r)
	// A removal that is still queued is not stored, but its id tells it from a slip.
	if isQueued := removal.At == 0 && model.IsRemovalID(removal.ID); err != nil && !isQueued {
		return nil, err
	}
	removal.Undone = true
	job, err := a.jobFor(r, removal.Fact())
	if err != nil {
		return nil, err
	}
	job.At = a.Clock.Now().UnixMicro()
	return a.start(r, job)
}

func (a *API) removal(r *request) (any, error) {
	removal, err := a.storedRemoval(r)
	if err != nil {
		return nil, err
	}
	users, err := a.Jobs.UsersOf(r.ctx, removal)
	return client.Removal{
		Ref: client.Ref(removal.Ref), Users: users, Network: removal.Network, Visitors: removal.Visitors,
		Reaction: removal.Reaction, Since: model.Time(removal.Since), Until: model.Time(removal.Until),
	}, err
}

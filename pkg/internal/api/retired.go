package api

import (
	"maps"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/reader"
	"github.com/likes/likes/pkg/internal/model"
)

// reactionOrRetired also takes a reaction that the type no longer offers, if it is in use.
// Taking any name would hide a slip, and let a user fill their edge with removals of made-up ones.
func (r *request) reactionOrRetired(inUse func(model.Ref) ([]string, error)) (string, error) {
	reaction, refusal := r.reaction()
	ref, err := r.ref()
	if refusal == nil || err != nil {
		return reaction, refusal
	}
	names, err := inUse(ref)
	if retired, found := config.MatchReaction(r.query.Get("reaction"), names); found || err != nil {
		return retired, err
	}
	return "", refusal
}

// reactionToRemove takes one that is already removed too, so that the request can be repeated.
func (a *API) reactionToRemove(r *request) (string, error) {
	return r.reactionOrRetired(func(ref model.Ref) ([]string, error) {
		key := model.EdgeKey{Ref: ref, Owner: model.KeyOf(r.user)}
		rows, err := a.Store.Read(r.ctx, store.Keys{Edges: []model.EdgeKey{key}})
		holding := rows.Edges[key].Holding
		names := holding.Held()
		for _, toggle := range holding.Toggles {
			names = append(names, toggle.Reaction)
		}
		return names, err
	})
}

func (a *API) reactionToList(r *request) (string, error) {
	return r.reactionOrRetired(func(ref model.Ref) ([]string, error) {
		if err := r.mayRead(r.kind, r.kind.Likers); err != nil {
			return nil, err
		}
		items, err := a.Reader.Feed(r.ctx, []reader.Wanted{{Ref: ref, Detail: reader.WithCount}}, "")
		if err != nil {
			return nil, err
		}
		return slices.Sorted(maps.Keys(items[0].Count.Reactions)), nil
	})
}

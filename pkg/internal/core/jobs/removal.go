package jobs

import (
	"context"
	"slices"
	"time"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/core/ledger"
	"github.com/likes/likes/pkg/internal/model"
)

// removalPatience is far longer than an index lags. On an item that is being liked and unliked, the index never quite equals the counter.
const removalPatience = 30 * time.Second

// planForRemoval visits the likes that a removal should hide and does not or, once it is undone, those that it still hides.
func (j *Jobs) planForRemoval(ctx context.Context, id string, p *Progress) (plan, error) {
	rows, err := j.Store.Read(ctx, store.Keys{Removals: []string{id}})
	removal := rows.Removals[id]
	if err != nil {
		return plan{}, err
	}
	if len(removal.Users) > 0 {
		return plan{stages: []stage{func(ctx context.Context, _ string, visit *ledger.Tasks) (string, error) {
			_, err := j.visitOutOfLine(ctx, removal, edgesOfUsers(removal), visit)
			return "", err
		}}}, nil
	}
	items, err := j.Store.Items(ctx, removal.Ref)
	if err != nil {
		return plan{}, err
	}
	sweep := plan{unswept: p.Missed, patience: removalPatience}
	for _, shard := range items[0] {
		// The hidden ones come first, as the others join them.
		sweep.stages = append(sweep.stages, j.removalIn(removal, shard, true, p))
		// An undoing has the stage too, so that a removal which it overtakes keeps its place.
		sweep.stages = append(sweep.stages, j.removalIn(removal, shard, false, p))
	}
	return sweep, nil
}

func edgesOfUsers(removal model.Removal) (keys []model.EdgeKey) {
	for _, user := range removal.Users {
		keys = append(keys, model.EdgeKey{Ref: removal.Ref, Owner: user})
	}
	return keys
}

// removalIn goes through a shard's counted likes, or its hidden ones. If the index gives fewer than the shard has, it lags.
func (j *Jobs) removalIn(removal model.Removal, shard model.Shard, hidden bool, p *Progress) stage {
	return func(ctx context.Context, cursor string, visit *ledger.Tasks) (next string, err error) {
		if removal.Undone && !hidden {
			return "", nil
		}
		if cursor == "" {
			p.Unseen = map[bool]int64{true: shard.Hidden, false: shard.People()}[hidden]
		}
		listed, err := j.Store.ShardLikes(ctx, shard.ShardKey, hidden, model.Position(cursor), j.PageSize)
		if err != nil {
			return "", err
		}
		edges, err := j.visitOutOfLine(ctx, removal, keysOf(listed), visit)
		p.Unseen -= int64(len(slices.DeleteFunc(edges, func(e model.Edge) bool { return !e.Liked() || e.Hidden != hidden })))
		if len(listed) == j.PageSize {
			return string(store.LikerPosition(listed[len(listed)-1])), err
		}
		p.Missed = p.Missed || p.Unseen > 0
		return "", err
	}
}

func keysOf(edges []model.Edge) (keys []model.EdgeKey) {
	for _, e := range edges {
		keys = append(keys, e.Key())
	}
	return keys
}

// visitOutOfLine reads whole edges, since the index lacks what a removal goes by, and returns them.
func (j *Jobs) visitOutOfLine(ctx context.Context, removal model.Removal, keys []model.EdgeKey, visit *ledger.Tasks) (edges []model.Edge, err error) {
	rows, err := j.Store.Read(ctx, store.Keys{Edges: keys})
	for _, key := range keys {
		e := rows.Edges[key]
		if named := slices.Contains(e.Removals, removal.ID); named && removal.Undone || !named && !removal.Undone && removal.Matches(e) {
			visit.Edge(key)
		}
		edges = append(edges, e)
	}
	return edges, err
}

// UsersOf gives the ids of the users that a removal names. It keeps only their keys, so the ids
// come from their edges, and someone who has been erased or never liked the item is left out.
func (j *Jobs) UsersOf(ctx context.Context, removal model.Removal) (users []string, err error) {
	rows, err := j.Store.Read(ctx, store.Keys{Edges: edgesOfUsers(removal)})
	for _, e := range rows.Edges {
		if !e.Gone() {
			users = append(users, e.User)
		}
	}
	slices.Sort(users)
	return users, err
}

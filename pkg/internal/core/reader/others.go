package reader

import (
	"context"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// reactionScan is how many likers one page of those with a reaction looks at.
const reactionScan = 500

// LikersWith is Likers for those who hold one reaction. It looks at a bounded number, so a page may be short and still have a next.
func (r *Reader) LikersWith(ctx context.Context, ref model.Ref, reaction string, before model.Position, limit int) (Page[model.Listed], model.UserKey, error) {
	count, shards, err := r.shardsOf(ctx, ref)
	if err != nil {
		return Page[model.Listed]{}, "", err
	}
	author := shards[0].Author
	for number, shard := range shards {
		if shard.Reactions[reaction] == 0 {
			shards[number] = cache.Shard{}
		}
	}
	scanned, err := r.storedLikers(ctx, ref, shards, before, reactionScan)
	holders := slices.DeleteFunc(slices.Clone(scanned), func(l model.Listed) bool { return !slices.Contains(l.Holding.Held(), reaction) })
	page := PageOf(count.Reactions[reaction], holders, limit, model.Listed.Position)
	if page.Next == "" && len(scanned) == reactionScan {
		page.Next = scanned[reactionScan-1].Position()
	}
	return page, author, err
}

// Author is the key of an item's author, or "" if it has none.
func (r *Reader) Author(ctx context.Context, ref model.Ref) (model.UserKey, error) {
	_, shards, err := r.shardsOf(ctx, ref)
	return shards[0].Author, err
}

func (r *Reader) shardsOf(ctx context.Context, ref model.Ref) (model.Count, *cache.Shards, error) {
	redis, began := r.Cache.Session(), r.Clock.Now()
	c := &counter{cached: redis.ReadShards(ref)}
	_ = redis.Run(ctx)
	err := r.warmCounters(ctx, redis, c)
	return c.count(began), c.shards(began), err
}

// LikersAmong reads, in one call, which of up to 100 users have a stored like of an item, with the reaction if one is given.
func (r *Reader) LikersAmong(ctx context.Context, ref model.Ref, reaction string, users []string) (Page[model.Listed], error) {
	var keys store.Keys
	for _, user := range users {
		keys.Edges = append(keys.Edges, model.EdgeKey{Ref: ref, Owner: model.KeyOf(user)})
	}
	rows, err := r.Store.Read(ctx, keys)
	var likers []model.Listed
	for _, e := range rows.Edges {
		if counted := e.Counted(); len(counted) > 0 && (reaction == "" || slices.Contains(counted, reaction)) {
			likers = append(likers, model.Listed{ID: e.User, Holding: e.Holding, LikedAt: e.LikedAt})
		}
	}
	slices.SortFunc(likers, model.NewestFirst)
	return Page[model.Listed]{Total: int64(len(likers)), Entries: likers}, err
}

// Package walk goes through a user's or an item's rows a page at a time, for jobs and exports alike.
package walk

import (
	"context"
	"slices"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// Page is some rows, and where the walk goes on. Next is zero after the last.
type Page struct {
	Edges []model.Edge
	Heads []model.Shard
	Facts []model.Fact
	Next  store.Key
	// after has, for each edge, where the walk goes on after it.
	after []store.Key
}

// Walk reads up to limit rows. The zero Key is its start.
type Walk func(ctx context.Context, from store.Key, limit int) (Page, error)

// Cut returns the page with only its first n edges.
func (p Page) Cut(n int) Page {
	if n >= len(p.Edges) {
		return p
	}
	return Page{Edges: p.Edges[:n], Next: p.after[n-1], after: p.after[:n]}
}

func pageOfEdges(edges []model.Edge, limit int, after func(model.Edge) store.Key) Page {
	page := Page{Edges: edges}
	for _, e := range edges {
		page.after = append(page.after, after(e))
	}
	if len(edges) == limit {
		page.Next = page.after[limit-1]
	}
	return page
}

// AllEdges goes through the whole table.
func AllEdges(s *store.Store) Walk {
	return func(ctx context.Context, from store.Key, limit int) (Page, error) {
		edges, next, err := s.ScanEdges(ctx, from, limit)
		page := pageOfEdges(edges, limit, store.KeyOfEdge)
		page.Next = next
		return page, err
	}
}

// EdgesOf goes through all that a user holds, tombstones too.
func EdgesOf(s *store.Store, user model.UserKey) Walk {
	return func(ctx context.Context, from store.Key, limit int) (Page, error) {
		edges, err := s.Edges(ctx, user, from.Sort, limit)
		return pageOfEdges(edges, limit, func(e model.Edge) store.Key { return store.Key{Sort: store.KeyOfEdge(e).Sort} }), err
	}
}

// LikesIn goes through a shard's counted likes, or its uncounted ones. Their index may lag, and has only a part of each edge.
func LikesIn(s *store.Store, shard model.ShardKey, uncounted bool) Walk {
	return func(ctx context.Context, from store.Key, limit int) (Page, error) {
		edges, err := s.ShardLikes(ctx, shard, uncounted, model.Position(from.Sort), limit)
		return pageOfEdges(edges, limit, func(e model.Edge) store.Key { return store.Key{Sort: string(store.LikerPosition(e))} }), err
	}
}

// Whole reads each edge of a walk again by its key, and so as it stands now.
func Whole(s *store.Store, walk Walk) Walk {
	return func(ctx context.Context, from store.Key, limit int) (Page, error) {
		page, err := walk(ctx, from, limit)
		if err != nil {
			return page, err
		}
		var keys store.Keys
		for _, e := range page.Edges {
			keys.Edges = append(keys.Edges, e.Key())
		}
		rows, err := s.Read(ctx, keys)
		for i, key := range keys.Edges {
			page.Edges[i] = rows.Edges[key]
		}
		return page, err
	}
}

// ItemsBy goes through the heads of an author's items of one type. Their index may lag.
func ItemsBy(s *store.Store, author model.ListKey) Walk {
	return func(ctx context.Context, from store.Key, limit int) (page Page, err error) {
		page.Heads, err = s.Authored(ctx, author, model.Position(from.Sort), limit)
		if len(page.Heads) == limit {
			page.Next.Sort = string(store.AuthoredPosition(page.Heads[limit-1]))
		}
		return page, err
	}
}

// AllItemsBy scans the whole table for an author's items, because nothing lists the types that a stack once had.
// If its error has BadRows, the rest of the page is good.
func AllItemsBy(s *store.Store, author model.UserKey) Walk {
	return func(ctx context.Context, from store.Key, limit int) (Page, error) {
		if from.Partition == "" {
			// Another walk's place may be left from before the types changed.
			from = store.Key{}
		}
		counters, next, err := s.ScanCounters(ctx, from, limit)
		byOthers := func(head model.Shard) bool { return model.KeyOf(head.Author()) != author }
		return Page{Heads: slices.DeleteFunc(store.Heads(counters), byOthers), Next: next}, err
	}
}

// FactsOf goes through a user's facts of a field that keeps each in a row of its own, such as their memberships.
func FactsOf(s *store.Store, field model.Field, user model.UserKey) Walk {
	return func(ctx context.Context, from store.Key, limit int) (page Page, err error) {
		page.Facts, err = s.Apart(ctx, field, user, from.Sort, limit)
		if len(page.Facts) == limit {
			page.Next.Sort = page.Facts[limit-1].Key
		}
		return page, err
	}
}

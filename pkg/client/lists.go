package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
)

const maxPage = 100

// Page picks a page of a list. The zero Page is the first 20 entries.
type Page struct {
	Limit int
	// Cursor is the Next of the page before.
	Cursor string
}

func (p Page) query(query url.Values) url.Values {
	if p.Cursor != "" {
		query.Set("cursor", p.Cursor)
	}
	return withLimit(query, p.Limit)
}

// walk yields every entry of every page, or ends with one error.
func walk[T any](read func(Page) (entries []T, next string, err error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for page := (Page{Limit: maxPage}); ; {
			entries, next, err := read(page)
			if err != nil {
				var none T
				yield(none, err)
				return
			}
			for _, entry := range entries {
				if !yield(entry, nil) {
					return
				}
			}
			if page.Cursor = next; next == "" {
				return
			}
		}
	}
}

// Likes reads a page of what the user likes.
func (c *Client) Likes(ctx context.Context, kind string, page Page) (LikesPage, error) {
	return call[LikesPage](ctx, c, http.MethodGet, typed("likes", kind), page.query(url.Values{}), nil)
}

// AllLikes walks all that the user likes, newest first.
func (c *Client) AllLikes(ctx context.Context, kind string) iter.Seq2[Like, error] {
	return walk(func(page Page) ([]Like, string, error) {
		p, err := c.Likes(ctx, kind, page)
		return p.Items, p.Next, err
	})
}

// Likers reads a page of who likes an item.
func (c *Client) Likers(ctx context.Context, ref Ref, page Page) (LikersPage, error) {
	return call[LikersPage](ctx, c, http.MethodGet, typed("likers", ref.Type), page.query(ref.query()), nil)
}

// AllLikers walks all who like an item, newest first.
func (c *Client) AllLikers(ctx context.Context, ref Ref) iter.Seq2[Liker, error] {
	return walk(func(page Page) ([]Liker, string, error) {
		p, err := c.Likers(ctx, ref, page)
		return p.Users, p.Next, err
	})
}

// LikesOf reads a page of what another user likes, where the type allows it.
func (c *Client) LikesOf(ctx context.Context, kind, user string, page Page) (LikesPage, error) {
	return call[LikesPage](ctx, c, http.MethodGet, typed("likes", kind), page.query(url.Values{"of": {user}}), nil)
}

// LikersWith reads a page of those who hold one reaction. A page may be short, or empty, and still have a Next.
func (c *Client) LikersWith(ctx context.Context, ref Ref, reaction string, page Page) (LikersPage, error) {
	return call[LikersPage](ctx, c, http.MethodGet, typed("likers", ref.Type), page.query(url.Values{"item": {ref.Item}, "reaction": {reaction}}), nil)
}

// AllLikersWith walks all who hold one reaction, newest first.
func (c *Client) AllLikersWith(ctx context.Context, ref Ref, reaction string) iter.Seq2[Liker, error] {
	return walk(func(page Page) ([]Liker, string, error) {
		p, err := c.LikersWith(ctx, ref, reaction, page)
		return p.Users, p.Next, err
	})
}

// LikersAmong returns which of up to MaxAmong users like an item, newest first.
func (c *Client) LikersAmong(ctx context.Context, ref Ref, users ...string) ([]Liker, error) {
	if len(users) == 0 {
		return nil, nil
	}
	page, err := call[LikersPage](ctx, c, http.MethodGet, typed("likers", ref.Type), url.Values{"item": {ref.Item}, "among": users}, nil)
	return page.Users, err
}

// Received reads a page of the items that the user wrote.
func (c *Client) Received(ctx context.Context, kind string, page Page) (ReceivedPage, error) {
	return call[ReceivedPage](ctx, c, http.MethodGet, typed("received", kind), page.query(url.Values{}), nil)
}

// AllReceived walks all the items that the user wrote.
func (c *Client) AllReceived(ctx context.Context, kind string) iter.Seq2[Received, error] {
	return walk(func(page Page) ([]Received, string, error) {
		p, err := c.Received(ctx, kind, page)
		return p.Items, p.Next, err
	})
}

// Blocks reads a page of the blocked users.
func (c *Client) Blocks(ctx context.Context, page Page) (BlocksPage, error) {
	return call[BlocksPage](ctx, c, http.MethodGet, "/v1/blocks", page.query(url.Values{}), nil)
}

// AllBlocks walks all the blocked users, newest first.
func (c *Client) AllBlocks(ctx context.Context) iter.Seq2[Block, error] {
	return walk(func(page Page) ([]Block, string, error) {
		p, err := c.Blocks(ctx, page)
		return p.Users, p.Next, err
	})
}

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

// Export walks all that the stack holds or, on a client made by As, that user's data.
// It is no snapshot: a change made meanwhile may or may not be in it.
func (c *Client) Export(ctx context.Context) iter.Seq2[Row, error] {
	return walk(func(page Page) ([]Row, string, error) {
		p, err := call[ExportPage](ctx, c, http.MethodGet, "/v1/export", Page{Cursor: page.Cursor}.query(url.Values{}), nil)
		return p.Rows, p.Next, err
	})
}

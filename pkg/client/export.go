package client

import (
	"context"
	"errors"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strconv"
)

// Export walks all that the stack holds or, on a client made by As, that user's data.
// It is no snapshot: a change made meanwhile may or may not be in it.
func (c *Client) Export(ctx context.Context) iter.Seq2[Row, error] {
	return walk(func(page Page) ([]Row, string, error) { return c.exportPage(ctx, url.Values{}, page) })
}

// ExportItem walks one item's likes, with its author, parent and totals. It leaves out users who hold nothing on it.
func (c *Client) ExportItem(ctx context.Context, ref Ref) iter.Seq2[Row, error] {
	return walk(func(page Page) ([]Row, string, error) {
		rows, next, err := c.exportPage(ctx, url.Values{"type": {ref.Type}, "item": {ref.Item}}, page)
		// An older stack passes over both parameters, and gives everything.
		if slices.ContainsFunc(rows, func(row Row) bool { return Ref{row.Type, row.Item} != ref }) {
			return nil, "", errors.New("the stack is of a release that cannot export one item")
		}
		return rows, next, err
	})
}

func (c *Client) exportPage(ctx context.Context, query url.Values, page Page) ([]Row, string, error) {
	query.Set("format", strconv.Itoa(LatestRowFormat))
	p, err := call[ExportPage](ctx, c, http.MethodGet, "/v1/export", Page{Cursor: page.Cursor}.query(query), nil)
	return p.Rows, p.Next, err
}

package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"time"
)

// InboxEntry is an item of the user's that has been liked.
type InboxEntry struct {
	Ref
	Parent string `json:"parent,omitempty"`
	// At is when its latest like that was news was stored.
	At   time.Time `json:"at"`
	Seen bool      `json:"seen"`
	// Count is how many others hold a reaction that weighs above 0. Users has the latest three, if the type lets the author see them.
	Count int64    `json:"count"`
	Users []string `json:"users"`
}

// InboxPage is a page of an inbox, latest first. Unseen counts entries of all its pages, up to 50.
type InboxPage struct {
	Unseen  int          `json:"unseen"`
	Entries []InboxEntry `json:"entries"`
	Next    string       `json:"next,omitempty"`
}

// Inbox reads a page of what has been liked of the user's in the last 90 days, on the types that have an inbox.
func (c *Client) Inbox(ctx context.Context, page Page) (InboxPage, error) {
	return call[InboxPage](ctx, c, http.MethodGet, "/v1/inbox", c.acting(page.query(url.Values{})), nil)
}

// AllInbox walks the user's whole inbox.
func (c *Client) AllInbox(ctx context.Context) iter.Seq2[InboxEntry, error] {
	return walk(func(page Page) ([]InboxEntry, string, error) {
		p, err := c.Inbox(ctx, page)
		return p.Entries, p.Next, err
	})
}

// MarkSeen marks the entries up to a time as seen. Give it the At of the latest one that was shown, so that none is missed.
func (c *Client) MarkSeen(ctx context.Context, until time.Time) error {
	query := c.acting(url.Values{"until": {until.UTC().Format(time.RFC3339Nano)}})
	_, err := call[struct{}](ctx, c, http.MethodPut, "/v1/inbox/seen", query, nil)
	return err
}

package client

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/likes/likes/pkg/like"
)

// WriteOption adds to a like or an unlike.
type WriteOption struct{ name, value string }

// WithReaction picks a reaction other than the default or, where a user may hold several, the one that an unlike removes.
func WithReaction(name string) WriteOption { return WriteOption{"reaction", name} }

// WithAuthor names the item's author, if it has none. It needs a backend's token.
func WithAuthor(author string) WriteOption { return WriteOption{"author", author} }

// At says when the person tapped, up to 7 days ago. Of two changes the later one stands.
func At(t time.Time) WriteOption { return WriteOption{"at", t.UTC().Format(time.RFC3339Nano)} }

// Like sets the user's reaction to an item or, where they may hold several, adds it.
func (c *Client) Like(ctx context.Context, ref Ref, options ...WriteOption) (Result, error) {
	return c.write(ctx, http.MethodPut, ref, options)
}

// Unlike withdraws all that the user holds, if anything.
func (c *Client) Unlike(ctx context.Context, ref Ref, options ...WriteOption) (Result, error) {
	return c.write(ctx, http.MethodDelete, ref, options)
}

func (c *Client) write(ctx context.Context, method string, ref Ref, options []WriteOption) (Result, error) {
	query := ref.query()
	for _, option := range options {
		query.Set(option.name, option.value)
	}
	return call[Result](ctx, c, method, typed("likes", ref.Type), query, nil)
}

func (r Ref) query() url.Values { return url.Values{"item": {r.Item}} }

// SetAuthor names an item's author, or moves the item to another.
func (c *Client) SetAuthor(ctx context.Context, ref Ref, author string) error {
	_, err := call[Authorship](ctx, c, http.MethodPut, typed("items", ref.Type), url.Values{"item": {ref.Item}, "author": {author}}, nil)
	return err
}

// SetParent puts an item under a parent, or moves it to another.
func (c *Client) SetParent(ctx context.Context, ref Ref, parent string) error {
	_, err := call[Authorship](ctx, c, http.MethodPut, typed("items", ref.Type), url.Values{"item": {ref.Item}, "parent": {parent}}, nil)
	return err
}

// SetCreated dates an item, for the sort ByHot.
func (c *Client) SetCreated(ctx context.Context, ref Ref, created time.Time) error {
	_, err := call[Authorship](ctx, c, http.MethodPut, typed("items", ref.Type), url.Values{"item": {ref.Item}, "created": {created.UTC().Format(time.RFC3339Nano)}}, nil)
	return err
}

// Name says that an item exists, and nothing else of it.
func (c *Client) Name(ctx context.Context, ref Ref) error {
	_, err := call[Authorship](ctx, c, http.MethodPut, typed("items", ref.Type), ref.query(), nil)
	return err
}

// Claim makes the likes of the visitor who has secret the user's. It returns the job's id.
func (c *Client) Claim(ctx context.Context, secret string) (string, error) {
	started, err := call[Started](ctx, c, http.MethodPost, "/v1/claims", nil, Claim{Visitor: secret})
	return started.Job, err
}

// Count reads one item's count.
func (c *Client) Count(ctx context.Context, ref Ref) (Count, error) {
	counts, err := call[Counts](ctx, c, http.MethodGet, typed("counts", ref.Type), ref.query(), nil)
	if len(counts.Items) == 0 {
		return Count{}, err
	}
	return counts.Items[0], err
}

// Counts reads any number of items, in the order asked.
func (c *Client) Counts(ctx context.Context, refs ...Ref) ([]Count, error) {
	return c.Feed(ctx, Feed{Items: refs})
}

// Feed is Counts with each item's newest likers.
func (c *Client) Feed(ctx context.Context, feed Feed) ([]Count, error) {
	// JSON would turn an id that is not UTF-8 into another id.
	for i, ref := range feed.Items {
		if err := like.CheckID(ref.Item); err != nil {
			return nil, invalid("item %d %s", i+1, err)
		}
	}
	all := make([]Count, 0, len(feed.Items))
	for refs := range slices.Chunk(feed.Items, MaxFeedItems) {
		counts, err := call[Counts](ctx, c, http.MethodPost, "/v1/counts", nil, Feed{Items: refs, Likers: feed.Likers})
		if err != nil {
			return nil, err
		}
		all = append(all, counts.Items...)
	}
	return all, nil
}

func withLimit(query url.Values, limit int) url.Values {
	if limit != 0 {
		query.Set("limit", strconv.Itoa(limit))
	}
	return query
}

// Config returns the stack's types and reactions.
func (c *Client) Config(ctx context.Context) (Config, error) {
	return call[Config](ctx, c, http.MethodGet, "/v1/config", nil, nil)
}

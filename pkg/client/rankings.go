package client

import (
	"cmp"
	"context"
	"iter"
	"net/http"
	"net/url"
	"time"
)

// Window is the stretch of time that a ranking covers.
type Window string

// The windows.
const (
	Hour  Window = "hour"
	Day   Window = "day"
	Week  Window = "week"
	Month Window = "month"
	// AllTime is the only window that has counts, and sorts other than ByScore.
	AllTime Window = "all"
)

// Sort is what a ranking of all time is ordered by.
type Sort string

// The sorts. A type has ByScore, and those that its configuration lists.
const (
	ByScore         Sort = "score"
	ByHot           Sort = "hot"
	ByBest          Sort = "best"
	ByControversial Sort = "controversial"
)

// Order picks one of a type's rankings. The zero Order is by score, of all time, among all items.
type Order struct {
	Window Window
	Sort   Sort
	Parent string
}

// Rank is an item in a ranking. Count and Rank are 0 unless the window is AllTime.
type Rank struct {
	Item  string  `json:"item"`
	Score int64   `json:"score"`
	Count int64   `json:"count"`
	Rank  float64 `json:"rank"`
}

// RankPage is a page of a ranking: the highest rank first, and then by id.
type RankPage struct {
	Items []Rank `json:"items"`
	Next  string `json:"next,omitempty"`
	// Partial says that the ranking may lack items for now, as it does on a large stack whose cache was lost.
	Partial bool `json:"partial,omitempty"`
}

// Ranks reads a page of any ranking of items.
func (c *Client) Ranks(ctx context.Context, kind string, order Order, page Page) (RankPage, error) {
	return call[RankPage](ctx, c, http.MethodGet, typed("top", kind), c.acting(page.query(order.query())), nil)
}

// AllRanks walks a ranking, best first.
func (c *Client) AllRanks(ctx context.Context, kind string, order Order) iter.Seq2[Rank, error] {
	return walk(func(page Page) ([]Rank, string, error) {
		p, err := c.Ranks(ctx, kind, order, page)
		return p.Items, p.Next, err
	})
}

func (o Order) query() url.Values {
	window := cmp.Or(o.Window, AllTime)
	return given(map[string]string{"window": string(window), "sort": string(o.Sort), "parent": o.Parent})
}

// Author is a user with the score and the count of all their items.
type Author struct {
	Author string `json:"author"`
	Score  int64  `json:"score"`
	Count  int64  `json:"count"`
}

// AuthorsPage is a page of the best authors, as they stood at MadeAt. That is zero until the ranking is first made.
type AuthorsPage struct {
	Authors []Author  `json:"authors"`
	Next    string    `json:"next,omitempty"`
	MadeAt  time.Time `json:"made_at,omitzero"`
}

// Authors reads a page of a type's best 1,000 authors: by score, and then by id.
func (c *Client) Authors(ctx context.Context, kind string, page Page) (AuthorsPage, error) {
	return call[AuthorsPage](ctx, c, http.MethodGet, typed("authors", kind), c.acting(page.query(url.Values{})), nil)
}

// AllAuthors walks a type's best authors.
func (c *Client) AllAuthors(ctx context.Context, kind string) iter.Seq2[Author, error] {
	return walk(func(page Page) ([]Author, string, error) {
		p, err := c.Authors(ctx, kind, page)
		return p.Authors, p.Next, err
	})
}

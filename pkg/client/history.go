package client

import (
	"context"
	"net/http"
	"strconv"
	"time"
)

// HistoryOpts picks a history. With neither Item nor Author, it is that of the whole type.
type HistoryOpts struct {
	Item, Author string
	// Days defaults to 30. Only a whole type has more, up to 365.
	Days int
}

// DayScore is the score of the likes that began on a UTC day, such as "2026-03-02", and still stand.
type DayScore struct {
	Day   string `json:"day"`
	Score int64  `json:"score"`
}

// History has each day up to today, oldest first. AsOf is zero for a whole type until the first daily check.
type History struct {
	Days []DayScore `json:"days"`
	AsOf time.Time  `json:"as_of,omitzero"`
}

// History reads the score by day of an item, an author or a type.
func (c *Client) History(ctx context.Context, kind string, opts HistoryOpts) (History, error) {
	query := given(map[string]string{"item": opts.Item, "author": opts.Author})
	if opts.Days != 0 {
		query.Set("days", strconv.Itoa(opts.Days))
	}
	return call[History](ctx, c, http.MethodGet, typed("history", kind), c.acting(query), nil)
}

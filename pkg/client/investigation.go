package client

import (
	"context"
	"net/http"
	"time"
)

// Investigation is about the last 500 likes to arrive on an item, except for its timeline. More says that others came before.
type Investigation struct {
	Item     string `json:"item"`
	LookedAt int    `json:"looked_at"`
	More     bool   `json:"more,omitempty"`
	// Since and Until are as they were asked for.
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until,omitzero"`
	// Newcomers have liked nothing else. A backdated like was dated over a minute before it arrived.
	Visitors  int `json:"visitors"`
	Newcomers int `json:"newcomers"`
	Backdated int `json:"backdated"`
	// Timeline has the oldest stretch first, and each is StepSeconds long. It covers up to 10,000 likes, and is cut if there were more to read.
	TimelineCut bool      `json:"timeline_cut,omitempty"`
	StepSeconds int64     `json:"step_seconds"`
	Timeline    []Stretch `json:"timeline"`
	// Networks and Groups have the largest first, and Likes the last to arrive.
	Networks []NetworkLikes     `json:"networks"`
	Groups   []Group            `json:"groups"`
	Likes    []InvestigatedLike `json:"likes"`
}

// Stretch is how many likes arrived in one step of a timeline.
type Stretch struct {
	From  time.Time `json:"from"`
	Likes int       `json:"likes"`
}

// NetworkLikes is how many likes came from the network with a digest.
type NetworkLikes struct {
	Network string `json:"network"`
	Likes   int    `json:"likes"`
}

// Group is accounts that liked the same items at about the same times. It may be a vote ring, or a club of real fans.
type Group struct {
	Users  []string `json:"users"`
	Items  []string `json:"items"`
	Reason string   `json:"reason"`
}

// InvestigatedLike has no User if it is a visitor's, and no At if it was imported without a time.
type InvestigatedLike struct {
	User      string    `json:"user,omitempty"`
	Reaction  string    `json:"reaction"`
	Held      []string  `json:"held"`
	At        time.Time `json:"at,omitzero"`
	Network   string    `json:"network,omitempty"`
	Newcomer  bool      `json:"newcomer,omitempty"`
	Backdated bool      `json:"backdated,omitempty"`
}

// Suspect is an item in which a scheduled investigation found a group.
type Suspect struct {
	Ref
	FoundAt time.Time `json:"found_at"`
	Reason  string    `json:"reason"`
}

// Suspects has the newest finding first.
type Suspects struct {
	Items []Suspect `json:"items"`
}

// Investigate looks for groups that move together among an item's likers. It changes nothing.
func (c *Client) Investigate(ctx context.Context, ref Ref) (Investigation, error) {
	return c.InvestigateBetween(ctx, ref, time.Time{}, time.Time{})
}

// InvestigateBetween is Investigate for the likes that arrived from since and before until. A zero time leaves that end open.
func (c *Client) InvestigateBetween(ctx context.Context, ref Ref, since, until time.Time) (Investigation, error) {
	query := ref.query()
	for name, at := range map[string]time.Time{"since": since, "until": until} {
		if !at.IsZero() {
			query.Set(name, at.UTC().Format(time.RFC3339Nano))
		}
	}
	return call[Investigation](ctx, c, http.MethodGet, typed("investigate", ref.Type), query, nil)
}

// Suspects lists what the scheduled investigations have found, the newest first.
func (c *Client) Suspects(ctx context.Context) ([]Suspect, error) {
	found, err := call[Suspects](ctx, c, http.MethodGet, "/v1/suspects", nil, nil)
	return found.Items, err
}

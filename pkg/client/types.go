package client

import "time"

// The limits of one request.
const (
	MaxFeedItems   = 100
	MaxFeedLikers  = 5
	MaxImportRows  = 1000
	MaxImportBytes = 2 << 20
)

// Ref names an item.
type Ref struct {
	Type string `json:"type"`
	Item string `json:"item"`
}

// Result is the answer to a like or an unlike: the state that stands.
// Count and Changed are nil if the write is safely queued but the earlier state was not known.
type Result struct {
	Item     string `json:"item"`
	Liked    bool   `json:"liked"`
	Reaction string `json:"reaction,omitempty"`
	Count    *int64 `json:"count,omitempty"`
	Changed  *bool  `json:"changed,omitempty"`
}

// Feed asks for the counts of items of any type, each with up to Likers of its newest likers.
type Feed struct {
	Items  []Ref `json:"items"`
	Likers int   `json:"likers,omitempty"`
}

// Count is an item's likes.
type Count struct {
	Type      string           `json:"type"`
	Item      string           `json:"item"`
	Count     int64            `json:"count"`
	Reactions map[string]int64 `json:"reactions"`
	// Liked is nil unless the request named a user.
	Liked    *bool  `json:"liked,omitempty"`
	Reaction string `json:"reaction,omitempty"`
	// Likers is nil unless they were asked for and the caller may see them.
	Likers []string `json:"likers,omitzero"`
}

// Counts answers a Feed, in the order asked.
type Counts struct {
	Items []Count `json:"items"`
}

// Like is an item that a user likes.
type Like struct {
	Item     string    `json:"item"`
	Reaction string    `json:"reaction"`
	LikedAt  time.Time `json:"liked_at"`
}

// LikesPage is a page of a user's likes, newest first. Next is empty on the last page.
type LikesPage struct {
	Total int64  `json:"total"`
	Items []Like `json:"items"`
	Next  string `json:"next,omitempty"`
}

// Liker is a user who likes an item.
type Liker struct {
	User     string    `json:"user"`
	Reaction string    `json:"reaction"`
	LikedAt  time.Time `json:"liked_at"`
}

// LikersPage is a page of an item's likers, newest first.
type LikersPage struct {
	Total int64   `json:"total"`
	Users []Liker `json:"users"`
	Next  string  `json:"next,omitempty"`
}

// Received is an item that the user wrote.
type Received struct {
	Item    string `json:"item"`
	Count   int64  `json:"count"`
	Unlikes int64  `json:"unlikes"`
}

// ReceivedPage is a page of an author's items. Total is the likes of all their items.
type ReceivedPage struct {
	Total int64      `json:"total"`
	Items []Received `json:"items"`
	Next  string     `json:"next,omitempty"`
}

// Ranked is an item with the net likes that it gained in a window.
type Ranked struct {
	Item  string `json:"item"`
	Score int64  `json:"score"`
}

// Top is a ranking, best first.
type Top struct {
	Items []Ranked `json:"items"`
}

// Authorship is the answer to naming an author.
type Authorship struct {
	Item   string `json:"item"`
	Author string `json:"author"`
}

// Config is what a stack accepts. The first reaction is the default.
type Config struct {
	Types     []string `json:"types"`
	Reactions []string `json:"reactions"`
}

// Problem is an error's body, as in RFC 9457.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
}

package client

import "time"

// The limits of one request.
const (
	MaxFeedItems   = 100
	MaxFeedLikers  = 5
	MaxAmong       = 100
	MaxImportRows  = 1000
	MaxImportBytes = 2 << 20
)

// Ref names an item.
type Ref struct {
	Type string `json:"type"`
	Item string `json:"item"`
}

// Result is the answer to a like or an unlike: the state that stands.
// Count, Score and Changed are nil if the write is safely queued but the earlier state was not known.
// On a private type Count and Score are always nil.
type Result struct {
	Item     string `json:"item"`
	Liked    bool   `json:"liked"`
	Reaction string `json:"reaction,omitempty"`
	// Held has all the reactions that the user holds, in the type's order.
	Held    []string `json:"held,omitempty"`
	Count   *int64   `json:"count,omitempty"`
	Score   *int64   `json:"score,omitempty"`
	Changed *bool    `json:"changed,omitempty"`
	// Reactions is set whenever Count is.
	Reactions map[string]int64 `json:"reactions,omitzero"`
}

// Feed asks for the counts of items of any type, each with up to Likers of its newest likers.
type Feed struct {
	Items  []Ref `json:"items"`
	Likers int   `json:"likers,omitempty"`
}

// Count is an item's likes: Count is people, and Score the sum of each reaction's count times its weight.
// On a private type only the caller's own state is filled in.
type Count struct {
	Type      string           `json:"type"`
	Item      string           `json:"item"`
	Count     int64            `json:"count"`
	Score     int64            `json:"score"`
	Reactions map[string]int64 `json:"reactions"`
	// Liked is nil unless the request named a user.
	Liked    *bool    `json:"liked,omitempty"`
	Reaction string   `json:"reaction,omitempty"`
	Held     []string `json:"held,omitempty"`
	// Likers is nil unless they were asked for and the caller may see them.
	Likers []string `json:"likers,omitzero"`
	// Locked says that likes and unlikes are refused.
	Locked bool `json:"locked,omitempty"`
}

// Counts answers a Feed, in the order asked.
type Counts struct {
	Items []Count `json:"items"`
}

// Like is an item that a user likes.
type Like struct {
	Item     string    `json:"item"`
	Reaction string    `json:"reaction"`
	Held     []string  `json:"held"`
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
	Held     []string  `json:"held"`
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
	Score   int64  `json:"score"`
	Unlikes int64  `json:"unlikes"`
}

// ReceivedPage is a page of an author's items. Total is the likes of all their items, and Score their score.
type ReceivedPage struct {
	Total int64      `json:"total"`
	Score int64      `json:"score"`
	Items []Received `json:"items"`
	Next  string     `json:"next,omitempty"`
}

// Claim asks that a visitor's likes become the caller's.
type Claim struct {
	// Visitor is their secret.
	Visitor string `json:"visitor"`
}

// Authorship is the answer to Describe.
type Authorship struct {
	Item    string    `json:"item"`
	Author  string    `json:"author,omitempty"`
	Parent  string    `json:"parent,omitempty"`
	Created time.Time `json:"created,omitzero"`
	Circle  *string   `json:"circle,omitempty"`
	// Job is set with Hidden or Locked. With both it is the lock's, and names the act of the two.
	Hidden *bool  `json:"hidden,omitempty"`
	Locked *bool  `json:"locked,omitempty"`
	Job    string `json:"job,omitempty"`
}

// Item is what is stored of an item. What has not been set is empty.
type Item struct {
	Item    string    `json:"item"`
	Author  string    `json:"author,omitempty"`
	Parent  string    `json:"parent,omitempty"`
	Created time.Time `json:"created,omitzero"`
	Circle  string    `json:"circle,omitempty"`
	Hidden  bool      `json:"hidden"`
	Locked  bool      `json:"locked"`
	// MergedInto is the item that has its likes now.
	MergedInto string `json:"merged_into,omitempty"`
}

// Config is what a stack accepts. Reactions are those of a type that names none of its own.
type Config struct {
	Types     []string              `json:"types"`
	Reactions []string              `json:"reactions"`
	ByType    map[string]TypeConfig `json:"by_type"`
	// Grant is "admin", "moderate" or "view" for a caller who may use the console. Only they are told the site's Origins.
	Grant   string   `json:"grant,omitempty"`
	Origins []string `json:"origins,omitempty"`
}

// TypeConfig is how one type is liked. The first reaction is the default.
type TypeConfig struct {
	Reactions []string         `json:"reactions"`
	Weights   map[string]int64 `json:"weights"`
	// Any makes every emoji a reaction that weighs 1, and Custom every name such as :party_parrot:. Reactions then has only the default.
	Any      bool `json:"any,omitempty"`
	Custom   bool `json:"custom,omitempty"`
	Several  bool `json:"several"`
	Private  bool `json:"private"`
	Visitors bool `json:"visitors"`
	// Likers, Top and Lists say who may read an item's likers, the rankings, and another user's likes.
	Likers string `json:"likers"`
	Top    string `json:"top"`
	Lists  string `json:"lists"`
	// Sorts are those that the type has beside ByScore.
	Sorts []string `json:"sorts,omitempty"`
	// NoSelf refuses an author's like of their own item, and KnownOnly any like of an item that has not been named.
	NoSelf    bool `json:"no_self,omitempty"`
	KnownOnly bool `json:"known_only,omitempty"`
	// Networks keeps a digest of each like's network.
	Networks bool `json:"networks,omitempty"`
	// Inbox tells authors of the likes of their items.
	Inbox bool `json:"inbox,omitempty"`
}

// Of returns a type's settings. One that the stack no longer has, which an export may name, gets the default reactions.
func (c Config) Of(kind string) TypeConfig {
	if t, found := c.ByType[kind]; found {
		return t
	}
	return TypeConfig{Reactions: c.Reactions}
}

// Problem is an error's body, as in RFC 9457.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	// Code is set where a rule refused the request: one of the Code constants.
	Code string `json:"code,omitempty"`
	// Now comes with CodeChanged, and says how things stand.
	Now *Recount `json:"now,omitempty"`
}

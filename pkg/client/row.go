package client

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/likes/likes/pkg/internal/surrogate"
)

// A row is written in format RowFormat, unless it needs something of a later one, up to LatestRowFormat.
const (
	RowFormat       = 1
	LatestRowFormat = 4
)

// The kinds of Row besides a like or an unlike, whose Kind is empty.
const (
	KindAuthor = "author"
	KindBlock  = "block"
	// KindItem names an item and, with ItemCreatedAt, dates it.
	KindItem = "item"
	// KindParent puts an item under a parent.
	KindParent = "parent"
	// KindTotal sets an item's opening total of a reaction: likes from before, whose users are not known.
	KindTotal = "total"
	// KindUnlikes raises the number of times that an item was unliked to Count.
	KindUnlikes = "unlikes"
	// KindErasure and KindDeletion keep out all that a user did, or that was done to an item, up to At.
	KindErasure  = "erasure"
	KindDeletion = "deletion"
	// KindUnblock lifts every block of the user with Key that is not later than At.
	KindUnblock = "unblock"
	// KindLock locks an item. With Removed, this kind and the two below are undone.
	KindLock = "lock"
	// KindAuthorBlock has Author block User. An export gives AuthorKey and Key in their places.
	KindAuthorBlock = "author_block"
	// KindRemoval is the removal that Job made. It hides the likes whose Removals name it, and any by the users in Keys.
	KindRemoval = "removal"
	// KindCircle puts an item in Circle, KindHidden hides it, and KindMember puts User in Circle. Removed undoes each.
	KindCircle = "circle"
	KindHidden = "hidden"
	KindMember = "member"
	// KindUserMerge and KindItemMerge merge a user, or an item, into Into.
	KindUserMerge = "user_merge"
	KindItemMerge = "item_merge"
	// KindInboxSeen marks a user's inbox as seen up to At.
	KindInboxSeen = "inbox_seen"
)

// Row is a line of an import or an export: a like, an unlike, or one of the kinds above.
type Row struct {
	Kind string
	Type string
	Item string
	User string
	// Reaction is the stack's default if it is empty.
	Reaction string
	// Unlike is written as "reaction":null.
	Unlike bool
	// At is the version. A row without one loses to every change that has one.
	At time.Time
	// LikedAt is when the like began, where that is before At.
	LikedAt time.Time
	Author  string
	Reason  string
	// Removed takes away Reaction alone. Added leaves the user's other reactions even on a type that takes only one.
	Removed, Added bool
	// Visitor stands in User's place on a visitor's like, and Key on an erasure or an unblock. An export gives both.
	Visitor, Key string
	Parent       string
	Count        int64
	// Retired lets the row name a type or a reaction that the stack does not offer. An export sets it where it is needed.
	Retired bool
	// ItemCreatedAt is the item's date, which the sort hot goes by.
	ItemCreatedAt time.Time
	// Until is when a block ends.
	Until time.Time
	// Network is the digest of a like's network, where its type keeps one.
	Network        string
	AuthorKey, Job string
	// Removals has ids of jobs, and Keys has users' keys.
	Removals, Keys []string
	// Criteria tell what a removal matched, if it did not only name users.
	Criteria *RowCriteria
	// Uncounted marks a like that a block or a removal keeps out, and is written as "counts":false. An import goes by their rows.
	Uncounted bool
	// ByAdmin marks a block, a lock or a removal, or its undoing, that moderators may not reverse.
	ByAdmin bool
	// Circle goes on a row of KindCircle, KindMember or KindItem.
	Circle string
	Into   string
	// ClearedAt is, on a merge, when the old id was last erased or deleted before it.
	ClearedAt time.Time
	// Value is what a row says if its kind has no field of its own for that.
	Value string
}

// RowCriteria are those of a Removal, with its users' keys in place of their ids.
type RowCriteria struct {
	Keys     []string  `json:"keys,omitempty"`
	Network  string    `json:"network,omitempty"`
	Visitors bool      `json:"visitors,omitempty"`
	Reaction string    `json:"reaction,omitempty"`
	Since    time.Time `json:"since,omitzero"`
	Until    time.Time `json:"until,omitzero"`
}

// formatOfKind has the format that brought each kind of row, up to 3.
var formatOfKind = map[string]int{
	"": 1, KindAuthor: 1, KindBlock: 1,
	KindParent: 2, KindTotal: 2, KindUnlikes: 2, KindErasure: 2, KindDeletion: 2,
	KindUnblock: 3, KindItem: 3, KindLock: 3, KindAuthorBlock: 3, KindRemoval: 3,
}

// Format is the least format whose reader would store the row rightly.
func (r Row) Format() int {
	format := cmp.Or(formatOfKind[r.Kind], LatestRowFormat)
	switch {
	case r.Circle != "":
		return max(format, 4)
	case !r.ItemCreatedAt.IsZero(), !r.Until.IsZero(), len(r.Removals) > 0:
		return max(format, 3)
	case r.Removed, r.Added, r.Visitor != "", r.Parent != "":
		return max(format, 2)
	}
	return format
}

func (r Row) hasCount() bool { return r.Kind == KindTotal || r.Kind == KindUnlikes }

type wireRow struct {
	Format    int             `json:"v"`
	Kind      string          `json:"kind,omitempty"`
	Type      string          `json:"type,omitempty"`
	Item      string          `json:"item,omitempty"`
	User      string          `json:"user,omitempty"`
	Reaction  json.RawMessage `json:"reaction,omitempty"`
	At        string          `json:"at,omitempty"`
	LikedAt   string          `json:"liked_at,omitempty"`
	Author    string          `json:"author,omitempty"`
	Reason    string          `json:"reason,omitempty"`
	Removed   bool            `json:"removed,omitempty"`
	Added     bool            `json:"added,omitempty"`
	Visitor   string          `json:"visitor,omitempty"`
	Key       string          `json:"key,omitempty"`
	Parent    string          `json:"parent,omitempty"`
	Count     *int64          `json:"count,omitempty"`
	Retired   bool            `json:"retired,omitempty"`
	Created   string          `json:"item_created_at,omitempty"`
	Until     string          `json:"until,omitempty"`
	Network   string          `json:"network,omitempty"`
	AuthorKey string          `json:"author_key,omitempty"`
	Job       string          `json:"job,omitempty"`
	Removals  string          `json:"removals,omitempty"`
	Keys      string          `json:"keys,omitempty"`
	Criteria  *RowCriteria    `json:"criteria,omitempty"`
	Counts    *bool           `json:"counts,omitempty"`
	ByAdmin   bool            `json:"by_admin,omitempty"`
	Circle    string          `json:"circle,omitempty"`
	Into      string          `json:"into,omitempty"`
	ClearedAt string          `json:"cleared_at,omitempty"`
	Value     string          `json:"value,omitempty"`
}

var (
	jsonNull       = json.RawMessage("null")
	errRowTooLarge = fmt.Errorf("the row is larger than %d bytes", MaxImportBytes)
)

// MarshalJSON writes the row in the least format that can say it.
func (r Row) MarshalJSON() ([]byte, error) {
	for _, text := range []string{r.Item, r.User, r.Author, r.Reason, r.Parent, r.Circle, r.Into, r.Value} {
		// JSON would turn it into another text.
		if !utf8.ValidString(text) {
			return nil, fmt.Errorf("%.64q is not valid UTF-8", text)
		}
	}
	w := wireRow{
		Format: r.Format(), Kind: r.Kind, Type: r.Type, Item: r.Item, User: r.User, At: formatTime(r.At), LikedAt: formatTime(r.LikedAt),
		Author: r.Author, Reason: r.Reason, Removed: r.Removed, Added: r.Added, Visitor: r.Visitor, Key: r.Key, Parent: r.Parent,
		Retired: r.Retired, Created: formatTime(r.ItemCreatedAt), Until: formatTime(r.Until),
		Network: r.Network, AuthorKey: r.AuthorKey, Job: r.Job,
		Removals: strings.Join(r.Removals, " "), Keys: strings.Join(r.Keys, " "),
		Criteria: r.Criteria, ByAdmin: r.ByAdmin, Circle: r.Circle, Into: r.Into, ClearedAt: formatTime(r.ClearedAt), Value: r.Value,
	}
	if r.Uncounted {
		w.Counts = new(false)
	}
	if r.hasCount() {
		w.Count = &r.Count
	}
	var err error
	if r.Unlike {
		w.Reaction = jsonNull
	} else if r.Reaction != "" {
		if w.Reaction, err = json.Marshal(r.Reaction); err != nil {
			return nil, err
		}
	}
	return json.Marshal(w)
}

// UnmarshalJSON reads a row. Its errors name the field at fault.
func (r *Row) UnmarshalJSON(data []byte) error {
	var w wireRow
	if err := json.Unmarshal(data, &w); err != nil {
		wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
		switch {
		case ok && wrong.Field == "":
			return fmt.Errorf("a row must be a JSON object, not a JSON %s", wrong.Value)
		case ok && wrong.Field == "count":
			return fmt.Errorf("count must be a whole number, not the JSON %.40s", wrong.Value)
		case ok:
			return fmt.Errorf("%s must be a JSON %s, not a JSON %s", wrong.Field, wrong.Type, wrong.Value)
		}
		return err
	}
	if err := surrogate.Check(data); err != nil {
		return fmt.Errorf("the row %w", err)
	}
	if w.Format > LatestRowFormat {
		return fmt.Errorf("the row has format %d; this release reads up to %d", w.Format, LatestRowFormat)
	}
	*r = Row{Kind: w.Kind, Type: w.Type, Item: w.Item, User: w.User, Author: w.Author, Reason: w.Reason, Retired: w.Retired}
	r.Removed, r.Added, r.Visitor, r.Key, r.Parent = w.Removed, w.Added, w.Visitor, w.Key, w.Parent
	r.Network, r.AuthorKey, r.Job = w.Network, w.AuthorKey, w.Job
	r.Removals, r.Keys = words(w.Removals), words(w.Keys)
	r.Criteria, r.ByAdmin, r.Value = w.Criteria, w.ByAdmin, w.Value
	r.Circle, r.Into = w.Circle, w.Into
	r.Uncounted = w.Counts != nil && !*w.Counts
	if r.hasCount() && w.Count == nil {
		return errors.New("count is missing")
	} else if r.hasCount() {
		r.Count = *w.Count
	}
	r.Unlike = bytes.Equal(w.Reaction, jsonNull)
	if w.Reaction != nil && json.Unmarshal(w.Reaction, &r.Reaction) != nil {
		return errors.New("reaction must be a JSON string, or null for an unlike")
	}
	return errors.Join(
		parseTime("at", w.At, &r.At), parseTime("liked_at", w.LikedAt, &r.LikedAt),
		parseTime("item_created_at", w.Created, &r.ItemCreatedAt), parseTime("until", w.Until, &r.Until),
		parseTime("cleared_at", w.ClearedAt, &r.ClearedAt),
	)
}

// words is nil for an empty text, so that a row is read back as it was written.
func words(text string) []string { return slices.Collect(strings.FieldsSeq(text)) }

func formatTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

func parseTime(field, text string, out *time.Time) (err error) {
	if text == "" {
		return nil
	}
	if *out, err = time.Parse(time.RFC3339, text); err != nil {
		return fmt.Errorf("%s %.64q is not an RFC 3339 time", field, text)
	}
	return nil
}

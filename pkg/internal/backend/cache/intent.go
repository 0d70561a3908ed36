package cache

import (
	"slices"
	"time"

	"github.com/likes/likes/pkg/internal/model"
)

// intentLife outlasts the consumer function, so an intent is there for as long as its own settle may come.
const intentLife = 70 * time.Second

// intent is what a commit will mean for the cache. It is put in Redis before the commit and deleted
// after the settle. So whoever reads a row of that commit in between can do the settle themselves,
// and the cache never holds a change in a counter and in a pending entry at once.
type intent struct {
	Commit model.CommitID
	After  []model.CommitID
	Items  []*itemNews
	Lists  []*listNews
}

// MarshalText has an intent spell an entry as a hash does.
func (e Entry) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (e *Entry) UnmarshalText(text []byte) error {
	*e = parseEntry(string(text))
	return nil
}

type itemNews struct {
	Key     string
	Shards  map[int]model.ShardSummary
	Entries map[string]Entry
}

func (n itemNews) fields() (fields []string) {
	for number := range n.Shards {
		fields = append(fields, shardField(number))
	}
	for owner := range n.Entries {
		fields = append(fields, entryPrefix+owner)
	}
	return fields
}

type listNews struct {
	Key     model.ListKey
	From    int64
	Summary Summary
	Live    bool `json:",omitzero"`
	Entries map[string]Entry
}

func (c *Cache) intentOf(s model.Settlement) intent {
	in := intent{Commit: s.Commit, After: c.recent(s.After)}
	items, lists := map[model.Ref]*itemNews{}, map[model.ListKey]*listNews{}
	item := func(ref model.Ref) *itemNews {
		if items[ref] == nil {
			items[ref] = &itemNews{Key: c.ItemKey(ref), Shards: map[int]model.ShardSummary{}, Entries: map[string]Entry{}}
			in.Items = append(in.Items, items[ref])
		}
		return items[ref]
	}
	for _, row := range s.Shards {
		item(row.Ref).Shards[row.Number] = row.Summary()
	}
	for _, l := range s.Lists {
		key := model.ListKey{Owner: l.User.Key, Type: l.Type}
		lists[key] = &listNews{Key: key, From: l.From, Summary: summaryOf(l.User, l.Type), Entries: map[string]Entry{}}
		in.Lists = append(in.Lists, lists[key])
	}
	for _, edge := range s.Edges {
		e := EntryOf(edge.Edge).Learn(Entry{Done: edge.Done})
		item(edge.Ref).Entries[string(edge.Owner)] = e
		if list := lists[model.ListKey{Owner: edge.Owner, Type: edge.Type}]; list != nil {
			list.Entries[edge.Item], list.Live = e, list.Live || edge.Live
		}
	}
	return in
}

// recent returns, once each, those of commits whose intent may still be in Redis.
func (c *Cache) recent(commits []model.CommitID) (recent []model.CommitID) {
	oldest := c.now() - intentLife.Microseconds()
	for _, id := range commits {
		if id.At() > oldest && !slices.Contains(recent, id) {
			recent = append(recent, id)
		}
	}
	return recent
}

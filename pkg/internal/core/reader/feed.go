package reader

import (
	"context"

	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/like"
)

// Detail is how much is wanted of what anyone may learn of an item. Each includes those before it.
type Detail int

// The details.
const (
	Nothing Detail = iota
	WithCount
	WithShards
	WithLikers
)

// NewestLikers covers a first page of the default size, and tells whether another follows.
const NewestLikers = 21

// Wanted is an item, and what the caller is to learn of it.
type Wanted struct {
	model.Ref
	Detail Detail
	Own    bool
	// MayLag lets the count miss what others did in the last second, which halves the cost of reading it from the store.
	MayLag bool
}

// Public is what its audience may learn of an item, as far as its Detail goes. Requests share it, so nothing may change it.
type Public struct {
	Detail Detail
	Count  model.Count
	model.Governed
	Shards *model.Shards
	Likers []model.Listed
}

// IsKnownToAll reports whether anyone can tell the item from an id that is made up.
func (p Public) IsKnownToAll() bool { return p.Count.People > 0 && p.Audience.IsEveryone() }

// Own is what the viewer holds on an item.
type Own struct {
	Holding like.Holding
	// Uncounted says that the count leaves it out.
	Uncounted bool
	// ChangedAt is no earlier than the viewer's last change to the item, if they made one in the last few seconds.
	ChangedAt int64
}

// Item is what a reader learns of one item.
type Item struct {
	Public
	Own Own
}

// Feed reads items' counts, and what the viewer holds. An item that is asked for twice must be wanted alike.
func (r *Reader) Feed(ctx context.Context, asked []Wanted, viewer Viewer) ([]Item, error) {
	wanted, placeOf := make([]Wanted, 0, len(asked)), make(map[model.Ref]int, len(asked))
	for _, w := range asked {
		if _, seen := placeOf[w.Ref]; !seen {
			w.MayLag = true
			placeOf[w.Ref], wanted = len(wanted), append(wanted, w)
		}
	}
	items, err := r.Hot.Items(ctx, r.Source, wanted, viewer.Key, r.Clock.Now())
	if err == nil {
		_, err = r.veil(ctx, viewer, items)
	}
	if err != nil {
		return nil, err
	}
	feed := make([]Item, len(asked))
	for i, w := range asked {
		// A list of likes does not say which of them a removal hides.
		if feed[i] = items[placeOf[w.Ref]]; w.Detail >= WithCount && !feed[i].Own.Uncounted && !feed[i].HasRemovals {
			feed[i].Count = feed[i].Count.Including(feed[i].Own.Holding)
		}
	}
	return feed, nil
}

package investigate

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/likes/likes/pkg/internal/clock"
	"github.com/likes/likes/pkg/internal/core/ranking"
	"github.com/likes/likes/pkg/internal/core/rings"
	"github.com/likes/likes/pkg/internal/model"
)

// Every is how often the scout makes a round.
const Every = time.Hour

// A round's budget. It starts no investigation once it has looked at so many likes, or so many items.
const (
	likesPerRound = 1500
	itemsPerRound = 20
)

// risersPerRanking is more than a round can investigate, because most of a ranking was seen by the round before.
const risersPerRanking = 50

// risingWindows has the longest first: where nothing has risen in a week, the others need not be read.
var risingWindows = []string{"week", "day", "hour"}

// Scout investigates the items that are rising fastest, and keeps a list of the suspects. It blocks nobody.
type Scout struct {
	*Investigator
	Rankings ranking.Reader
	Clock    clock.Clock
}

func (s *Scout) watches(kind string) bool {
	t, offered := s.Types[kind]
	return offered && !t.Private
}

// Round starts no investigation that could take it past mostRows, and returns the most that it can have read.
// It writes nothing unless it has investigated something. What it found before a failure is kept.
func (s *Scout) Round(ctx context.Context, mostRows int) (rows int, err error) {
	rising, err := s.rising(ctx)
	if len(rising) == 0 {
		return 0, err
	}
	d, rev, loadErr := s.load(ctx)
	if loadErr != nil {
		return 0, errors.Join(err, loadErr)
	}
	for i, r := range rising {
		rising[i].urgency = d.urgencyOf(r.Ref, r.count)
	}
	// The first of every ranking goes first, then the second, and so on. That way a slow ring on a quiet type gets its turn.
	slices.SortStableFunc(rising, func(a, b riser) int { return cmp.Or(cmp.Compare(b.urgency, a.urgency), a.place-b.place) })
	items, likes, began := 0, 0, s.Clock.Now().UnixMicro()
	for _, r := range rising {
		if items == itemsPerRound || likes >= likesPerRound {
			break
		}
		// An item may be in several rankings, so its urgency is taken anew.
		if d.urgencyOf(r.Ref, r.count) == notDue || rows+mostRowsFor(r.count) > mostRows {
			continue
		}
		rows += mostRowsFor(r.count)
		item, itemErr := s.Store.Items(ctx, r.Ref)
		found, findErr := s.investigate(ctx, r.Ref, d.periodOf(r.Ref), mostScouted)
		// One item's failure must not keep every later round from the items after it.
		if failure := cmp.Or(itemErr, findErr); failure != nil {
			err = errors.Join(err, failure)
		} else {
			d.record(item[0], found.Groups, began)
		}
		items, likes = items+1, likes+len(found.Likes)
	}
	if items == 0 {
		return 0, err
	}
	return rows, errors.Join(err, s.Store.SaveNote(context.WithoutCancel(ctx), suspectsNote, rev, d))
}

// riser is an item with its count, and its place in a window's ranking.
type riser struct {
	model.Ref
	count   int64
	place   int
	urgency urgency
}

// rising returns what it could read, also with an error.
func (s *Scout) rising(ctx context.Context) (rising []riser, err error) {
	for _, kind := range slices.Sorted(maps.Keys(s.Types)) {
		if !s.watches(kind) {
			continue
		}
		for _, window := range risingWindows {
			page, pageErr := s.Rankings.Page(ctx, model.Ranking{Type: kind, By: window}, model.Bookmark{}, risersPerRanking)
			if pageErr != nil {
				err = errors.Join(err, pageErr)
				break
			}
			risen := slices.DeleteFunc(page.Standings, func(st model.Standing) bool { return st.Score < rings.MinAccounts })
			for place, st := range risen {
				rising = append(rising, riser{Ref: model.Ref{Type: kind, Item: st.ID}, count: st.Count, place: place})
			}
			if len(risen) == 0 {
				break
			}
		}
	}
	return rising, err
}

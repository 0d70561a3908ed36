package ranking

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
)

const (
	// noticeLag is how long after its own time a notice may still be stored.
	noticeLag = 12 * time.Second
	// A refresh takes in at most so many notices, and items. The next goes on from there.
	mostNotices, mostItems = 2000, 5000
	// passedNotices is how many notices about other parents a list reads again and again, before its label is saved to pass them.
	passedNotices = 50
	// A rebuild reads notices by the page. Many may name one item, and it reads up to noticesPerItem for each that it can take.
	noticesPage, noticesPerItem = 500, 3
)

// Announce does nothing, as a notice of a commit that fails would be a wasted write.
func (p *Plain) Announce(context.Context, model.Settlement) {}

// Settle leaves a notice of a commit's items, one for each type. If that fails, the rankings miss the change until the next pass.
func (p *Plain) Settle(ctx context.Context, s model.Settlement) (missed error) {
	byType := map[string][]store.ChangedItem{}
	for _, changed := range ChangedIn(s) {
		byType[changed.Head.Type] = append(byType[changed.Head.Type], store.ChangedItem{Item: changed.Head.Item, Parents: changed.Parents})
	}
	for _, kind := range slices.Sorted(maps.Keys(byType)) {
		notice := store.Notice{Position: model.At(p.Clock.Now().UnixMicro(), p.Clock.NewID()[:8]), Items: byType[kind]}
		if err := p.Store.PutNotice(ctx, kind, notice); err != nil {
			telemetry.Log(ctx).Warn("the rankings missed a change", "error", err)
			missed = err
		}
	}
	isUrgent := func(head model.Shard) bool { return slices.Contains(s.Guarded, head.Ref) && !head.HasHadOneAudience() }
	if missed == nil && slices.ContainsFunc(s.Heads, isUrgent) {
		return p.hurry(ctx)
	}
	return missed
}

// noticeMark is how far a list has read the notices. One may be stored a little after its time, so the mark
// stays behind the present, and counts those after it. They are only ever added to: if there are as many as before, none is new.
type noticeMark struct {
	After model.Position `json:"after"`
	Seen  int            `json:"seen"`
}

// orLater moves a mark up to a time, less the lag, if it is before that.
func (m noticeMark) orLater(at int64) noticeMark {
	if after := model.At(max(at-noticeLag.Microseconds(), 0), ""); after > m.After {
		return noticeMark{After: after}
	}
	return m
}

// news is what the notices since a mark say of one ranking.
type news struct {
	ids []string
	// unseen counts the new notices, mark is past them, and more says that there are others still.
	unseen int
	mark   noticeMark
	more   bool
}

func (n news) worthSaving() bool { return n.more || len(n.ids) > 0 || n.unseen > passedNotices }

func (p *Plain) newsSince(ctx context.Context, r model.Ranking, mark noticeMark) (news, error) {
	now := p.Clock.Now().UnixMicro()
	notices, more, err := p.Store.Notices(ctx, r.Type, mark.After, mostNotices)
	n := news{unseen: len(notices) - mark.Seen, mark: mark, more: more}
	if err = store.UnlessBadRows(err); err != nil || n.unseen == 0 && !more {
		return n, err
	}
	n.mark = noticeMark{After: mark.After}.orLater(now)
	for i, notice := range notices {
		for _, changed := range notice.Items {
			if r.Parent == "" || slices.Contains(changed.Parents, r.Parent) {
				n.ids = append(n.ids, changed.Item)
			}
		}
		if notice.Position > n.mark.After {
			n.mark.Seen++
		}
		if last := i == len(notices)-1; more && last || !last && len(n.ids) >= mostItems {
			n.mark, n.more = noticeMark{After: notice.Position}, true
			break
		}
	}
	return n, nil
}

// ChangedSince reads the notices from the latest back, for as long as they are kept.
func (p *Plain) ChangedSince(ctx context.Context, kind string, since int64, most int) (ids []string, reach int64, err error) {
	now := p.Clock.Now().UnixMicro()
	if !p.Noticed {
		return nil, now, nil
	}
	since = max(since, now-store.NoticeLife.Microseconds())
	changed := map[string]bool{}
	reach = now
	for before, read := model.Position(""), 0; len(changed) < most && read < noticesPerItem*most; read += noticesPage {
		notices, err := p.Store.NoticesBefore(ctx, kind, before, noticesPage)
		if err != nil {
			return nil, now, store.UnlessBadRows(err)
		}
		for _, notice := range notices {
			before = notice.Position
			reach, _, _ = before.Split()
			if reach < since {
				break
			}
			for _, item := range notice.Items {
				changed[item.Item] = true
			}
		}
		if reach < since || len(notices) < noticesPage {
			return slices.Collect(maps.Keys(changed)), since, nil
		}
	}
	return slices.Collect(maps.Keys(changed)), reach, nil
}

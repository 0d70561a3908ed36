package ranking

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/core/lease"
	"github.com/likes/likes/pkg/internal/core/limits"
	"github.com/likes/likes/pkg/internal/model"
)

const (
	// Lease is how long one reader is left to bring a ranking up to date.
	Lease = 8 * time.Second
	// fewChildren is the most items under a parent that every reader ranks anew, as that costs less than a saved list.
	fewChildren = 20
	// A list is not looked over again for restPerItem, up to longestRest, since saving it costs by its length.
	restPerItem = 20 * time.Millisecond
	longestRest = 45 * time.Second
	// stalest is the oldest that a list may be, to be read while another refreshes it.
	stalest = time.Minute
)

// ErrRebuilding is for a reader who has waited too long for another's rebuild.
var ErrRebuilding = errors.New("the ranking is being rebuilt; try again")

// Reader reads the rankings of items, wherever they are kept.
type Reader interface {
	Page(ctx context.Context, r model.Ranking, from model.Bookmark, limit int) (Page, error)
}

// Plain keeps each ranking that is read as a list in the store. The reader who finds one out of date takes in the items that have changed.
type Plain struct {
	*Ranker
	Limit *limits.Reads
	// Noticed says that every commit leaves a notice. Without those, a list that is out of date is rebuilt.
	Noticed bool
}

// freshness is how far a saved ranking has followed its items.
type freshness struct {
	RefreshedAt int64      `json:"refreshed_at,omitempty"`
	FadeAt      int64      `json:"fade_at,omitempty"`
	LeasedUntil int64      `json:"leased_until,omitempty"`
	Notices     noticeMark `json:"notices,omitzero"`
	// PassRev is the revision of the pass's note that the list has caught up with.
	PassRev int64 `json:"pass_rev,omitempty"`
	// KnownSince is that of the last rebuild.
	KnownSince int64 `json:"known_since,omitempty"`
}

// Page reads part of a ranking. Of the readers who find it out of date, one refreshes it. The others read it as it is or, if it is too old, wait.
func (p *Plain) Page(ctx context.Context, r model.Ranking, from model.Bookmark, limit int) (page Page, err error) {
	// A parent can be made up.
	if _, err := limits.ChargeFor(ctx, p.Limit, r); err != nil {
		return page, err
	}
	read := &savedRead{plain: p, ranking: r, from: from, wanted: limit + 1}
	usable, err := lease.Await(ctx, p.Clock, Lease+time.Second, read)
	if !usable || err != nil {
		return page, cmp.Or(err, ErrRebuilding)
	}
	page = BoundsOf(r).PageOf(read.standings, from, limit, read.listed)
	page.Partial = r.IsPartial(read.shelf.KnownSince, p.Clock.Now().UnixMicro())
	if !p.Noticed {
		err = p.checkAudiences(ctx, r, page.Standings)
	}
	return page, err
}

// checkAudiences brings up to date who may see the items of a list that hears of no change.
func (p *Plain) checkAudiences(ctx context.Context, r model.Ranking, saved []model.Standing) error {
	fresh, err := p.Standings(ctx, r, IDs(saved, false))
	byID := map[string]model.Standing{}
	for _, standing := range fresh {
		byID[standing.ID] = standing
	}
	for i, standing := range saved {
		saved[i].Audience, saved[i].Out = byID[standing.ID].Audience, byID[standing.ID].Out
	}
	return err
}

// savedRead is one request's read of at least so many of the standings after a bookmark.
type savedRead struct {
	plain   *Plain
	ranking model.Ranking
	from    model.Bookmark
	wanted  int

	shelf *shelf
	work  work
	// standings is what was read, and listed how many the list has.
	standings []model.Standing
	listed    int
}

func (s *savedRead) Look(ctx context.Context) (_ lease.Finding, err error) {
	p, r := s.plain, s.ranking
	if s.shelf, err = openShelf(ctx, p.Store, "ranking#"+r.Digest()); err != nil {
		return 0, err
	}
	sh := s.shelf
	if r.Parent != "" && sh.rev == 0 {
		if few, err := p.Store.Children(ctx, r.Type, r.Parent, fewChildren+1); err != nil || len(few) <= fewChildren {
			news, readErr := p.Standings(ctx, r, few)
			s.standings, s.listed = following(list{}.with(news, fewChildren).standings, s.from), len(few)
			return lease.Usable, cmp.Or(err, readErr)
		}
	}
	if s.work, err = p.workOn(ctx, r, sh); err != nil {
		return 0, err
	}
	now := p.Clock.Now().UnixMicro()
	leased := now < sh.LeasedUntil
	if sh.Basis == p.basis(r) && (leased && !s.work.urgent && now < sh.RefreshedAt+stalest.Microseconds() || !s.work.any()) {
		s.listed = sh.Length
		if s.standings, err = sh.read(ctx, s.from, s.wanted); !errors.Is(err, errTorn) {
			return lease.Usable, err
		}
	}
	return sh.takeLease(ctx, now)
}

func (s *savedRead) Renew(ctx context.Context) (usable bool, err error) {
	refreshed, err := s.plain.refresh(ctx, s.ranking, s.shelf, s.work)
	if store.Contended(err) {
		return false, nil
	}
	s.standings, s.listed = following(refreshed.standings, s.from), len(refreshed.standings)
	// A list that was too far behind to catch up in one go has no time yet.
	return s.shelf.RefreshedAt != 0, err
}

// basis changes with whatever makes a saved list wrong at a stroke.
func (p *Plain) basis(r model.Ranking) string {
	return fmt.Sprint(p.Types[r.Type].WeightsID(), " ", p.Noticed)
}

// work is what a saved list lacks.
type work struct {
	rebuild, fade bool
	news          news
	// urgent says that an item's audience may have changed, so the list is not to be read as it is.
	urgent  bool
	passRev int64
	// followedSince is since when the list has followed every change. After a rebuild it is that one's KnownSince.
	followedSince int64
}

func (w work) any() bool { return w.rebuild || w.fade || w.urgent || w.news.worthSaving() }

func (p *Plain) workOn(ctx context.Context, r model.Ranking, sh *shelf) (w work, err error) {
	last, passRev, err := p.lastPass(ctx)
	if err != nil {
		return w, err
	}
	now, rest := p.Clock.Now().UnixMicro(), longestRest
	if p.Noticed {
		rest = min(rest, time.Duration(sh.Length)*restPerItem)
	}
	w.passRev, w.urgent = passRev, p.Noticed && passRev != sh.PassRev
	rested := w.urgent || now >= sh.RefreshedAt+rest.Microseconds()
	w.rebuild, w.fade = sh.Basis != p.basis(r) || sh.MadeAt < last.EndedAt || rested && !p.Noticed, now >= sh.FadeAt
	w.followedSince = max(sh.KnownSince, last.Began)
	if sh.Basis != p.basis(r) || !p.Noticed || w.fade && p.MayHideRisers(r, sh.Length) {
		w.rebuild, w.followedSince = w.rebuild || w.fade, now
	}
	if w.news.mark = sh.Notices; p.Noticed && (rested || w.rebuild) {
		// Whatever changed before the last pass began is in its shortlist.
		w.news, err = p.newsSince(ctx, r, sh.Notices.orLater(last.Began))
	}
	return w, err
}

// refresh does the work on a leased list, and saves it.
func (p *Plain) refresh(ctx context.Context, r model.Ranking, sh *shelf, w work) (list, error) {
	began := p.Clock.Now().UnixMicro()
	sh.LeasedUntil = 0
	before, err := sh.readAll(ctx)
	if sh.Save == "" {
		w.rebuild, w.followedSince = true, began
	}
	var after list
	if err == nil {
		after, err = p.do(ctx, r, before, &w)
	}
	if err != nil {
		// The next reader need not wait out the lease.
		return list{}, errors.Join(err, sh.saveLabel(context.WithoutCancel(ctx)))
	}
	sh.Notices, sh.RefreshedAt = w.news.mark, 0
	if !w.news.more {
		sh.RefreshedAt, sh.PassRev = began, w.passRev
	}
	if w.rebuild || w.fade {
		sh.FadeAt = FadeAt(r, began)
	}
	if w.rebuild {
		sh.Basis, sh.MadeAt, sh.KnownSince = p.basis(r), began, w.followedSince
	} else if reflect.DeepEqual(before, after) {
		return after, sh.saveLabel(ctx)
	}
	return after, sh.save(ctx, after)
}

// do reads again the items that have changed or faded. It rebuilds the list if that was asked for or if it has run short, and then says so in w.
func (p *Plain) do(ctx context.Context, r model.Ranking, l list, w *work) (list, error) {
	bounds, ids := BoundsOf(r), w.news.ids
	began := p.Clock.Now().UnixMicro()
	if !w.rebuild {
		if w.fade {
			ids = append(ids, IDs(l.standings, true)...)
		}
		standings, err := p.Standings(ctx, r, ids)
		if l, ids = l.with(standings, bounds.Kept), nil; err != nil || !l.runShort(bounds) {
			return l, err
		}
		w.rebuild = true
	}
	rebuilt, err := p.Rebuild(ctx, r, Former{append(ids, IDs(l.standings, false)...), l.cut, w.followedSince}, p)
	if rebuilt.SawAll && w.news.more {
		w.news = news{mark: noticeMark{}.orLater(began)}
	}
	w.followedSince = rebuilt.KnownSince
	return list{cut: rebuilt.Cut}.with(rebuilt.Standings, bounds.Kept), err
}

// Keep has nothing to do: a saved list waits for its next reader.
func (p *Plain) Keep(context.Context) error { return nil }

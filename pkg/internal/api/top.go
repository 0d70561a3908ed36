package api

import (
	"cmp"
	"slices"
	"strings"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/core/ranking"
	"github.com/likes/likes/pkg/internal/model"
)

// ranking is the one that the request names.
func (r *request) ranking() (model.Ranking, error) {
	parent, err := r.optionalID("parent")
	sort, sortErr := r.word("sort")
	window, windowErr := r.word("window")
	err = cmp.Or(err, sortErr, windowErr)
	if window == "" && sort == "" {
		window = string(client.Day)
	}
	sort = cmp.Or(sort, model.SortScore)
	bySort, byWindow := model.Ranking{Type: r.kind.Name, Parent: parent, By: sort}, model.Ranking{Type: r.kind.Name, Parent: parent, By: window}
	_, windowed := byWindow.Window()
	switch sorts := append([]string{model.SortScore}, r.kind.Sorts...); {
	case err != nil:
		return bySort, err
	case !slices.Contains(sorts, sort):
		return bySort, badRequest("sort %.32q is not one of %s; for another, add it to the sorts of the type %s in likes.yaml", sort, strings.Join(sorts, ", "), r.kind.Name)
	case window == "" || window == string(client.AllTime):
		return bySort, nil
	case !windowed:
		return bySort, badRequest("window %.32q is not one of hour, day, week, month, all", window)
	case sort != model.SortScore:
		return bySort, badRequest("sort=%s needs window=all", sort)
	}
	return byWindow, nil
}

// gain is an item in a window's ranking, which knows no count and no rank.
type gain struct {
	Item  string `json:"item"`
	Score int64  `json:"score"`
}

type gainsPage struct {
	Items   []gain `json:"items"`
	Next    string `json:"next,omitempty"`
	Partial bool   `json:"partial,omitempty"`
}

func (a *API) top(r *request) (any, error) {
	asked, err := r.ranking()
	l := list{"top", asked.Type, asked.Parent}
	if asked.By != model.SortScore {
		l = append(l, asked.By)
	}
	from, limit, pageErr := r.rankingPage(l)
	if err = cmp.Or(err, pageErr); err != nil {
		return nil, err
	}
	page, err := ranking.Sifted(r.ctx, a.Rankings, asked, from, limit, func(audiences []model.Audience) ([]bool, error) {
		return a.Reader.Sees(r.ctx, a.viewer(r), audiences)
	})
	if _, windowed := asked.Window(); windowed {
		gains := convert(page.Standings, func(s model.Standing) gain { return gain{Item: s.ID, Score: s.Score} })
		return gainsPage{Items: gains, Partial: page.Partial, Next: l.bookmarkCursor(page.Next)}, err
	}
	return client.RankPage{Partial: page.Partial, Next: l.bookmarkCursor(page.Next), Items: convert(page.Standings, func(s model.Standing) client.Rank {
		return client.Rank{Item: s.ID, Score: s.Score, Count: s.Count, Rank: s.Rank}
	})}, err
}

func (a *API) authors(r *request) (any, error) {
	l := list{"authors", r.kind.Name}
	from, limit, err := r.rankingPage(l)
	if err != nil {
		return nil, err
	}
	page, err := a.Authors.Authors(r.ctx, r.kind.Name, from, limit)
	return client.AuthorsPage{MadeAt: model.Time(page.MadeAt), Next: l.bookmarkCursor(page.Next), Authors: convert(page.Standings, func(s model.Standing) client.Author {
		return client.Author{Author: s.ID, Score: s.Score, Count: s.Count}
	})}, err
}

// rankingPage reads the limit and the cursor of a ranking.
func (r *request) rankingPage(l list) (model.Bookmark, int, error) {
	limit, err := r.limit()
	from, cursorErr := l.bookmark(r.query.Get("cursor"))
	return from, limit, cmp.Or(err, cursorErr)
}

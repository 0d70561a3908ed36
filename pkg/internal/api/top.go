package api

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/backend/cache"
)

func (a *API) top(r *request) (any, error) {
	limit, err := r.limit()
	parent, parentErr := r.optionalID("parent")
	if err = cmp.Or(r.mayRead(r.kind, r.kind.Top), err, parentErr); err != nil {
		return nil, err
	}
	if a.Rankings.Cache == nil {
		return nil, refuse(http.StatusServiceUnavailable, "a small stack has no rankings")
	}
	name := cmp.Or(r.query.Get("window"), string(client.Day))
	window := slices.IndexFunc(cache.Windows, func(w cache.Window) bool { return w.Name == name })
	switch {
	case name == string(client.AllTime):
		return a.topOfAllTime(r, parent, limit)
	case window < 0:
		return nil, badRequest("window %.32q is not one of hour, day, week, all", name)
	case parent != "":
		return nil, badRequest("parent needs window=all")
	}
	best, err := a.Rankings.Cache.Top(r.ctx, r.kind.Name, cache.Windows[window], limit)
	return client.Top{Items: convert(best, func(e cache.Ranked) client.Ranked { return client.Ranked(e) })}, err
}

func (a *API) topOfAllTime(r *request, parent string, limit int) (any, error) {
	l := list{"top", r.kind.Name, parent}
	offset, err := l.offset(r.query.Get("cursor"))
	if err != nil {
		return nil, err
	}
	page, more, err := a.Rankings.Page(r.ctx, r.kind.Name, parent, offset, limit)
	answer := client.RankingPage{Items: convert(page, func(s cache.Standing) client.Standing {
		return client.Standing{Item: s.Item, Score: s.Score, Count: s.Count}
	})}
	if more {
		answer.Next = l.seal(strconv.Itoa(offset + len(page)))
	}
	return answer, err
}

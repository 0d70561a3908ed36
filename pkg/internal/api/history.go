package api

import (
	"cmp"
	"strconv"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/model"
)

func (a *API) history(r *request) (any, error) {
	item, itemErr := r.optionalID("item")
	author, authorErr := r.optionalID("author")
	days, daysErr := r.days(item == "" && author == "")
	if err := cmp.Or(itemErr, authorErr, daysErr); err != nil {
		return nil, err
	}
	viewer := a.viewer(r)
	var history model.History
	var err error
	switch {
	case item != "" && author != "":
		err = badRequest("give item or author, or neither for the whole type, but not both")
	case item != "":
		history, err = a.Reader.ItemHistory(r.ctx, viewer, model.Ref{Type: r.kind.Name, Item: item})
	case author != "":
		history, err = a.Reader.AuthorHistory(r.ctx, model.ListKey{Owner: model.KeyOf(author), Type: r.kind.Name})
	default:
		history, err = a.Reader.TypeHistory(r.ctx, r.kind.Name)
	}
	seesAll, seesErr := viewer.SeesAll()
	withCircles := seesAll || author != "" && author == r.user
	answer := client.History{AsOf: model.Time(history.AsOf)}
	today := a.Clock.Now().UTC()
	for ago := days - 1; ago >= 0; ago-- {
		day := today.AddDate(0, 0, -ago)
		answer.Days = append(answer.Days, client.DayScore{Day: day.Format(time.DateOnly), Score: history.Score(day.UnixMicro(), withCircles)})
	}
	return answer, cmp.Or(err, seesErr)
}

func (r *request) days(ofWholeType bool) (int, error) {
	if !r.query.Has("days") {
		return model.RecentDays, nil
	}
	days, err := strconv.Atoi(r.query.Get("days"))
	if err != nil || days < 1 || days > model.MostDays || days > model.RecentDays && !ofWholeType {
		const takes = "days %.32q is not a whole number from 1 to %d, or to %d for a whole type"
		return 0, badRequest(takes, r.query.Get("days"), model.RecentDays, model.MostDays)
	}
	return days, nil
}

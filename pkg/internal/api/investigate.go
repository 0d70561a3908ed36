package api

import (
	"cmp"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/core/investigate"
	"github.com/likes/likes/pkg/internal/core/rings"
	"github.com/likes/likes/pkg/internal/model"
)

func (a *API) investigate(r *request) (any, error) {
	ref, err := r.ref()
	period, periodErr := r.period()
	if err = cmp.Or(err, periodErr); err != nil {
		return nil, err
	}
	found, err := a.Scout.Investigate(r.ctx, ref, period)
	step, timeline := found.Timeline()
	return client.Investigation{
		Item: ref.Item, LookedAt: len(found.Likes), More: found.More, StepSeconds: int64(step.Seconds()),
		Since: model.Time(period.Since), Until: model.Time(period.Until), TimelineCut: found.Cut,
		Visitors:  found.Count(func(l investigate.Like) bool { return l.Visitor }),
		Newcomers: found.Count(func(l investigate.Like) bool { return l.Newcomer }),
		Backdated: found.Count(func(l investigate.Like) bool { return l.Backdated }),
		Timeline: convert(timeline, func(s investigate.Stretch) client.Stretch {
			return client.Stretch{From: time.UnixMicro(s.From).UTC(), Likes: s.Likes}
		}),
		Networks: convert(found.Networks(), func(n investigate.Network) client.NetworkLikes {
			return client.NetworkLikes{Network: n.Digest, Likes: n.Likes}
		}),
		Groups: convert(found.Groups, func(g rings.Group) client.Group { return client.Group(g) }),
		Likes:  convert(found.Likes, investigatedLike),
	}, err
}

func (r *request) period() (period model.Period, err error) {
	since, sinceErr := r.time("since")
	until, untilErr := r.time("until")
	period = model.Period{Since: max(model.Micros(since), 0), Until: model.Micros(until)}
	return period, cmp.Or(refuseEmptyPeriod(since, until), sinceErr, untilErr)
}

func refuseEmptyPeriod(since, until time.Time) error {
	if !until.IsZero() && model.Micros(until) <= max(model.Micros(since), 0) {
		return badRequest("until must be later than since, and than the start of 1970")
	}
	return nil
}

func investigatedLike(l investigate.Like) client.InvestigatedLike {
	return client.InvestigatedLike{User: l.User, Reaction: l.Reaction, Held: l.Held, At: model.Time(l.At), Network: l.Network, Newcomer: l.Newcomer, Backdated: l.Backdated}
}

func (a *API) suspects(r *request) (any, error) {
	suspects, err := a.Scout.Suspects(r.ctx)
	return client.Suspects{Items: convert(suspects, func(s investigate.Suspect) client.Suspect {
		return client.Suspect{Ref: client.Ref(s.Ref), FoundAt: model.Time(s.FoundAt), Reason: s.Reason}
	})}, err
}

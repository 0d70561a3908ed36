package api

import (
	"cmp"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/core/walk"
	"github.com/likes/likes/pkg/internal/model"
)

// kindCircles is the hourly entry of the audit trail for changes of circles. One for each follow would bury the moderators' own.
const kindCircles = "circles"

func (a *API) addMember(r *request) (any, error)    { return a.stateMember(r, true) }
func (a *API) removeMember(r *request) (any, error) { return a.stateMember(r, false) }

func (a *API) stateMember(r *request, is bool) (any, error) {
	circle, err := r.id("circle")
	user, userErr := a.personIn(r, "user")
	if err = cmp.Or(err, userErr); err != nil {
		return nil, err
	}
	err = a.Writer.State(r.ctx, model.KeyOf(user).Member(circle, is, a.Clock.Now().UnixMicro()))
	a.auditHourly(r, kindCircles, err)
	return client.Membership{Circle: circle, User: user, Member: is}, err
}

func (a *API) circles(r *request) (any, error) {
	user, err := r.id("user")
	l := list{"circles", user}
	limit, limitErr := r.limit()
	after, cursorErr := l.open(r.query.Get("cursor"))
	if err = cmp.Or(err, limitErr, cursorErr); err != nil {
		return nil, err
	}
	page, err := walk.FactsOf(a.Store, model.FieldMember, model.KeyOf(user))(r.ctx, store.Key{Sort: after}, limit)
	answer := client.CirclesPage{Circles: []string{}, Next: l.seal(page.Next.Sort)}
	for _, member := range page.Facts {
		if member.On {
			answer.Circles = append(answer.Circles, member.Text)
		}
	}
	return answer, err
}

package api

import (
	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

// checks tries what only a function can reach. Unlike any other route it tells a store's own error, as only an admin may ask.
func (a *API) checks(r *request) (any, error) {
	answer := client.Checks{Origins: a.Config.CORSOrigins, Warnings: append([]string{}, a.Config.Warnings()...)}
	add := func(service, name string, err error) (ok bool) {
		check := client.Check{Service: service, Name: name}
		if err != nil {
			check.Error = err.Error()
		}
		answer.Checks = append(answer.Checks, check)
		return err == nil
	}
	for _, trial := range a.Cache.Trials(r.ctx) {
		add(client.ServiceRedis, trial.Name, trial.Err)
	}
	const none = "none"
	ref, list := model.Ref{Type: none, Item: none}, model.ListKey{Owner: model.KeyOf(none), Type: none}
	if add(client.ServiceDynamoDB, client.CheckConnection, errorOf(a.Store.Read(r.ctx, store.Keys{Edges: []model.EdgeKey{{Ref: ref, Owner: list.Owner}}, Users: []model.UserKey{list.Owner}}))) {
		add(client.ServiceDynamoDB, store.Recent.Name, errorOf(a.Store.Likes(r.ctx, list, "", 1)))
		add(client.ServiceDynamoDB, store.Likers.Name, errorOf(a.Store.ShardLikes(r.ctx, ref.Head(), false, "", 1)))
		add(client.ServiceDynamoDB, store.Authored.Name, errorOf(a.Store.Authored(r.ctx, list, "", 1)))
		add(client.ServiceDynamoDB, store.Children.Name, errorOf(a.Store.Children(r.ctx, none, none, 1)))
		if a.Types.HaveInbox() {
			add(client.ServiceDynamoDB, store.Inbox.Name, errorOf(a.Store.NewsFor(r.ctx, list.Owner, "", 1)))
		}
	}
	add(client.ServiceSQS, client.CheckConnection, errorOf(a.Lanes[0].Depth(r.ctx)))
	return answer, nil
}

func errorOf[T any](_ T, err error) error { return err }

// Package investigate reads what a moderator needs to judge an item's likes, and has package rings look for groups in it.
package investigate

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/rings"
	"github.com/likes/likes/pkg/internal/model"
)

// These bound an investigation's reads. docs/performance.md gives the bound in read units.
const (
	// mostCharted is how many of the item's likes are read to learn when they arrived, and mostScouted how many in the hourly round.
	mostCharted = 10_000
	mostScouted = 2000
	// MostLikes is how many of the last to arrive are looked at.
	MostLikes = 500
	// MostPerAccount is how many likes of each of those accounts are.
	MostPerAccount = 200
	indexPage      = 500
)

// mostRowsFor bounds what the scout reads for an item with so many likes: pages of the index and their edges and,
// for each like that is looked at, its user and two reads of their likes.
func mostRowsFor(likes int64) int {
	const perLike = 1 + 2*MostPerAccount + 1
	return int(min(likes, MostLikes))*perLike + int(min(likes, mostScouted)) + int(min(2*likes, mostScouted+2*model.MaxShards*indexPage))
}

// Investigator investigates one stack's items.
type Investigator struct {
	Store *store.Store
	Types config.Types
}

// Investigate is about the likes that arrived in a period. It changes nothing, and passes over those that cannot be read.
func (i *Investigator) Investigate(ctx context.Context, ref model.Ref, period model.Period) (Findings, error) {
	return i.investigate(ctx, ref, period, mostCharted)
}

func (i *Investigator) investigate(ctx context.Context, ref model.Ref, period model.Period, mostRead int) (Findings, error) {
	arrived, cut, err := i.Store.ArrivedIn(ctx, ref, period, mostRead, indexPage)
	if store.UnlessBadRows(err) != nil {
		return Findings{}, err
	}
	found := Findings{More: cut || len(arrived) > MostLikes, Cut: cut}
	for _, e := range arrived {
		if e.Came() != 0 {
			found.arrivals = append(found.arrivals, e.Came())
		}
	}
	lookedAt := arrived[:min(len(arrived), MostLikes)]
	var wanted store.Keys
	for _, e := range lookedAt {
		wanted.Users = append(wanted.Users, e.Owner)
	}
	rows, err := i.Store.Read(ctx, wanted)
	if store.UnlessBadRows(err) != nil {
		return Findings{}, err
	}
	var active []model.Edge
	for _, e := range lookedAt {
		user := rows.Users[e.Owner]
		found.Likes = append(found.Likes, likeOf(e, i.publicLikes(user)))
		if !model.IsVisitor(e.User) && user.Lists[ref.Type].Total >= rings.MinLikes {
			active = append(active, e)
		}
	}
	accounts, err := i.accounts(ctx, active, rows.Users)
	if err != nil {
		return Findings{}, err
	}
	found.Groups = rings.Find(accounts)
	return found, nil
}

// publicLikes leaves out private types, of which a moderator may learn nothing.
func (i *Investigator) publicLikes(user model.User) (total int64) {
	for name, kind := range i.Types {
		if !kind.Private {
			total += user.Lists[name].Total
		}
	}
	return total
}

// accounts reads what else the givers of some likes like, of the same type.
func (i *Investigator) accounts(ctx context.Context, likes []model.Edge, users map[model.UserKey]model.User) ([]rings.Account, error) {
	accounts := make([]rings.Account, len(likes))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(i.Store.Parallel)
	for n, given := range likes {
		group.Go(func() error {
			edges, err := i.edgesOf(ctx, model.ListKey{Owner: given.Owner, Type: given.Type}, users[given.Owner].Lists[given.Type].Total)
			accounts[n] = rings.Account{User: given.User, Likes: []rings.Like{i.weighed(given)}}
			for _, e := range edges {
				if e.Liked() && e.Item != given.Item {
					accounts[n].Likes = append(accounts[n].Likes, i.weighed(e))
				}
			}
			return store.UnlessBadRows(err)
		})
	}
	return accounts, group.Wait()
}

func (i *Investigator) weighed(e model.Edge) rings.Like {
	return rings.Like{Item: e.Item, At: e.Came(), Against: i.Types[e.Type].ScoreOf(e.Holding.Held()) < 0}
}

// edgesOf reads the table where there are few enough edges, since only it says when a like arrived.
// Otherwise it reads the newest from the index, and has to take their own times for it.
func (i *Investigator) edgesOf(ctx context.Context, list model.ListKey, total int64) ([]model.Edge, error) {
	if total <= MostPerAccount {
		if edges, err := i.Store.EdgesOfType(ctx, list, MostPerAccount+1); err != nil || len(edges) <= MostPerAccount {
			return edges, err
		}
	}
	return i.Store.Likes(ctx, list, "", MostPerAccount)
}

package faults

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/core/reconcile"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/test/testkit"
)

const requestTimeout = 8 * time.Second

func (w *world) request(name string, run func(context.Context, *actor, instance) error) *actor {
	w.stats["operations"]++
	at := pick(w.scheduler, w.instances)
	return w.spawn(fmt.Sprintf("%d:%s", w.stats["operations"], name), requestTimeout, func(ctx context.Context, a *actor) {
		err := run(ctx, a, at)
		refused, _ := errors.AsType[*client.Error](err)
		switch {
		case err == nil, a.dead, errors.Is(err, client.ErrUnavailable):
		case errors.Is(err, client.ErrForbidden), refused != nil && slices.Contains([]string{client.CodeClaimed, client.CodeUnknownItem, client.CodeUnmergeable}, refused.Code):
			w.stats["refused: "+refused.Code]++
		case errors.Is(err, client.ErrLimited):
			w.stats["writes over a limit"]++
		default:
			w.failf("%s: %v", a.name, err)
		}
	})
}

// operate starts one request.
func (w *world) operate() {
	e := edgeID{pick(w.scheduler, w.users), pick(w.scheduler, w.refs)}
	switch n := w.rng.IntN(100); {
	case n < 8 && w.weather != calm:
		w.govern(e)
	case n < 16 && w.secretItem.Item != "":
		w.guard(e)
	case n < 55:
		w.write(edgeID{pick(w.scheduler, w.likers), e.ref})
	case n < 76:
		w.readFeed(pick(w.scheduler, w.likers))
	case n < 78:
		order := pick(w.scheduler, testkit.Orders(pick(w.scheduler, parents)))
		w.request("ranking", func(ctx context.Context, _ *actor, at instance) error {
			_, err := at.admin.Ranks(ctx, "post", order, client.Page{})
			return err
		})
	case n < 80:
		parent := pick(w.scheduler, parents[1:])
		w.request("name parent", func(ctx context.Context, _ *actor, at instance) error {
			_, err := at.admin.Describe(ctx, client.Ref(e.ref), client.ItemOpts{Parent: parent})
			return err
		})
	case n < 81:
		created := w.now.Add(-w.upTo(48 * time.Hour))
		w.request("date", func(ctx context.Context, _ *actor, at instance) error {
			_, err := at.admin.Describe(ctx, client.Ref(e.ref), client.ItemOpts{Created: created})
			return err
		})
	case n < 86:
		w.request("likes of "+e.user, func(ctx context.Context, _ *actor, at instance) error {
			_, err := at.admin.As(e.user).Likes(ctx, e.ref.Type, client.LikesOpts{Page: client.Page{Limit: 3}})
			return err
		})
	case n < 89:
		w.request("received by "+e.user, func(ctx context.Context, _ *actor, at instance) error {
			_, err := at.admin.As(e.user).Received(ctx, e.ref.Type, client.Page{})
			return err
		})
	case n < 91:
		author := pick(w.scheduler, w.users)
		w.request("name author", func(ctx context.Context, _ *actor, at instance) error {
			_, err := at.admin.Describe(ctx, client.Ref(e.ref), client.ItemOpts{Author: author})
			return err
		})
	case n < 93:
		w.importRow(e)
	case n < 94, n < 96 && w.weather == calm:
		w.claim()
	case n < 96 || w.weather == calm:
		w.write(e)
	default:
		w.startJob(e)
	}
}

func (w *world) write(e edgeID) { w.set(e, w.chance(3.0/7)) }

func (w *world) set(e edgeID, removes bool) {
	usual, rare := w.reactions[e.ref.Type][0], w.reactions[e.ref.Type][1]
	var reaction string
	if !removes {
		reaction = pick(w.scheduler, []string{usual, usual, usual, rare})
	}
	var options []client.WriteOption
	var tapped time.Time
	if w.chance(0.15) {
		// Whole seconds make ties.
		tapped = w.now.Add(3*time.Second - w.upTo(12*time.Second)).Truncate(time.Second)
		options = append(options, client.At(tapped))
	}
	var author string
	if reaction != "" && e.user != visitor && w.chance(0.1) {
		author = pick(w.scheduler, append([]string{e.user, e.user}, w.users...))
		options = append(options, client.WithAuthor(author))
	}
	if removes && w.several[e.ref.Type] && w.chance(0.7) {
		reaction = pick(w.scheduler, w.reactions[e.ref.Type])
	}
	if reaction != "" {
		options = append(options, client.WithReaction(reaction))
	}
	w.request(fmt.Sprintf("%s sets %s to %q (removes: %t)", e.user, e.ref.Item, reaction, removes), func(ctx context.Context, a *actor, at instance) error {
		began, c := w.now, w.clientOf(e.user, at)
		if a.asked = w.requestOf(e, reaction, removes, tapped, author, at); author != "" {
			c = at.admin.As(e.user)
		}
		send := c.Unlike
		if !removes {
			send = c.Like
		}
		result, err := send(ctx, client.Ref(e.ref), options...)
		if err != nil || a.dead {
			return err
		}
		w.stats["acknowledged writes"]++
		// A write that changes no row has no transaction.
		w.storedByItsRequest(a, nil)
		if reaction != "" && w.several[e.ref.Type] {
			w.stats["writes of one reaction among several"]++
		}
		if reaction == "👍" {
			w.stats["writes to a type with any emoji"]++
		}
		w.logf("%s: acknowledged, %q stands, known: %t", a.name, result.Held, result.Count != nil)
		i := slices.IndexFunc(a.sent, func(c model.Change) bool {
			return c.Reaction() == reaction && c.Adds() != removes && (c.Version() == tapped.UnixMicro() || tapped.IsZero() && c.Version() >= began.Add(-maxSkew).UnixMicro())
		})
		switch {
		case i < 0:
			w.failf("G1: %s was acknowledged, but is not queued with its time", a.name)
		case result.Count == nil:
			w.stats["writes that got 202, "+string(w.weather)]++
		default:
			w.round.acknowledged[e] = append(w.round.acknowledged[e], acknowledgement{a.sent[i], w.now})
			w.checkAnswer(a.name, e, began, 0, result.Held, *result.Count, nil)
		}
		return nil
	}).isWrite = true
}

func (w *world) feed(likers int) (feed client.Feed) {
	for _, ref := range w.refs {
		feed.Items = append(feed.Items, client.Ref(ref))
	}
	feed.Likers = likers
	return feed
}

func (w *world) readFeed(user string) {
	feed := w.feed(pick(w.scheduler, []int{0, 0, 0, 2}))
	w.request("feed of "+user, func(ctx context.Context, a *actor, at instance) error {
		began := w.now
		counts, err := w.clientOf(user, at).Feed(ctx, feed)
		for i, count := range counts {
			w.checkAnswer(a.name, edgeID{user, w.refs[i]}, began, at.late, count.Held, count.Count, count.Reactions)
		}
		return err
	})
}

func (w *world) importRow(e edgeID) {
	row := client.Row{Type: e.ref.Type, Item: e.ref.Item, User: e.user, Unlike: w.chance(0.3), At: w.now.Add(-w.upTo(time.Minute))}
	if !row.Unlike && w.chance(0.5) {
		// It soon leaves the hour's window.
		row.LikedAt = row.At.Add(-time.Hour)
	}
	w.request("import", func(ctx context.Context, a *actor, at instance) error {
		_, err := at.admin.Import(ctx, []client.Row{row})
		queued := slices.ContainsFunc(w.truth.changes[e], func(c model.Change) bool { return c.Version() == row.At.UnixMicro() })
		if err == nil && !a.dead && !queued {
			w.failf("G1: %s was acknowledged, but is not queued", a.name)
		}
		return err
	})
}

func (w *world) startJob(e edgeID) {
	kind := pick(w.scheduler, []string{"block", "unblock", "unblock", "erase", "delete"})
	w.stats["jobs: "+kind]++
	w.request(kind, func(ctx context.Context, a *actor, at instance) (err error) {
		var id string
		switch kind {
		case "block":
			id, err = at.admin.Block(ctx, e.user, client.BlockOpts{Reason: "test"})
		case "unblock":
			id, err = at.admin.Unblock(ctx, e.user)
		case "erase":
			id, err = at.admin.Erase(ctx, e.user)
		default:
			id, err = at.admin.DeleteItem(ctx, client.Ref(e.ref))
		}
		if err == nil && !a.dead && !slices.ContainsFunc(w.truth.jobs, func(job job) bool { return job.ID == id }) {
			w.failf("G1: %s was acknowledged, but is not queued", a.name)
		}
		return err
	})
}

// reconcile runs beside the requests. The store is never wrong, nor is the cache in calm weather.
func (w *world) reconcile() {
	reconciler, mode := pick(w.scheduler, w.instances).Reconciler, pick(w.scheduler, []string{reconcile.Sample, reconcile.Full})
	w.stats["reconcile runs"]++
	w.spawn("reconcile", 5*time.Minute, func(ctx context.Context, _ *actor) {
		report, _ := reconciler.Handle(ctx, reconcile.Event{Mode: mode})
		for _, d := range report.Differences {
			if d.Where == "store" || w.weather == calm && !w.tinyCaps {
				w.failf("reconcile took a change in flight for drift: %+v", d)
			}
		}
	})
}

// play runs one round of requests, and leaves their messages queued.
func (w *world) play(operations int, operate func()) {
	w.beginRound()
	concurrency, eagerness := 2+w.rng.IntN(7), pick(w.scheduler, []float64{0.005, 0.015, 0.03, 0.3})
	for left := operations; left > 0 && len(w.failures) == 0; {
		switch {
		case len(w.actors) <= concurrency && w.chance(eagerness) && w.consume():
		case len(w.actors) < concurrency && w.chance(0.004):
			w.reconcile()
		case len(w.actors) == 0 || len(w.actors) < concurrency && w.chance(0.3):
			operate()
			left--
		default:
			w.disturbRedis()
			w.step()
		}
	}
	w.finishAll()
}

package bench

import (
	"cmp"
	"slices"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/tool/planted"
)

const (
	day = 24 * time.Hour
	// ringsPerShape are planted of each shape: half on any items, and half among the wellLiked most liked.
	ringsPerShape = 6
	wellLiked     = 500
	// innocentItems is how many of the most liked items are investigated before anything is planted.
	innocentItems = 50
)

// Rings of the first shapes must be found. The others show where the investigation's reach ends.
var (
	wantedShapes = []planted.Shape{
		{Accounts: 25, Items: 12, Within: 2 * time.Hour, Turnout: 0.8},
		{Accounts: 12, Items: 15, Within: day, Turnout: 0.8},
		{Accounts: 25, Items: 30, Within: 14 * day, Turnout: 0.7},
	}
	hardShapes = []planted.Shape{
		{Accounts: 8, Items: 12, Within: 2 * time.Hour, Turnout: 0.8},
		{Accounts: 6, Items: 12, Within: 2 * time.Hour, Turnout: 0.8},
		{Accounts: 5, Items: 12, Within: 2 * time.Hour, Turnout: 1},
		{Accounts: 25, Items: 6, Within: 2 * time.Hour, Turnout: 0.8},
		{Accounts: 12, Items: 15, Within: day, Turnout: 0.8, Habit: 150},
		{Accounts: 100, Items: 40, Within: 2 * time.Hour, Turnout: 0.3},
		{Accounts: 25, Items: 30, Within: 60 * day, Turnout: 0.7},
		{Accounts: 25, Items: 30, Within: 180 * day, Turnout: 0.7},
	}
)

// rings investigates the real events, and then vote rings that are planted in them.
func (b *bench) rings() error {
	r, err := b.newRig(func(c *config.Config) error { c.Size = config.Small; return nil })
	if err != nil {
		return err
	}
	defer r.close()
	if err := b.load(r, b.Events); err != nil {
		return err
	}
	ground := planted.In(b.Events, 1)
	if err := b.innocents(r, ground.Items[:min(innocentItems, len(ground.Items))]); err != nil {
		return err
	}
	b.printf("\nPlanted rings, %d of each shape. Reach is the share that is named of a ring's accounts that like the investigated item,", ringsPerShape)
	b.printf("and then of all its accounts after three of its items. Precision is the share of those named that are in the ring.")
	earlier := map[string]bool{}
	for _, shape := range slices.Concat(wantedShapes, hardShapes) {
		var score ringScore
		for n := range ringsPerShape {
			among := ground.Items
			if n%2 == 1 {
				among = among[:min(wellLiked, len(among))]
			}
			ring := ground.Plant(shape, ground.Pick(shape.Items, among))
			if err := cmp.Or(b.load(r, ring.Rows), b.scoreRing(r, ring, earlier, &score)); err != nil {
				return err
			}
		}
		b.printf("  %-45s reach %3.0f%% and %3.0f%%, precision %3.0f%%", shape, score.reach.percent(), score.wholeReach.percent(), score.precision.percent())
		if slices.Contains(wantedShapes, shape) {
			b.atLeast("reach, %", min(score.reach.percent(), score.wholeReach.percent()), 90)
			b.atLeast("precision, %", score.precision.percent(), 95)
		}
	}
	return nil
}

func (b *bench) innocents(r *rig, items []string) error {
	var named part
	var most usage
	for i, item := range items {
		b.Progress("investigating", i, len(items))
		r.meter.take()
		found, err := r.client.Investigate(b.ctx, r.ref(item))
		if err != nil {
			return err
		}
		most.readUnits = max(most.readUnits, r.meter.take().readUnits)
		named.add(len(namedIn(found)), found.LookedAt)
	}
	b.printf("\nInvestigations of the %d most liked items, with nothing planted, name %d of %d likers. The costliest takes %.0f read units.",
		len(items), named.some, named.all, most.readUnits)
	b.atMost("likers named, %", named.percent(), 1)
	return nil
}

type part struct{ some, all int }

func (p *part) add(some, all int) { p.some, p.all = p.some+some, p.all+all }
func (p part) percent() float64   { return 100 * float64(p.some) / float64(max(p.all, 1)) }

type ringScore struct{ reach, wholeReach, precision part }

func namedIn(found client.Investigation) (users []string) {
	for _, group := range found.Groups {
		users = append(users, group.Users...)
	}
	return users
}

// scoreRing investigates three of a ring's items. Accounts of earlier rings that are named count neither way.
func (b *bench) scoreRing(r *rig, ring planted.Ring, earlier map[string]bool, score *ringScore) error {
	caught := map[string]bool{}
	for _, item := range ring.Items[:min(3, len(ring.Items))] {
		found, err := r.client.Investigate(b.ctx, r.ref(item))
		if err != nil {
			return err
		}
		named := slices.DeleteFunc(namedIn(found), func(user string) bool { return earlier[user] })
		right, likers := 0, 0
		for _, row := range ring.Rows {
			if row.Item == item {
				if likers++; slices.Contains(named, row.User) {
					right, caught[row.User] = right+1, true
				}
			}
		}
		score.reach.add(right, likers)
		score.precision.add(right, len(named))
	}
	score.wholeReach.add(len(caught), len(ring.Users))
	for _, user := range ring.Users {
		earlier[user] = true
	}
	return nil
}

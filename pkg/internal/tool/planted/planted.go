// Package planted adds made-up vote rings to real likes, so that what an investigation names can be checked.
package planted

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/likes/likes/pkg/client"
)

// popularItems is how many of the most liked items a ring's accounts choose their camouflage from.
const popularItems = 100

// Shape is how a ring behaves.
type Shape struct {
	Accounts, Items int
	// Within is how long the likes of each item take, and Turnout the chance that an account gives one.
	Within  time.Duration
	Turnout float64
	// Habit is how many real likes each account repeats besides, so that it looks like one in daily use.
	Habit int
}

func (s Shape) String() string {
	within := fmt.Sprintf("%g h", s.Within.Hours())
	if s.Within > 48*time.Hour {
		within = fmt.Sprintf("%g days", s.Within.Hours()/24)
	}
	text := fmt.Sprintf("%d accounts, %d items, %s, %.0f%%", s.Accounts, s.Items, within, 100*s.Turnout)
	if s.Habit > 0 {
		text += fmt.Sprintf(", %d others", s.Habit)
	}
	return text
}

// Ring is one that has been planted. Its rows have the type of the real ones.
type Ring struct {
	Users, Items []string
	Rows         []client.Row
}

// Ground is the real likes that rings are planted among.
type Ground struct {
	// Items has the most liked first.
	Items []string

	random      *rand.Rand
	real        []client.Row
	first, last time.Time
	taken       map[string]bool
}

// In prepares some real likes. The same seed gives the same rings.
func In(real []client.Row, seed uint64) *Ground {
	byTime := func(a, b client.Row) int { return a.At.Compare(b.At) }
	g := &Ground{
		random: rand.New(rand.NewPCG(seed, 0)), real: real, taken: map[string]bool{},
		first: slices.MinFunc(real, byTime).At, last: slices.MaxFunc(real, byTime).At,
	}
	likes := map[string]int{}
	for _, row := range real {
		likes[row.Item]++
		g.taken[row.User] = true
	}
	g.Items = slices.SortedFunc(maps.Keys(likes), func(a, b string) int { return cmp.Or(likes[b]-likes[a], cmp.Compare(a, b)) })
	return g
}

// Pick draws n of some items, or all if there are fewer.
func (g *Ground) Pick(n int, items []string) []string {
	items = slices.Clone(items)
	g.random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items[:min(n, len(items))]
}

// Plant makes a ring on the given items. Each account also likes as many popular items, at random times.
func (g *Ground) Plant(shape Shape, items []string) Ring {
	ring := Ring{Items: items}
	starts := make([]time.Time, len(items))
	for i := range starts {
		starts[i] = g.after(g.first, g.last.Sub(g.first)-shape.Within)
	}
	popular := slices.DeleteFunc(slices.Clone(g.Items[:min(popularItems, len(g.Items))]), func(item string) bool { return slices.Contains(items, item) })
	for range shape.Accounts {
		user, liked := g.newUser(), map[string]bool{}
		like := func(item string, at time.Time) {
			liked[item] = true
			ring.Rows = append(ring.Rows, client.Row{Type: g.real[0].Type, User: user, Item: item, At: at})
		}
		for i, item := range items {
			if g.random.Float64() < shape.Turnout {
				like(item, g.after(starts[i], shape.Within))
			}
		}
		for _, item := range g.Pick(len(liked), popular) {
			like(item, g.after(g.first, g.last.Sub(g.first)))
		}
		for range shape.Habit {
			if real := g.real[g.random.IntN(len(g.real))]; !liked[real.Item] && !slices.Contains(items, real.Item) {
				like(real.Item, real.At)
			}
		}
		ring.Users = append(ring.Users, user)
	}
	return ring
}

func (g *Ground) after(start time.Time, span time.Duration) time.Time {
	return start.Add(time.Duration(g.random.Float64() * float64(max(span, 0)))).Truncate(time.Second)
}

// newUser lengthens a real id by characters of other real ids until nobody has it.
func (g *Ground) newUser() string {
	realID := func() []rune { return []rune(g.real[g.random.IntN(len(g.real))].User) }
	user := realID()
	for g.taken[string(user)] {
		other := realID()
		user = append(user, other[len(other)-1])
	}
	g.taken[string(user)] = true
	return string(user)
}

package rings_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/core/rings"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/tool/planted"
	"github.com/likes/likes/pkg/internal/tool/sample"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const day = 24 * time.Hour

// community is half a year in which 1,500 people, a few of them very keen, like 800 items, a few of them
// very popular and each mostly in its first weeks.
func community(seed uint64) (rows []client.Row) {
	random := rand.New(rand.NewPCG(seed, 1))
	users, items := rand.NewZipf(random, 1.1, 20, 1499), rand.NewZipf(random, 1.1, 8, 799)
	start, seen := time.Unix(1e9, 0), map[[2]uint64]bool{}
	for range 12_000 {
		if user, item := users.Uint64(), items.Uint64(); !seen[[2]uint64{user, item}] {
			seen[[2]uint64{user, item}] = true
			age := time.Duration(item*37%150)*day + time.Duration(min(random.ExpFloat64(), 3)*float64(10*day))
			rows = append(rows, client.Row{User: fmt.Sprint(user), Item: fmt.Sprint(item), At: start.Add(age)})
		}
	}
	return rows
}

func likersOf(item string, rows []client.Row) (accounts []rings.Account) {
	likes := map[string][]rings.Like{}
	for _, row := range rows {
		likes[row.User] = append(likes[row.User], rings.Like{Item: row.Item, At: model.Micros(row.At)})
	}
	for _, row := range rows {
		if row.Item == item {
			accounts = append(accounts, rings.Account{User: row.User, Likes: likes[row.User]})
		}
	}
	return accounts
}

func TestPlantedRingsAreNamedAndNobodyElse(t *testing.T) {
	for _, shape := range []planted.Shape{
		{Accounts: 25, Items: 12, Within: 2 * time.Hour, Turnout: 0.8},
		{Accounts: 12, Items: 15, Within: day, Turnout: 0.8},
		{Accounts: 25, Items: 30, Within: 14 * day, Turnout: 0.7},
		{Accounts: 12, Items: 15, Within: 2 * time.Hour, Turnout: 0.8, Habit: 150},
	} {
		var likers, named, right int
		for seed := range uint64(5) {
			real := community(seed)
			ground := planted.In(real, seed)
			ring := ground.Plant(shape, ground.Pick(shape.Items, ground.Items))
			likers += len(likersOf(ring.Items[0], ring.Rows))
			for _, group := range rings.Find(likersOf(ring.Items[0], slices.Concat(real, ring.Rows))) {
				named += len(group.Users)
				right += len(slices.DeleteFunc(group.Users, func(user string) bool { return !slices.Contains(ring.Users, user) }))
			}
		}
		assert.GreaterOrEqual(t, 100*right, 90*likers, "reach of %v", shape)
		assert.GreaterOrEqual(t, 100*right, 95*named, "precision of %v", shape)
	}
}

func TestPopularItemsOfRealAndOfMadeUpPeopleHaveNoGroups(t *testing.T) {
	real, err := sample.Events("")
	require.NoError(t, err)
	for _, rows := range [][]client.Row{real, community(1)} {
		for _, item := range planted.In(rows, 0).Items[:10] {
			assert.Empty(t, rings.Find(likersOf(item, rows)), item)
		}
	}
}

func TestTwoRingsAreToldApartInAnyOrder(t *testing.T) {
	real := community(2)
	ground := planted.In(real, 2)
	item := ground.Items[20]
	large := ground.Plant(planted.Shape{Accounts: 20, Within: time.Hour, Turnout: 1}, append([]string{item}, ground.Items[300:310]...))
	small := ground.Plant(planted.Shape{Accounts: 9, Within: day, Turnout: 1}, append([]string{item}, ground.Items[400:410]...))
	accounts := likersOf(item, slices.Concat(real, large.Rows, small.Rows))
	groups := rings.Find(accounts)
	require.Len(t, groups, 2)
	for i, ring := range []planted.Ring{large, small} {
		assert.ElementsMatch(t, ring.Users, groups[i].Users)
		assert.ElementsMatch(t, ring.Items, groups[i].Items)
	}
	random := rand.New(rand.NewPCG(3, 3))
	for range 5 {
		random.Shuffle(len(accounts), reflect.Swapper(accounts))
		for _, account := range accounts {
			random.Shuffle(len(account.Likes), reflect.Swapper(account.Likes))
		}
		assert.Equal(t, groups, rings.Find(accounts))
	}
}

// inStep is accounts that all like the same items, each a gap after the account before. With no start they are undated.
func inStep(accounts, items int, start int64, gap time.Duration) (all []rings.Account) {
	for a := range accounts {
		all = append(all, rings.Account{User: fmt.Sprint(a)})
		for i := range items {
			all[a].Likes = append(all[a].Likes, rings.Like{Item: fmt.Sprint(i), At: start + int64(a)*gap.Microseconds()})
		}
	}
	return all
}

func TestReasons(t *testing.T) {
	partial := inStep(10, 10, 1e15, 0)
	partial[0].Likes = partial[0].Likes[:6]
	for want, accounts := range map[string][]rings.Account{
		"6 accounts liked 8 of the same items, each within 5 minutes":                                             inStep(6, 8, 1e15, time.Minute),
		"9 accounts liked 8 of the same items, each within 2 hours":                                               inStep(9, 8, 1e15, 10*time.Minute),
		"9 accounts liked 8 of the same items, each within 8 days":                                                inStep(9, 8, 1e15, day),
		"9 accounts liked 8 of the same items":                                                                    inStep(9, 8, 0, 0),
		"12 accounts liked 150 of the same items, each within a minute":                                           inStep(12, 150, 1e15, time.Second),
		"10 accounts liked 10 of the same items, each within a minute; 96% of them took part in each, on average": partial,
	} {
		groups := rings.Find(accounts)
		require.Len(t, groups, 1, want)
		assert.Equal(t, want, groups[0].Reason)
	}
	for _, tooFew := range [][]rings.Account{nil, inStep(4, 20, 1e15, 0), inStep(20, 4, 1e15, 0)} {
		assert.Empty(t, rings.Find(tooFew))
	}
}

// The most work is for 500 accounts that all like the same 200 items.
func BenchmarkFind(b *testing.B) {
	accounts := inStep(500, 200, 1e15, time.Second)
	for b.Loop() {
		rings.Find(accounts)
	}
}

func TestThoseWhoVoteDownAreNotOneGroupWithThoseWhoVoteUp(t *testing.T) {
	accounts := inStep(13, 8, 1e15, 0)
	for a, account := range accounts[:6] {
		for i := range account.Likes {
			accounts[a].Likes[i].Against = true
		}
	}
	groups := rings.Find(accounts)
	require.Len(t, groups, 2)
	assert.Equal(t, []string{"0", "1", "2", "3", "4", "5"}, groups[1].Users)
	assert.Equal(t, groups[0].Items, groups[1].Items)
	assert.Contains(t, groups[0].Reason, "7 accounts liked 8")
	assert.Contains(t, groups[1].Reason, "6 accounts voted down 8")

	for a := range accounts[:6] {
		accounts[a].Likes[0].Against = false
	}
	assert.Contains(t, rings.Find(accounts[:6])[0].Reason, "6 accounts voted alike on 8")
}

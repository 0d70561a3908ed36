package planted

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/model"
)

// Story is a week of a small site, which ends at a time. One item has 400 likes in it: 25 from a vote ring,
// 100 from visitors on one network, 50 from accounts that like nothing else, and the rest from regular readers.
func Story(ref client.Ref, reaction string, end time.Time) (rows []client.Row) {
	const week = 7 * 24 * time.Hour
	random := rand.New(rand.NewPCG(1, 2))
	newName := func() string {
		return fmt.Sprint(names[random.IntN(len(names))], len(rows))
	}
	network := func() string { return fmt.Sprintf("%016x", random.Uint64()) }
	like := func(row client.Row, item string, at time.Time) {
		row.Type, row.Item, row.Reaction, row.At = ref.Type, item, reaction, at.Truncate(time.Second)
		rows = append(rows, row)
	}
	during := func(ago, span time.Duration) time.Time {
		return end.Add(-ago).Add(time.Duration(random.Float64() * float64(span)))
	}
	popular := func(n int) (items []string) {
		for _, i := range random.Perm(len(topics))[:n] {
			items = append(items, "all-about-"+topics[i])
		}
		return items
	}
	for range 225 {
		reader := client.Row{User: newName(), Network: network()}
		// Interest is greatest at first, and tails off.
		like(reader, ref.Item, end.Add(-48*time.Hour).Add(time.Duration(math.Pow(random.Float64(), 2)*float64(48*time.Hour))))
		for _, item := range popular(1 + random.IntN(3)) {
			like(reader, item, during(week, week))
		}
	}
	for range 50 {
		like(client.Row{User: newName(), Network: network()}, ref.Item, during(48*time.Hour, 48*time.Hour))
	}
	farm := network()
	for range 100 {
		like(client.Row{Visitor: model.Digest(newName()), Network: farm}, ref.Item, during(9*time.Hour, 90*time.Minute))
	}
	for range 25 {
		member := client.Row{User: newName(), Network: network()}
		like(member, ref.Item, during(20*time.Hour, 2*time.Hour))
		for n := range 11 {
			if random.Float64() < 0.8 {
				like(member, fmt.Sprint("miracle-offer-", n+1), during(time.Duration(30+12*n)*time.Hour, 2*time.Hour))
			}
		}
		for _, item := range popular(6) {
			like(member, item, during(week, week))
		}
	}
	return rows
}

var (
	names  = strings.Fields("amara bo chen dev elif farah gus hana ines jon kofi lena mia noor omar pia raj sol tess uma vik wen yuki zoe")
	topics = strings.Fields("bees bikes bread cats chess clouds coffee comets ferns jazz kites knots lichen maps moss owls rivers tea tides trains")
)

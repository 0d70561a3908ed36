package dev

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestJournalKeepsJustTheMessagesThatAreNotDone(t *testing.T) {
	bodies := []string{`{"v":1,"job":{"id":"j","kind":"erase","at":1,"owner":"k"}}`}
	for i := range 3 {
		bodies = append(bodies, fmt.Sprintf(`{"v":1,"filter":{"owner":"k%d","type":"post"}}`, i))
	}
	for seed := range uint64(5) {
		random, path := rand.New(rand.NewPCG(seed, 0)), t.TempDir()
		d, err := openDirectory(path)
		require.NoError(t, err)
		var queued, dead []string
		for range 60 {
			body := bodies[random.IntN(len(bodies))]
			i, isDead := slices.Index(queued, body), slices.Contains(dead, body)
			switch action := random.IntN(4); {
			case i < 0 || action == 0:
				// Sending a dead letter again is a redrive.
				require.NoError(t, d.journal.addMessages(bulkLane, []string{body}))
				queued, dead = append(queued, body), slices.DeleteFunc(dead, func(b string) bool { return b == body })
			case action == 1 && !isDead && !slices.Contains(queued[i+1:], body):
				d.journal.bury(bulkLane, []string{body})
				dead = append(dead, body)
				fallthrough
			default:
				require.NoError(t, d.journal.done(bulkLane, []string{body}))
				queued = slices.Delete(queued, i, i+1)
			}
		}
		d.close()

		d, err = openDirectory(path)
		require.NoError(t, err)
		left, err := d.journal.fold()
		require.NoError(t, err)
		var kept []string
		for _, m := range left {
			kept = append(kept, m.body)
		}
		assert.ElementsMatch(t, append(queued, dead...), kept, "seed %d", seed)
		d.close()
	}
}

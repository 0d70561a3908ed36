package reconcile

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/likes/likes/pkg/internal/model"
)

func TestProofsThatARecountIsCurrent(t *testing.T) {
	second := time.Second.Microseconds()
	key := model.Ref{Type: "post", Item: "X"}.Head()
	stored, counted := model.Tally{Reactions: model.Sums{"like": 9}, Checksum: 1}, model.Tally{Reactions: model.Sums{"like": 3}, Checksum: 2}
	pass := &Pass{Began: 1000 * second, Sketch: make(sketch, sketchBytes)}
	pass.Sketch.subtract(shardTerm(key, stored))
	pass.Sketch.add(shardTerm(key, counted))
	stale := model.Tally{Reactions: model.Sums{"like": 2}, Checksum: 3}

	for name, c := range map[string]struct {
		rev, updatedAt           int64
		recount                  model.Tally
		checksum, still, byScans bool
	}{
		"the same likers":           {8, 1005, model.Tally{Checksum: 1}, true, false, false},
		"still for long":            {7, 700, stale, false, true, false},
		"off by what the scans saw": {7, 990, counted, false, false, true},
		"off by something else":     {7, 990, stale, false, false, false},
		"changed during the pass":   {7, 1001, counted, false, false, false},
		"changed during the walk":   {8, 700, counted, false, false, false},
	} {
		shard := model.Shard{ShardKey: key, Tally: stored, Rev: c.rev, UpdatedAt: c.updatedAt * second}
		recount := &shardRecount{Rev: 7, Began: 1010 * second, Tally: c.recount}
		assert.Equal(t, [3]bool{c.checksum, c.still, c.byScans},
			[3]bool{provedByChecksum(shard, recount), provedByStillness(shard, recount, longStill), agreesWithScans(pass, shard, recount)}, name)
	}
}

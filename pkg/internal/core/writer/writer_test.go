package writer

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/likes/likes/pkg/internal/backend/cache"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/like"
)

func TestChangeIsDatedAfterWhatIsKnownAndKeepsWhenTheLikeBegan(t *testing.T) {
	liked := func(version int64) cache.Entry {
		return cache.Entry{Known: true, Stored: like.Holding{Whole: like.State{Reaction: "like", Version: version}}, LikedAt: 40}
	}
	for name, c := range map[string]struct {
		change           model.Change
		prior            cache.Entry
		version, likedAt int64
	}{
		"a first like":           {model.Change{Holding: model.Only("like", 0)}, cache.Entry{Known: true}, 100, 100},
		"nothing is known":       {model.Change{Holding: model.Only("like", 0)}, cache.Entry{}, 100, 0},
		"another reaction":       {model.Change{Holding: model.Only("love", 0)}, liked(50), 100, 40},
		"after a fast clock":     {model.Change{Holding: model.Only("love", 0)}, liked(150), 151, 40},
		"with its own time":      {model.Change{Holding: model.Only("love", 30)}, liked(50), 30, 30},
		"an unlike has no start": {model.Change{}, liked(50), 100, 0},
	} {
		change := changeFor(Request{Change: c.change}, c.prior, time.UnixMicro(100))
		assert.Equal(t, [2]int64{c.version, c.likedAt}, [2]int64{change.Version(), change.LikedAt}, name)
	}
}

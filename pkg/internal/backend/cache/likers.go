package cache

import (
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/likes/likes/pkg/internal/model"
)

// Likers is the start of an item's list of likers, as a global index gave it.
type Likers struct {
	Newest []model.Listed `json:"l"`
	// Revision is that of the shards that it was read for.
	Revision int64 `json:"r"`
	Until    int64 `json:"u"`
}

// ReadLikers queues a read of an item's newest likers.
func (s *Session) ReadLikers(ref model.Ref) *Likers {
	likers := new(Likers)
	s.command(func(cmd *redis.Cmd) error {
		text, err := cmd.Text()
		*likers = decode[Likers](text)
		return err
	}, "get", likersKey(s.ItemKey(ref)))
	return likers
}

// Usable reports whether the likers are young enough, and no shard has changed since they were read.
func (l *Likers) Usable(shards *model.Shards, now time.Time) bool {
	return now.UnixMicro() < l.Until && l.Revision == shards.Revision()
}

// PutLikers queues the caching of likers that were read since readAt, and after shards.
func (s *Session) PutLikers(ref model.Ref, newest []model.Listed, shards *model.Shards, readAt time.Time) {
	life := s.MaxAge
	for _, shard := range shards {
		if readAt.Sub(model.Time(shard.UpdatedAt)) < model.IndexLag {
			life = unsureLife
		}
	}
	likers := Likers{newest, shards.Revision(), readAt.Add(life).UnixMicro()}
	s.command(nil, "set", likersKey(s.ItemKey(ref)), encode(likers), "px", s.MaxAge.Milliseconds())
}

package cache

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

// changesLife is that of the longest window.
const changesLife = 31 * 24 * time.Hour

func (c *Cache) changesKey(kind string) string { return c.key("changes", kind) }

// PutChanges queues a note that some items have changed. A type remembers the latest kept of them.
func (s *Session) PutChanges(kind string, items []string, kept int) {
	args := []any{changesLife.Milliseconds(), kept, s.now()}
	for _, item := range items {
		args = append(args, item)
	}
	s.eval(changesPutScript, []string{s.changesKey(kind)}, args, nil)
}

// ChangedSince lists the items that have changed since a time. Redis remembers only as far back as reach.
func (s *Session) ChangedSince(ctx context.Context, kind string, since int64, most int) (items []string, reach int64, err error) {
	s.eval(changesReadScript, []string{s.changesKey(kind)}, []any{since, most, s.now()}, func(cmd *redis.Cmd) error {
		reply, err := cmd.StringSlice()
		if err != nil || len(reply) == 0 {
			return errors.Join(errors.New("malformed list of changes"), err)
		}
		oldest, err := strconv.ParseFloat(reply[0], 64)
		reach = int64(oldest)
		items = slices.DeleteFunc(reply[1:], func(item string) bool { return item == "" })
		return err
	})
	err = s.Run(ctx)
	return items, reach, err
}

package cache

import (
	"context"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
	"github.com/likes/likes/pkg/internal/model"
)

// Ping checks that Redis answers.
func (c *Cache) Ping(ctx context.Context) error {
	s := c.Session()
	s.command(nil, "exists", c.key("ping", "ping"))
	return s.Run(ctx)
}

// Memory asks the server. A managed one may tell nothing, which is no error.
func (c *Cache) Memory(ctx context.Context) (m model.Memory) {
	pipe := c.redis.Pipeline()
	sections := []*redis.StringCmd{pipe.Info(ctx, "memory"), pipe.Info(ctx, "stats")}
	_, _ = pipe.Exec(ctx)
	figures := map[string]**int64{"used_memory": &m.UsedBytes, "maxmemory": &m.MaxBytes, "evicted_keys": &m.Evictions}
	for _, section := range sections {
		for line := range strings.FieldsSeq(section.Val()) {
			name, text, _ := strings.Cut(line, ":")
			if n, err := strconv.ParseInt(text, 10, 64); err == nil && figures[name] != nil {
				*figures[name] = &n
			}
		}
	}
	return m
}

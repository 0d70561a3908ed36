package cache

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/likes/likes/pkg/internal/model"
)

// issuerKeysLife bounds how long a copy that nobody renews can hold a withdrawn key.
const issuerKeysLife = 10 * time.Minute

func (c *Cache) issuerKey(issuer string) string { return c.key("issuer", model.Digest(issuer)) }

// KeepIssuerKeys holds a copy of an issuer's key set. It may fail unheeded.
func (s *Session) KeepIssuerKeys(ctx context.Context, issuer, set string) {
	s.command(nil, "set", s.issuerKey(issuer), set, "px", issuerKeysLife.Milliseconds())
	_ = s.Run(ctx)
}

// IssuerKeys returns the copy, or "" if there is none or Redis is down.
func (s *Session) IssuerKeys(ctx context.Context, issuer string) (set string) {
	s.command(func(cmd *redis.Cmd) (err error) {
		set, err = cmd.Text()
		return err
	}, "get", s.issuerKey(issuer))
	_ = s.Run(ctx)
	return set
}

package cache

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/internal/telemetry"
	"github.com/likes/likes/pkg/internal/telemetry/tracing"
)

// Session is one request's use of Redis, by one goroutine. Methods without a context only queue
// a command; Run sends all that are queued in one round trip, and their results appear then.
// Once Redis has failed to answer, the session does not wait for it again. An error that it
// answers one command with leaves that command's result unset, and the others good.
type Session struct {
	*Cache
	queued []call
	// down is set once Redis has failed to answer.
	down error
}

type call struct {
	// script is nil for a plain command.
	script *redis.Script
	keys   []string
	args   []any
	// parse is not called for a nil reply.
	parse func(*redis.Cmd) error
	// failed, if set, is given the error that Redis answers with.
	failed *error
}

// likeCommands is the most commands in a like's first round trip.
const likeCommands = 10

// Session starts a session.
func (c *Cache) Session() *Session { return &Session{Cache: c, queued: make([]call, 0, likeCommands)} }

// Down reports whether Redis has failed to answer.
func (s *Session) Down() bool { return s.down != nil }

func (s *Session) command(parse func(*redis.Cmd) error, args ...any) {
	s.queued = append(s.queued, call{args: args, parse: parse})
}

func (s *Session) eval(script *redis.Script, keys []string, args []any, parse func(*redis.Cmd) error) {
	s.queued = append(s.queued, call{script: script, keys: keys, args: args, parse: parse})
}

// onFailure has the command that was queued last put its error in *err.
func (s *Session) onFailure(err *error) { s.queued[len(s.queued)-1].failed = err }

// Run makes the round trip, if anything is queued. It returns an error if any command failed, and logs it.
func (s *Session) Run(ctx context.Context) error {
	calls := s.queued
	if s.queued = nil; len(calls) == 0 || s.Down() {
		return s.down
	}
	began := time.Now()
	err := tracing.Call(ctx, "Redis", "pipeline", func(ctx context.Context) error {
		unknown, err := s.send(ctx, calls, false)
		if len(unknown) > 0 {
			_, again := s.send(ctx, unknown, true)
			err = cmp.Or(again, err)
		}
		return err
	})
	if err != nil {
		telemetry.Count(ctx, telemetry.RedisErrors, 1)
		telemetry.Log(ctx).Warn("Redis failed", "error", err)
		return err
	}
	telemetry.Time(ctx, telemetry.RedisLatency, time.Since(began))
	return nil
}

// send returns the calls whose script the server does not know yet, and the first error of the others.
func (s *Session) send(ctx context.Context, calls []call, withSource bool) (unknown []call, first error) {
	pipe := s.redis.Pipeline()
	cmds := make([]*redis.Cmd, len(calls))
	for i, c := range calls {
		switch {
		case c.script == nil:
			cmds[i] = pipe.Do(ctx, c.args...)
		case withSource:
			cmds[i] = c.script.Eval(ctx, pipe, c.keys, c.args...)
		default:
			cmds[i] = c.script.EvalSha(ctx, pipe, c.keys, c.args...)
		}
	}
	if _, err := pipe.Exec(ctx); Unreachable(err) {
		s.down = failure(err)
		return nil, s.down
	}
	for i, c := range calls {
		err := cmds[i].Err()
		if err == nil && c.parse != nil {
			err = c.parse(cmds[i])
		}
		switch {
		case err == nil, errors.Is(err, redis.Nil):
		case !withSource && noScript(err):
			unknown = append(unknown, c)
		default:
			if first = cmp.Or(first, failure(err)); c.failed != nil {
				*c.failed = failure(err)
			}
		}
	}
	return unknown, first
}

func failure(err error) error { return fmt.Errorf("%w: %w", model.ErrCache, err) }

func noScript(err error) bool {
	return errors.Is(err, redis.ErrNoScript) || redis.HasErrorPrefix(err, "NOSCRIPT")
}

// Unreachable tells a failure to get an answer from an error that Redis answered with.
func Unreachable(err error) bool {
	_, answered := errors.AsType[redis.Error](err)
	return err != nil && !answered && !noScript(err)
}

// nonce need only differ from the others that one hash meets, and nobody gains by guessing it.
func nonce() string { return strconv.FormatUint(1<<40|rand.Uint64()>>24, 36) }

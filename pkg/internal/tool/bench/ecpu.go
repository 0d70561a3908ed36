package bench

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/redis/go-redis/v9"
)

// setMicros is the time that ElastiCache Serverless bills as one ECPU, taken to be that of a SET.
const setMicros = 3

// command is a kind of Redis command, with the size of its request and reply together.
type command struct {
	name      string
	kilobytes float64
}

func (u *usage) addRedis(cmds []redis.Cmder, weigh bool) {
	u.redisTrips++
	for _, cmd := range cmds {
		if strings.HasPrefix(cmd.Name(), "eval") {
			u.scripts++
		}
		if !weigh {
			continue
		}
		bytes := bytesOf(cmd.Args())
		if reply, ok := cmd.(*redis.Cmd); ok {
			bytes += bytesOf(reply.Val())
		}
		if u.commands == nil {
			u.commands = map[command]float64{}
		}
		u.commands[command{cmd.Name(), math.Ceil(float64(bytes)/102.4) / 10}]++
	}
}

func bytesOf(value any) (n int) {
	switch v := value.(type) {
	case []any:
		for _, part := range v {
			n += bytesOf(part)
		}
		return n
	case string:
		return len(v)
	case []byte:
		return len(v)
	}
	return 8
}

// serverTimes is what a Redis server has spent so far. The embedded one tells nothing.
type serverTimes struct {
	cpuMicros float64
	// calls and micros are by command.
	calls, micros map[string]float64
}

func (r *rig) serverTimes(ctx context.Context) serverTimes {
	if r.service.Cache == nil {
		return serverTimes{}
	}
	node := redis.NewClient(&redis.Options{Addr: strings.TrimPrefix(r.stack.Config.RedisURL, "redis://")})
	defer node.Close()
	t := serverTimes{calls: map[string]float64{}, micros: map[string]float64{}}
	for line := range strings.FieldsSeq(node.Info(ctx, "cpu").Val() + node.Info(ctx, "commandstats").Val()) {
		name, value, _ := strings.Cut(line, ":")
		var calls, amount float64
		if _, err := fmt.Sscanf(value, "calls=%f,usec=%f", &calls, &amount); err == nil {
			name = strings.TrimPrefix(name, "cmdstat_")
			t.calls[name], t.micros[name] = calls, amount
		} else if _, err := fmt.Sscan(value, &amount); err == nil && (name == "used_cpu_user" || name == "used_cpu_sys") {
			t.cpuMicros += 1e6 * amount
		}
	}
	return t
}

// metered returns what work used, with its ECPU: a command costs the greatest of one, its
// kilobytes, and the server's mean time for its kind against a SET's.
func (b *bench) metered(r *rig, work func() error) (usage, error) {
	r.meter.take()
	r.meter.weighs.Store(true)
	defer r.meter.weighs.Store(false)
	before := r.serverTimes(b.ctx)
	err := work()
	after, used := r.serverTimes(b.ctx), r.meter.take()
	for c, n := range used.commands {
		micros := (after.micros[c.name] - before.micros[c.name]) / max(after.calls[c.name]-before.calls[c.name], 1)
		used.ecpu += n * max(1, c.kilobytes, micros/setMicros)
	}
	return used, err
}

// costOfOne sends requests at a gentle rate, so that the server's times are not stretched by waiting for a core.
func (b *bench) costOfOne(c contender, rate int) (usage, float64, error) {
	var paced run
	used, err := b.metered(c.rig, func() (err error) {
		paced, err = b.offer("counting ECPU", c.system, load{rate: rate, span: b.Span / 2, next: c.next})
		return err
	})
	return used, float64(paced.requests), err
}

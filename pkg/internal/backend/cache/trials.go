package cache

import (
	"context"
	"fmt"

	"github.com/redis/go-redis/v9"
	"github.com/likes/likes/pkg/internal/model"
)

// Trials tries the connection and then each script, on keys of its own, as a managed server may lack something that one of them needs.
func (c *Cache) Trials(ctx context.Context) []model.Trial {
	trials := []model.Trial{{Name: "connection", Err: c.Ping(ctx)}}
	if trials[0].Err != nil {
		return trials
	}
	const lifeMillis = 10_000
	prefix := c.key("trial", nonce()) + ":"
	filter, order, facts := prefix+"filter", prefix+"order", prefix+"facts"
	s := c.Session()
	s.command(nil, "set", filter, "h\xff", "px", lifeMillis)
	// If this fails, so does the filter's trial.
	_ = s.Run(ctx)
	for _, t := range []struct {
		name   string
		script *redis.Script
		keys   []string
		args   []any
		reply  string
	}{
		{"swap", swapScript, []string{prefix + "hash"}, []any{"", "new", lifeMillis, "outdated 1 ", "", "like 1 ", "first", "", "value", "other\t\tvalue\n"}, "like 1 "},
		{"filter_probe", filterProbeScript, []string{filter}, []any{"h", 1, 0, 1}, "[1]"},
		{"visitor_place", visitorPlaceScript, []string{prefix + "visitors"}, []any{c.now() / 1000, lifeMillis, 1, "visitor"}, "0"},
		{"ranking_put", rankingPutScript, []string{order, facts}, []any{lifeMillis, 0, 10, 5, 0, outPlace, -1, "item", 1, -3, "1 2"}, "1"},
		{"ranking_page", rankingPageScript, []string{order, facts}, []any{10, outPlace, 0, -3, "earlier"}, "[  1 item 1 2]"},
		{"changes_put", changesPutScript, []string{prefix + "changes"}, []any{lifeMillis, 1, 7, "item"}, "1"},
		{"changes_read", changesReadScript, []string{prefix + "changes"}, []any{0, 10, 9}, "[7 item]"},
	} {
		s, reply := c.Session(), "nothing"
		s.eval(t.script, t.keys, t.args, func(cmd *redis.Cmd) error { reply = fmt.Sprint(cmd.Val()); return nil })
		err := s.Run(ctx)
		if err == nil && reply != t.reply {
			err = fmt.Errorf("it answered %q, not %q", reply, t.reply)
		}
		trials = append(trials, model.Trial{Name: t.name + ".lua", Err: err})
	}
	return trials
}

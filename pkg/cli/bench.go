package cli

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/likes/likes/pkg/internal/tool/bench"
	"github.com/likes/likes/pkg/internal/tool/local"
	"github.com/likes/likes/pkg/internal/tool/sample"
	"github.com/likes/likes/pkg/internal/tool/servers"
)

type benchCommand struct {
	Only      []string      `placeholder:"a,b" help:"The workloads to run, of likes, uncached, feeds, kinds, hot, viral, real, bill, heavy, rankings and rings (default: all)."`
	File      string        `help:"The real events, in any format that import takes (default: a built-in sample)."`
	Span      time.Duration `default:"2s" help:"How long one measurement of speed takes."`
	Rate      int           `default:"300" help:"The requests a second of the real and viral workloads, and of all against --url."`
	Heavy     int           `default:"6000" help:"The likes of the heavy user and the heavy item, and the items of the smaller ranking."`
	Reference bool          `help:"Start redis-server and dynamodb-local from PATH, in place of the embedded stores."`
	// LIKES_URL is not read: a stack gets this load only when it is named.
	URL   string `help:"Drive this running stack with the real, viral and feeds workloads. The likes stay in it."`
	Token string `env:"LIKES_TOKEN" placeholder:"JWT" help:"An admin's token for --url."`
}

func (b benchCommand) Run(c *console) error {
	if b.Span < 100*time.Millisecond || b.Rate < 1 || b.Heavy < 10 {
		return errors.New("--span must be at least 100ms, --rate at least 1 and --heavy at least 10")
	}
	events, err := sample.Events(b.File)
	if err != nil {
		return err
	}
	o := bench.Options{Only: b.Only, Events: events, Span: b.Span, Rate: b.Rate, Heavy: b.Heavy, Out: c.out, Progress: c.benchProgress()}
	if b.URL != "" {
		admin, err := target{located{b.URL}, b.Token}.admin(c.ctx)
		if err != nil {
			return err
		}
		return bench.Deployed(c.ctx, admin, o)
	}
	stores, err := servers.Start(servers.Reference{Redis: b.Reference, DynamoDB: b.Reference})
	if err != nil {
		return err
	}
	defer stores.Stop()
	c.printf("Local stores: compare the rows of one table, and take no time for AWS's. Calls, units and dollars are per request.")
	if !b.Reference {
		c.printf("The embedded Redis runs scripts very slowly. The targets are for --reference.")
	}
	return bench.Local(c.ctx, local.Endpoints{Redis: stores.Redis.URL, DynamoDB: stores.DynamoDB.URL, SQS: stores.SQS.URL}, o)
}

// benchProgress writes whole lines, because a bar would tear the tables that are printed meanwhile.
func (c *console) benchProgress() func(step string, done, total int) {
	var mu sync.Mutex
	last := time.Now()
	return func(step string, done, total int) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(last) < 5*time.Second {
			return
		}
		if last, step = time.Now(), fmt.Sprintf("%s: %d", step, done); total > 0 {
			step += fmt.Sprintf(" of %d", total)
		}
		c.notef("… %s", step)
	}
}

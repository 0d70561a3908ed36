package bench

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/redis/go-redis/v9"

	"github.com/likes/likes/pkg/internal/tool/tap"
)

type row = map[string]types.AttributeValue

// usage is what AWS would bill, worked out from each call by its published rules.
type usage struct {
	redisTrips, scripts, sqsCalls, dynamoCalls float64
	writeUnits, readUnits, cancelled           float64
	logBytes                                   float64
	// rankingUnits is the part of writeUnits that marks an item as changed, for the rankings of a small stack.
	rankingUnits float64
	// commands counts those sent to Redis, and ecpu is what they come to once they are priced.
	commands map[command]float64
	ecpu     float64
}

// less and per keep only what has a price.
func (u usage) less(v usage) usage {
	return usage{
		sqsCalls: u.sqsCalls - v.sqsCalls, writeUnits: u.writeUnits - v.writeUnits, readUnits: u.readUnits - v.readUnits,
		ecpu: u.ecpu - v.ecpu, logBytes: u.logBytes - v.logBytes,
	}
}

func (u usage) per(requests int) usage {
	n := float64(requests)
	return usage{
		sqsCalls: u.sqsCalls / n, writeUnits: u.writeUnits / n, rankingUnits: u.rankingUnits / n, readUnits: u.readUnits / n,
		ecpu: u.ecpu / n, logBytes: u.logBytes / n,
	}
}

type meter struct {
	mu   sync.Mutex
	used usage
	// shards has each counter row of an item as it was last put, since an update does not say how large its row is.
	shards map[string]row
	// inner, if set, makes the calls.
	inner tap.Func
	// weighs has the meter work out the size of each Redis command, which takes too long for a measurement of speed.
	weighs atomic.Bool
}

func (m *meter) take() (used usage) {
	m.mu.Lock()
	defer m.mu.Unlock()
	used, m.used = m.used, usage{}
	return used
}

// lineOverhead is what CloudWatch adds to the size of each line.
const lineOverhead = 26

// Write takes one line of the log.
func (m *meter) Write(line []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.used.logBytes += float64(len(line) + lineOverhead)
	return len(line), nil
}

func (m *meter) tap(ctx context.Context, call tap.Call) (output any, err error) {
	if m.inner != nil {
		output, err = m.inner(ctx, call)
	} else {
		output, err = call.Do()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	switch call.Service {
	case tap.Redis:
		cmds, _ := call.Input.([]redis.Cmder)
		m.used.addRedis(cmds, m.weighs.Load())
	case tap.SQS:
		m.used.sqsCalls++
	default:
		m.addDynamoDB(call.Input, output, err)
	}
	return output, err
}

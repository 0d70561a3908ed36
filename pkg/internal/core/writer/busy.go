package writer

import (
	"maps"
	"sync"
	"time"

	"github.com/likes/likes/pkg/internal/model"
)

// busyFor is how long an instance leaves a contended item to the consumer, which stores 48 of its likes
// in one transaction. If every request went on trying, they would keep making that transaction fail too.
const busyFor = time.Second

// busyItems has the items that this instance has lately failed to write, and until when it leaves each alone.
type busyItems struct {
	mu    sync.Mutex
	until map[model.Ref]time.Time
}

func (b *busyItems) has(ref model.Ref, now time.Time) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return now.Before(b.until[ref])
}

func (b *busyItems) add(ref model.Ref, now time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.until == nil {
		b.until = map[model.Ref]time.Time{}
	}
	maps.DeleteFunc(b.until, func(_ model.Ref, until time.Time) bool { return !now.Before(until) })
	b.until[ref] = now.Add(busyFor)
}

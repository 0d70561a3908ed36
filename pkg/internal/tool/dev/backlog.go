package dev

import (
	"sync"

	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/model"
)

// backlog counts the changes that this process has queued and not stored. SQS counts only
// messages, and one may hold a hundred changes.
type backlog struct {
	mu sync.Mutex
	// messages is keyed by the digest of a body.
	messages map[string]waiting
	// stored counts messages, to show whether the consumer gets anywhere.
	stored int
}

type waiting struct {
	changes, copies int
	dead            bool
}

// edit drops a message once no copy of it is queued, unless it is a dead letter.
func (b *backlog) edit(bodies []string, change func(w *waiting, body string)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.messages == nil {
		b.messages = map[string]waiting{}
	}
	for _, body := range bodies {
		key := model.Digest(body)
		w := b.messages[key]
		if change(&w, body); w.copies > 0 || w.dead {
			b.messages[key] = w
		} else {
			delete(b.messages, key)
		}
	}
}

// changesIn counts a job or a naming as one change.
func changesIn(body string) int {
	m, _ := queue.Decode(body)
	return max(len(m.Changes), 1)
}

func (b *backlog) add(bodies []string) {
	b.edit(bodies, func(w *waiting, body string) { w.changes, w.copies, w.dead = changesIn(body), w.copies+1, false })
}

func (b *backlog) remove(bodies []string) {
	b.edit(bodies, func(w *waiting, _ string) { w.copies = max(w.copies-1, 0) })
}

func (b *backlog) bury(bodies []string) {
	b.edit(bodies, func(w *waiting, body string) { w.changes, w.dead = changesIn(body), true })
}

func (b *backlog) consumed(done []string) {
	b.remove(done)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stored += len(done)
}

// backlogState is a backlog at one moment. Its changes include the dead ones.
type backlogState struct{ changes, dead, storedMessages int }

func (b *backlog) state() backlogState {
	b.mu.Lock()
	defer b.mu.Unlock()
	state := backlogState{storedMessages: b.stored}
	for _, w := range b.messages {
		if state.changes += w.changes; w.dead {
			state.dead += w.changes
		}
	}
	return state
}

func (b *backlog) clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	clear(b.messages)
}

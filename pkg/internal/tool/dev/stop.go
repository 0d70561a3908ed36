package dev

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/likes/likes/pkg/internal/backend/queue"
)

const (
	// defaultPatience is longer than a message stays hidden after a failed delivery.
	defaultPatience = 30 * time.Second
	drainPause      = 25 * time.Millisecond
)

var errStopped = errors.New("likes dev has stopped")

// shut waits for the requests under way, turns all later ones away, and returns what was running.
func (s *Server) shut() (running *functions) {
	s.gate.Lock()
	defer s.gate.Unlock()
	running, s.functions = s.functions, nil
	return running
}

// Stop stores what is queued, and writes the data directory. If ctx ends first, or the
// consumer gets nowhere, its error says how many changes are not stored. Close must follow.
func (s *Server) Stop(ctx context.Context) error {
	running := s.shut()
	if running == nil {
		return errStopped
	}
	if s.data == nil && s.options.DynamoDB == "" {
		// The tables end with the process, so there is nothing to wait for.
		running.abort()
		return nil
	}
	err := s.drain(ctx, running.service.Lanes, s.options.OnWait)
	running.abort()
	var foldErr error
	if s.data != nil {
		if _, foldErr = s.data.journal.fold(); foldErr != nil {
			foldErr = fmt.Errorf("this run's changes stay in the journal, where the next start finds them: %w", foldErr)
		}
	}
	if left := s.queues.backlog.state(); err != nil || left.dead > 0 {
		return errors.Join(s.unstored(left, cmp.Or(err, errors.New("the consumer gave up on them"))), foldErr)
	}
	return foldErr
}

func (s *Server) unstored(left backlogState, cause error) error {
	fate := "they are lost with the embedded queue, so send them again"
	switch {
	case s.data != nil:
		fate = "they are kept in " + s.options.Data + ", and the next start stores them"
	case s.options.SQS != "":
		fate = "they stay in the queues, with any that an earlier run left there"
	}
	return fmt.Errorf("up to %d changes are not stored (%w); %s", left.changes, cause, fate)
}

// drain waits until the consumer has emptied the queues.
func (s *Server) drain(ctx context.Context, lanes []queue.Lane, onWait func(changes int)) error {
	patience := cmp.Or(s.options.Patience, defaultPatience)
	before, advanced := s.queues.backlog.state(), time.Now()
	var told time.Time
	for {
		empty, err := allEmpty(ctx, lanes)
		state := s.queues.backlog.state()
		if state.storedMessages > before.storedMessages {
			before, advanced = state, time.Now()
		}
		switch {
		case empty:
			return nil
		case ctx.Err() != nil:
			return errors.New("the wait was interrupted")
		case time.Since(advanced) > patience:
			return cmp.Or(err, fmt.Errorf("nothing could be stored for %s", patience))
		case onWait != nil && time.Since(told) >= time.Second:
			onWait(state.changes)
			told = time.Now()
		}
		time.Sleep(drainPause)
	}
}

func allEmpty(ctx context.Context, lanes []queue.Lane) (bool, error) {
	for _, lane := range lanes {
		// The relay's queue holds no change that is not stored, and may take a day to empty.
		if lane.Errands {
			continue
		}
		if depth, err := lane.Depth(ctx); err != nil || depth > 0 {
			return false, err
		}
	}
	return true, nil
}

package queue

import (
	"errors"

	"github.com/likes/likes/pkg/internal/model"
)

// messageJSON is a message as it is queued.
type messageJSON struct {
	model.Message
	Changes []changeJSON `json:"changes,omitempty"`
}

// changeJSON spells a change's holding as every format does.
type changeJSON struct {
	model.Change
	Reaction string `json:"reaction,omitempty"`
	// Toggles adds Reaction, or with Removed removes it, and leaves the user's other reactions.
	Toggles bool  `json:"alone,omitempty"`
	Removed bool  `json:"removed,omitempty"`
	Version int64 `json:"version"`
}

func jsonOf(m model.Message) messageJSON {
	queued := messageJSON{Message: m}
	for _, c := range m.Changes {
		queued.Changes = append(queued.Changes, changeJSON{c, c.Reaction(), c.Toggles(), c.Toggles() && !c.Adds(), c.Version()})
	}
	return queued
}

func (j messageJSON) message() (model.Message, error) {
	m := j.Message
	for _, c := range j.Changes {
		switch {
		case c.Toggles && c.Removed:
			c.Holding = model.Removing(c.Reaction, c.Version)
		case c.Toggles:
			c.Holding = model.Adding(c.Reaction, c.Version)
		case c.Removed:
			return m, errors.New("only a reaction alone can be removed")
		default:
			c.Holding = model.Only(c.Reaction, c.Version)
		}
		m.Changes = append(m.Changes, c.Change)
	}
	return m, nil
}

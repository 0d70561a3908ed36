package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
)

type exportCommand struct {
	User *string `help:"Export only this user's likes, unlikes, authorship and block."`
	target
}

func (e exportCommand) Run(c *console) error {
	admin, err := e.admin(c.ctx)
	if err != nil {
		return err
	}
	if status, err := admin.Status(c.ctx); err == nil && status.Queued+status.DeadLetters > 0 {
		c.notef("Warning: %d queued messages and %d dead letters are not stored yet, and may be missing from this export.", status.Queued, status.DeadLetters)
	}
	if e.User != nil {
		admin = admin.As(*e.User)
	}
	out, bar, rows := bufio.NewWriter(c.out), c.progress(-1, "exporting"), 0
	encoder := json.NewEncoder(out)
	for row, err := range admin.Export(c.ctx) {
		if err == nil {
			err = encoder.Encode(row)
		}
		if err != nil {
			_ = bar.Finish()
			return errors.Join(fmt.Errorf("the export is incomplete, after %d rows: %w", rows, err), out.Flush())
		}
		rows++
		_ = bar.Add(1)
	}
	_ = bar.Finish()
	c.notef("%d rows exported.", rows)
	return out.Flush()
}

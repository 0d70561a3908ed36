package cli

import "github.com/likes/likes/pkg/client"

type redriveCommand struct {
	DryRun bool `help:"List up to 100 dead letters, and send none back."`
	target
}

func (r redriveCommand) Run(c *console) error {
	admin, err := r.admin(c.ctx)
	if err != nil {
		return err
	}
	list := func(verb string, letters []client.DeadLetter) {
		for _, l := range letters {
			c.printf("%s %s from the %s queue: %q\n  %.200q", verb, l.ID, l.Queue, l.Cause, l.Body)
		}
	}
	if r.DryRun {
		letters, err := admin.DeadLetters(c.ctx)
		if list("dead", letters); err == nil {
			c.printf("%d dead letters listed.", len(letters))
		}
		return err
	}
	redriven, err := admin.Redrive(c.ctx)
	list("sent", redriven.Sent)
	list("kept", redriven.Kept)
	if err != nil {
		return err
	}
	c.printf("%d sent back; %d unreadable ones kept.", len(redriven.Sent), len(redriven.Kept))
	if len(redriven.Kept) > 0 {
		return errReported
	}
	return nil
}

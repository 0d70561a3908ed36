package cli

import (
	"fmt"

	"github.com/likes/likes/pkg/internal/tool/importer"
)

func (c *console) noteOverlaps(overlaps importer.Overlaps) {
	if o := overlaps.Repeated; o.Count > 0 {
		c.notef("Rows repeat an earlier one at least %d times, first at line %d, where user %.64q likes %.64q again. A user counts once; "+
			"if that id stands for all guests, import their likes as counts, with --totals.", o.Count, o.FirstLine, o.User, o.Item)
	}
	if o := overlaps.Replaced; o.Count > 0 {
		c.notef("Rows replaced each other at least %d times, first at line %d: a user holds one reaction to an item, and the one with the latest time stands.", o.Count, o.FirstLine)
	}
	if o := overlaps.Tied; o.Count > 0 {
		stands := "the unlike"
		if o.Stands != "" {
			stands = fmt.Sprintf("%q", o.Stands)
		}
		c.notef("Two rows tie at least %d times, first at line %d: they give user %.64q different reactions to %.64q, and neither has a later time. There %s stands. "+
			"An unlike wins a tie, and then the name that sorts last, whatever the order of the rows.", o.Count, o.FirstLine, o.User, o.Item, stands)
	}
}

func (i importCommand) report(c *console, run *importer.Import) {
	c.noteOverlaps(run.Overlaps)
	t := run.Tally
	sum := fmt.Sprintf("%d rows queued, %d refused, %d kept out", t.Queued, t.Refused, t.KeptOut)
	if i.DryRun {
		sum = fmt.Sprintf("Dry run: %d rows would be queued, %d refused", t.Queued, t.Refused)
	}
	if unfinished := run.Read - t.Queued - t.Refused - t.KeptOut; unfinished > 0 {
		sum += fmt.Sprintf(", %d unfinished", unfinished)
	}
	if sum += fmt.Sprintf(", of %d read.", run.Read); t.Queued > 0 && !i.DryRun {
		sum += " likes verify waits until they are stored."
	}
	c.printf("%s", sum)
}

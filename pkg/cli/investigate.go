package cli

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/likes/likes/pkg/client"
)

// shownNetworks is how many of the largest networks are printed.
const shownNetworks = 5

type investigateCommand struct {
	Type  string    `arg:"" help:"The item's type."`
	Item  string    `arg:"" help:"The item's id."`
	Since time.Time `placeholder:"T" help:"Only likes that arrived at or after this time, in RFC 3339."`
	Until time.Time `placeholder:"T" help:"Only likes that arrived before this time, in RFC 3339."`
	JSON  bool      `help:"Print the whole answer as JSON."`
	target
}

func (i investigateCommand) Run(c *console) error {
	admin, err := i.admin(c.ctx)
	if err != nil {
		return err
	}
	found, err := admin.InvestigateBetween(c.ctx, client.Ref{Type: i.Type, Item: i.Item}, i.Since, i.Until)
	switch {
	case err != nil:
		return err
	case i.JSON:
		return json.NewEncoder(c.out).Encode(found)
	case found.LookedAt == 0:
		c.printf("%s %q has no likes to look at. Is the id right?", i.Type, i.Item)
		return nil
	case found.More:
		c.printf("Looked at the newest %d likes of %s %q.", found.LookedAt, i.Type, i.Item)
	default:
		c.printf("Looked at the %s of %s %q.", counted(found.LookedAt), i.Type, i.Item)
	}
	c.printf("%d are by visitors, %d are by accounts that like nothing else, and %d were dated before they arrived.", found.Visitors, found.Newcomers, found.Backdated)
	if len(found.Timeline) > 1 {
		peak := slices.MaxFunc(found.Timeline, func(a, b client.Stretch) int { return a.Likes - b.Likes })
		until := peak.From.Add(time.Duration(found.StepSeconds) * time.Second)
		c.printf("The busiest stretch had %s: --since %s --until %s", counted(peak.Likes), peak.From.Format(time.RFC3339), until.Format(time.RFC3339))
	}
	if found.TimelineCut {
		c.printf("Only the 10,000 likes with the latest dates were read, so older ones, and any that claim to be, are missing. --until looks further back.")
	}
	for _, network := range found.Networks[:min(len(found.Networks), shownNetworks)] {
		if network.Likes > 1 {
			c.printf("%d came from one network: --network %s", network.Likes, network.Network)
		}
	}
	i.printGroups(c, found.Groups)
	return nil
}

func (i investigateCommand) printGroups(c *console, groups []client.Group) {
	if len(groups) == 0 {
		c.printf("No group of accounts moves together.")
		return
	}
	for _, group := range groups {
		remove := "remove --dry-run"
		for _, user := range group.Users {
			remove += " --user=" + shellWord(user)
		}
		c.printf("\n%s.\n  Accounts: %q\n  Items: %q", group.Reason, group.Users, group.Items)
		c.printf("  This counts their likes of the item. With --reason in place of --dry-run, it removes them:\n  %s", suggest(remove, i.Type, i.Item))
	}
	c.printf("\nA club of real fans can look like this too, so check before you act.")
}

package cli

import (
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/likes/likes/pkg/client"
)

type topCommand struct {
	Type    string        `arg:"" help:"The type to rank."`
	Window  client.Window `enum:"hour,day,week,month,all" default:"all" placeholder:"W" help:"hour, day, week, month or all (the default)."`
	Sort    client.Sort   `enum:"score,hot,best,controversial" default:"score" placeholder:"S" help:"score (the default), or hot, best or controversial if the type lists it."`
	Parent  string        `placeholder:"P" help:"Rank the items under this parent."`
	Authors bool          `help:"Rank the authors, by the score of all their items."`
	Limit   int           `default:"20" help:"The most lines to print."`
	target
}

func (t topCommand) Run(c *console) error {
	order := client.Order{Window: t.Window, Sort: t.Sort, Parent: t.Parent}
	if t.Limit < 1 {
		return errors.New("--limit must be at least 1")
	}
	if t.Authors && order != (client.Order{Window: client.AllTime, Sort: client.ByScore}) {
		return errors.New("--authors takes no --window, --sort or --parent")
	}
	admin, err := t.admin(c.ctx)
	if err != nil {
		return err
	}
	if t.Authors {
		return t.printAuthors(c, admin)
	}
	first, err := admin.Ranks(c.ctx, t.Type, order, client.Page{Limit: 1})
	if err != nil {
		return err
	}
	if first.Partial {
		c.notef("This ranking may lack items until the next daily check.")
	}
	return printPlaces(c, admin.AllRanks(c.ctx, t.Type, order), t.Limit, t.line)
}

func (t topCommand) line(r client.Rank) string {
	line := fmt.Sprintf("%q  score %d", r.Item, r.Score)
	if t.Window == client.AllTime {
		line += fmt.Sprintf("  count %d", r.Count)
	}
	if t.Sort != client.ByScore {
		line += fmt.Sprintf("  %s %.4f", t.Sort, r.Rank)
	}
	return line
}

func (t topCommand) printAuthors(c *console, admin *client.Client) error {
	first, err := admin.Authors(c.ctx, t.Type, client.Page{Limit: 1})
	switch {
	case err != nil:
		return err
	case first.MadeAt.IsZero():
		c.printf("The authors have not been ranked yet. That is done once a day, and every 5 minutes in likes dev.")
		return nil
	}
	c.printf("As of %s:", first.MadeAt.Format(time.RFC3339))
	return printPlaces(c, admin.AllAuthors(c.ctx, t.Type), t.Limit, func(a client.Author) string {
		return fmt.Sprintf("%q  score %d  count %d", a.Author, a.Score, a.Count)
	})
}

func printPlaces[T any](c *console, ranking iter.Seq2[T, error], limit int, line func(T) string) error {
	place := 0
	for entry, err := range ranking {
		if place++; err != nil {
			return err
		}
		if c.printf("%4d. %s", place, line(entry)); place == limit {
			break
		}
	}
	return nil
}

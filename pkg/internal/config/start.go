package config

import (
	"fmt"
)

// LoadDeployed reads a function's settings: its variables, and the likes.yaml that the build put beside it.
func LoadDeployed(variables map[string]string) (Config, error) {
	c, err := Load(variables)
	if err != nil {
		return c, err
	}
	// Lambda starts a function in the directory that the build made.
	if err := c.ReadOptionalFile(FileName); err != nil {
		return c, err
	}
	if c.File.NeedsRelay() && c.RelayQueue == "" {
		return c, fmt.Errorf("%s has webhooks or keys to fetch, and the stack has no relay: deploy with likes deploy, which adds it", FileName)
	}
	return c, nil
}

// longestQueuedDays is a message's life in a queue, and then in its dead-letter queue.
const longestQueuedDays = 14 + 14

// Warnings names the settings that work, but are unlikely to be meant.
func (c Config) Warnings() (warnings []string) {
	if c.TombstoneDays < longestQueuedDays {
		warnings = append(warnings, fmt.Sprintf("TombstoneDays is %d, but a like can wait %d days in the queues, and would then undo "+
			"an unlike that has been forgotten; raise it", c.TombstoneDays, longestQueuedDays))
	}
	types := c.ByType()
	for _, name := range c.Types {
		if t := types[name]; listsGiveAwayLikers(t) {
			warnings = append(warnings, fmt.Sprintf("the type %q has likers: %s, but lists: %s shows who liked what all the same; "+
				"narrow lists, or widen likers", name, t.Likers, t.Lists))
		}
	}
	return warnings
}

// listsGiveAwayLikers is true if users' lists are open to people who may not list the likers.
func listsGiveAwayLikers(t Type) bool {
	if t.Likers == Nobody || t.Likers == Author {
		return t.Lists != Self
	}
	return t.Likers == Users && t.Lists == Anyone
}

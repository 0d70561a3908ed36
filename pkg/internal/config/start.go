package config

import (
	"fmt"
	"slices"
	"strings"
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
		return c, fmt.Errorf("%s has webhooks or keys to fetch, and the stack has no relay: deploy with Relay=true", FileName)
	}
	return c, nil
}

// JWKSURL is the Jwks parameter if that is a URL, else empty.
func (c Config) JWKSURL() string {
	if setting := strings.TrimSpace(c.JWKS); strings.HasPrefix(setting, "https://") || strings.HasPrefix(setting, "http://") {
		return setting
	}
	return ""
}

// longestQueuedDays is a message's life in a queue, and then in its dead-letter queue.
const longestQueuedDays = 14 + 14

// Warnings names the settings that work, but are unlikely to be meant.
func (c Config) Warnings() (warnings []string) {
	if c.JWKSURL() != "" && c.Audience == "" {
		warnings = append(warnings, "Jwks is a URL and Audience is empty, so a token that these keys signed for any other site is accepted, "+
			"with every grant; set Audience, or move the provider to issuers in "+FileName)
	}
	if c.TombstoneDays < longestQueuedDays {
		warnings = append(warnings, fmt.Sprintf("TombstoneDays is %d, but a like can wait %d days in the queues, and would then undo "+
			"an unlike that has been forgotten; raise it", c.TombstoneDays, longestQueuedDays))
	}
	for _, hook := range c.File.Webhooks {
		for _, kind := range hook.Types {
			if !slices.Contains(c.Types, kind) {
				warnings = append(warnings, fmt.Sprintf("the webhook %q asks for the type %q, which the stack does not have", hook.Name, kind))
			}
		}
	}
	types := c.ByType()
	for _, name := range c.Types {
		if t := types[name]; c.listsGiveAwayLikers(t) {
			warnings = append(warnings, fmt.Sprintf("the type %q has likers: %s, but lists: %s shows who liked what all the same; "+
				"narrow lists, or widen likers", name, t.Likers, t.Lists))
		}
	}
	return warnings
}

// listsGiveAwayLikers is true if users' lists are open to people from whom the likers were hidden on purpose.
func (c Config) listsGiveAwayLikers(t Type) bool {
	if t.Likers == Nobody || t.Likers == Author {
		return t.Lists != Self
	}
	return c.File.Types[t.Name].Likers == Users && t.Lists == Anyone
}

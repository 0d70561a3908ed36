package model

import "slices"

// The limits of a type that takes any emoji.
const (
	ReactionsPerItem = 50
	ReactionsPerUser = 20
)

// Room is how many different reactions an item and a user may have. 0 is no limit.
type Room struct{ PerItem, PerUser int }

// Fits reports whether a change stays within the room, given what its user holds and the item counts.
func (r Room) Fits(c Change, held []string, counted Sums) bool {
	if !c.Adds() || slices.Contains(held, c.Reaction()) {
		return true
	}
	if !c.Toggles() && slices.ContainsFunc(held, func(given string) bool { return counted[given] == 1 }) {
		// The change frees a place for the one that it takes.
		return true
	}
	userIsFull := r.PerUser > 0 && c.Toggles() && len(held) >= r.PerUser
	itemIsFull := r.PerItem > 0 && counted[c.Reaction()] <= 0 && len(counted) >= r.PerItem
	return !userIsFull && !itemIsFull
}

// Package rings finds groups of accounts that like the same items at about the same times. It reads nothing itself.
//
// The search is CopyCatch's (Beutel and others, 2013): from a few accounts, take the items that they liked together, then the
// accounts that joined in on those, and repeat. The weighing is after Fraudar's (Hooi and others, 2016): a like counts for
// less the more popular its item is, so liking popular items as well hides nobody.
package rings

import (
	"cmp"
	"slices"
	"time"
)

// The least that makes a group. Smaller ones come about by chance among real people.
const (
	MinAccounts = 5
	MinItems    = 5
	// MinLikes is the fewest likes with which an account is worth looking at.
	MinLikes = 3
)

const day = 24 * time.Hour

// windows are the meanings of "at about the same time" that are tried. The last takes no notice of time.
var windows = []time.Duration{30 * time.Minute, 5 * time.Hour, 3 * day, 16 * day, 64 * day, 200 * 365 * day}

// Like is an item, and when it was liked in Unix microseconds. At is 0 if that is not known.
type Like struct {
	Item string
	At   int64
	// Against marks a downvote. Those who vote an item down do not move with those who vote it up.
	Against bool
}

// Account is a user with some of their likes, each item once.
type Account struct {
	User  string
	Likes []Like
}

// Find returns the groups among accounts, the largest first. No account is in two, and the order of the input makes no difference.
func Find(accounts []Account) (groups []Group) {
	everyone := crowdOf(accounts)
	var found []cluster
	for _, window := range windows {
		found = append(found, everyone.at(window).search()...)
	}
	// A ring shows at several windows, and is plainest at the one that fits it.
	slices.SortStableFunc(found, func(a, b cluster) int { return cmp.Compare(b.evidence, a.evidence) })
	named := make([]bool, len(accounts))
	for _, c := range found {
		if !slices.ContainsFunc(c.members, func(m int) bool { return named[m] }) {
			groups = append(groups, c.describe())
			for _, m := range c.members {
				named[m] = true
			}
		}
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(len(b.Users), len(a.Users)) })
	return groups
}

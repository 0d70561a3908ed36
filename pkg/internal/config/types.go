package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/likes/likes/pkg/internal/model"
)

// What a stack has where likes.yaml does not say.
var (
	defaultTypes     = []string{"post", "video", "comment"}
	defaultReactions = []string{"like"}
)

const (
	maxNames, maxNameLength = 32, 32

	typeNameRule     = "letters, digits, - or _"
	reactionNameRule = "characters without spaces or commas, or a custom name such as :party_parrot:"
)

// IsTypeName keeps types clear of the separators in keys.
func IsTypeName(name string) bool {
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
	return name != "" && len(name) <= maxNameLength && strings.Trim(name, allowed) == ""
}

// IsReactionName allows emoji, but not the space and the comma that separate stored and cached fields.
func IsReactionName(name string) bool {
	fits := utf8.RuneCountInString(name) <= maxNameLength || IsCustomName(name)
	return name != "" && fits &&
		!strings.ContainsFunc(name, func(r rune) bool { return r == ' ' || r == ',' || r == utf8.RuneError || unicode.IsControl(r) })
}

// Type is how one kind of content is liked.
type Type struct {
	Name string
	Offer
	// Sorts lists the rankings that are kept beside that by score.
	Sorts []string
	// Several lets a user hold any number of reactions at once.
	Several bool
	// Private lets only the user, and a backend, learn anything.
	Private bool
	// VisitorsPerAddress is 0 unless visitors may like.
	VisitorsPerAddress int
	model.TypeRules
	// Networks keeps a digest of each like's network.
	Networks bool
	// Inbox tells authors of the likes of their items.
	Inbox bool
	// Likers, Top and Lists say who may read an item's likers, the rankings, and another user's likes.
	Likers, Top, Lists string
}

// Visitors reports whether people who are not signed in may like.
func (t Type) Visitors() bool { return t.VisitorsPerAddress > 0 }

// Score sums each reaction's count times its weight.
func (t Type) Score(counts map[string]int64) (score int64) {
	for reaction, n := range counts {
		score += n * t.Weight(reaction)
	}
	return score
}

// WeightsID changes whenever the weights do. It is short, since every counter row has it.
func (t Type) WeightsID() string {
	if t.AnyEmoji {
		return model.Digest(AnyReactions, strconv.FormatBool(t.Custom))[:4]
	}
	return model.Digest(fmt.Sprint(t.Weights))[:4]
}

// Room is how many different reactions an item and a user may have, where the type's own list does not bound that.
// A private type's items have no limit, as a refusal would tell what other people hold.
func (t Type) Room() model.Room {
	switch {
	case !t.AnyEmoji:
		return model.Room{}
	case t.Private:
		return model.Room{PerUser: model.ReactionsPerUser}
	}
	return model.Room{PerUser: model.ReactionsPerUser, PerItem: model.ReactionsPerItem}
}

// ScoreOf is the score that one user's reactions add.
func (t Type) ScoreOf(reactions []string) (score int64) {
	for _, reaction := range reactions {
		score += t.Weight(reaction)
	}
	return score
}

// HasPositive reports whether any of one user's reactions weighs above 0.
func (t Type) HasPositive(reactions []string) bool {
	return slices.ContainsFunc(reactions, func(reaction string) bool { return t.Weight(reaction) > 0 })
}

// InOrder sorts reactions as they are configured. Those that no longer are come last.
func (t Type) InOrder(reactions []string) []string {
	// As an unsigned number, "not found" is the greatest.
	place := func(reaction string) uint { return uint(slices.Index(t.Reactions, reaction)) }
	slices.SortStableFunc(reactions, func(a, b string) int { return cmp.Compare(place(a), place(b)) })
	return reactions
}

// Types is every type of a stack, by name. A name that is not in it gives a Type that scores nothing.
type Types map[string]Type

// HaveInbox reports whether any type has an inbox.
func (types Types) HaveInbox() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(types)), func(t Type) bool { return t.Inbox })
}

// ByType is each type's settings: what likes.yaml says of it, and the defaults for the rest.
func (c Config) ByType() Types {
	types := Types{}
	for _, name := range c.Types {
		t := c.File.Types[name]
		t.Name = name
		if t.Reactions == nil {
			t.Reactions = defaultReactions
		}
		if t.Weights == nil {
			t.Weights = map[string]int64{}
			for _, reaction := range t.Reactions {
				t.Weights[reaction] = 1
			}
		}
		t.Likers, t.Top, t.Lists = cmp.Or(t.Likers, Author), cmp.Or(t.Top, Backend), cmp.Or(t.Lists, Self)
		if t.Private {
			t.Likers, t.Top, t.Lists = Nobody, Backend, Self
		}
		types[name] = t
	}
	return types
}

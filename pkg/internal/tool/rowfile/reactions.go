package rowfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/core/transfer"
	"github.com/likes/likes/pkg/internal/emoji"
)

// unlikeWord is how a table, which has no null, spells an unlike.
const unlikeWord = "unlike"

// reactionColumn is where a file has its reactions.
type reactionColumn struct {
	name string
	// inferred is true if neither its name nor the user said so outright.
	inferred bool
	// coded is true if it holds numbers or truth values, among which an empty cell could mean anything.
	coded bool
}

// meaning is what a value of such a column stands for. The zero meaning is none.
type meaning struct {
	reaction string
	unlike   bool
	// guessed is true if the value is no name, and the user has not translated it.
	guessed bool
}

func (m meaning) known() bool { return m.reaction != "" || m.unlike }

// matched is what a stack would make of the text by itself.
func matched(text string, kind client.TypeConfig) meaning {
	if reaction, found := transfer.OfferOf(kind).Match(spelled(text, kind.Reactions)); found {
		return meaning{reaction: reaction}
	}
	return meaning{unlike: strings.EqualFold(text, unlikeWord)}
}

// named also takes a shortcode for its emoji and an emoji for its shortcode, since every chat exports one or the other.
func named(text string, kind client.TypeConfig) meaning {
	meant := emojiOf(text)
	if meant == "" {
		return matched(text, kind)
	}
	// In another system's file :tada: is the emoji, and no custom name.
	kind.Custom = false
	if m := cmp.Or(matched(text, kind), matched(meant, kind)); m.known() {
		return m
	}
	if i := slices.IndexFunc(kind.Reactions, func(name string) bool { return emojiOf(name) == meant }); i >= 0 {
		return meaning{reaction: kind.Reactions[i]}
	}
	return meaning{}
}

// emojiOf is the plain emoji that text is or names, or "".
func emojiOf(text string) string {
	if everydayWord.MatchString(strings.ToLower(text)) {
		return ""
	}
	plain, _ := emoji.Plain(text)
	byName, _ := emoji.Named(text)
	return cmp.Or(plain, byName)
}

// sameValue takes 1, +1 and 1.0 for one value, as a spreadsheet does.
func sameValue(a, b string) bool {
	x, aIsNumber := numberOf(a)
	y, bIsNumber := numberOf(b)
	return strings.EqualFold(a, b) || aIsNumber && bIsNumber && x == y || isNull(fieldReaction, a) && isNull(fieldReaction, b)
}

// translated applies the user's own words for a value.
func (r *reading) translated(text string) (_ string, found bool) {
	if to, found := r.Reactions[text]; found {
		return to, true
	}
	for _, from := range slices.Sorted(maps.Keys(r.Reactions)) {
		if _, sameEmoji := (config.Offer{Reactions: []string{from}}).Match(text); sameEmoji || sameValue(from, text) {
			return r.Reactions[from], true
		}
	}
	return text, false
}

func (r *reading) checkTranslations() error {
	for _, from := range slices.Sorted(maps.Keys(r.Reactions)) {
		to := r.Reactions[from]
		if !slices.ContainsFunc(r.Accepts.Types, func(kind string) bool { return named(to, r.Accepts.Of(kind)).known() }) {
			return fmt.Errorf("--map-reaction translates %.64q to %.64q, which is neither a reaction of any type nor %s", from, to, unlikeWord)
		}
	}
	return nil
}

func (r *reading) meaningOf(text string, kind client.TypeConfig, column reactionColumn) meaning {
	text, isTranslated := r.translated(text)
	if m := named(text, kind); m.known() || isTranslated {
		return m
	}
	if i := slices.IndexFunc(kind.Reactions, func(name string) bool { return sameValue(name, text) }); i >= 0 {
		return meaning{reaction: kind.Reactions[i]}
	}
	if literalName.MatchString(normal(column.name)) {
		return meaning{}
	}
	n, isNumber := numberOf(text)
	weighing := slices.DeleteFunc(slices.Clone(kind.Reactions), func(name string) bool { return !isNumber || float64(weightOf(kind, name)) != n })
	switch {
	case len(weighing) == 1:
		return meaning{reaction: weighing[0], guessed: true}
	case column.inferred && (n == 1 || yesWord.MatchString(normal(text))) && len(kind.Reactions) > 0 && weightOf(kind, kind.Reactions[0]) > 0:
		return meaning{reaction: kind.Reactions[0], guessed: true}
	}
	return meaning{}
}

func weightOf(kind client.TypeConfig, reaction string) int64 {
	if weight, found := kind.Weights[reaction]; found {
		return weight
	}
	return 1
}

func hasChoice(kind client.TypeConfig) bool { return len(kind.Reactions) > 1 || kind.Any }

func hasNegative(kind client.TypeConfig) bool {
	return slices.ContainsFunc(kind.Reactions, func(reaction string) bool { return weightOf(kind, reaction) < 0 })
}

// reactionOf gives no meaning, and no error, for a row that has its type's default.
func (r *reading) reactionOf(v values, typeName string) (meaning, error) {
	kind, column := r.Accepts.Of(typeName), r.reactions
	text := cmp.Or(v.text[fieldReaction], r.totalsReaction)
	if v.unlike {
		return meaning{unlike: true}, nil
	}
	m := r.meaningOf(text, kind, column)
	text, _ = r.translated(text)
	switch _, isNumber := numberOf(text); {
	case m.known():
		return m, nil
	case !slices.Contains(r.Accepts.Types, typeName):
		// The type is what is wrong with this row.
		return meaning{reaction: text}, nil
	case isNull(fieldReaction, text):
		return m, fmt.Errorf("reaction %q could be an unlike or the default reaction; say which with --map-reaction NULL=%s or NULL=REACTION", text, unlikeWord)
	case kind.Custom && config.IsCustomName(":"+text+":") && !isNumber && !answerWord.MatchString(strings.ToLower(text)):
		r.notes.addOneOfMany(fmt.Sprintf("%q names no emoji, so it is the custom reaction :%s:.", text, strings.ToLower(text)))
		return matched(":"+text+":", kind), nil
	case text != "":
		return m, fmt.Errorf("reaction %.64q is not %s; --map-reaction VALUE=REACTION translates a site's own values", text, transfer.OfferOf(kind).Choices())
	case column != reactionColumn{} && (column.coded || hasNegative(kind)):
		return m, fmt.Errorf("the reaction is empty, and need not mean %s; say what it means with --map-reaction =REACTION or =%s", kind.Reactions[0], unlikeWord)
	case column == reactionColumn{} && hasChoice(kind):
		r.notes.add(fmt.Sprintf("No column holds the reaction, so every row is %s; --map reaction=COLUMN names one.", kind.Reactions[0]))
	}
	return m, nil
}

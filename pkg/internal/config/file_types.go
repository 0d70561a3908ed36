package config

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/likes/likes/pkg/internal/model"
)

const (
	defaultVisitorsPerAddress = 5
	maxVisitorsPerAddress     = 1000
	// maxWeight keeps a score exact in Redis, whose scores are doubles.
	maxWeight = 1000
)

// The values of a type's items.
const (
	AnyItems   = "any"
	KnownItems = "known"
)

// AnyReactions, as the value of a type's reactions, is every emoji.
const AnyReactions = "any"

var optionalSorts = []string{model.SortHot, model.SortBest, model.SortControversial}

// typeYAML is one of the file's types as it is written.
type typeYAML struct {
	// Reactions is a list of names, a mapping of names to weights, or AnyReactions.
	Reactions          yaml.Node `yaml:"reactions"`
	Custom             bool      `yaml:"custom"`
	Sorts              []string  `yaml:"sorts"`
	Several            bool      `yaml:"several"`
	Private            bool      `yaml:"private"`
	Visitors           bool      `yaml:"visitors"`
	VisitorsPerAddress *float64  `yaml:"visitors_per_address"`
	Likers             string    `yaml:"likers"`
	Top                string    `yaml:"top"`
	Lists              string    `yaml:"lists"`
	Self               *bool     `yaml:"self"`
	Items              string    `yaml:"items"`
	Networks           bool      `yaml:"networks"`
	Inbox              bool      `yaml:"inbox"`
}

// readTypes returns no names if the file has no types.
func readTypes(at place, written map[string]typeYAML) (names []string, types Types) {
	if !at.written() {
		return nil, nil
	}
	if len(written) == 0 || len(written) > maxNames {
		at.fault("types has %d names; it takes 1 to %d", len(written), maxNames)
	}
	// The first type is the importer's default, so the file's order is kept.
	types = Types{}
	for _, name := range slices.Concat(at.keys(), slices.Sorted(maps.Keys(written))) {
		if t, found := written[name]; found && !slices.Contains(names, name) {
			names, types[name] = append(names, name), readType(at.key(name).or(at), name, t)
		}
	}
	return names, types
}

func readType(at place, name string, w typeYAML) Type {
	if !IsTypeName(name) {
		at.fault("%.64q cannot name a type; a name is 1 to %d %s", name, maxNameLength, typeNameRule)
	}
	t := Type{Several: w.Several, Private: w.Private, Likers: w.Likers, Top: w.Top, Lists: w.Lists, Networks: w.Networks}
	t.Inbox = w.Inbox
	if w.Inbox && w.Private {
		at.key("inbox").or(at).fault("inbox contradicts private: true, whose likes nobody else may learn of")
	}
	t.NoSelf = w.Self != nil && !*w.Self
	t.KnownOnly = w.Items == KnownItems
	if w.Items != "" {
		at.checkChoices("items", []string{w.Items}, []string{AnyItems, KnownItems})
	}
	for _, sort := range optionalSorts {
		if slices.Contains(w.Sorts, sort) {
			t.Sorts = append(t.Sorts, sort)
		}
	}
	if len(w.Sorts) > 0 {
		at.checkChoices("sorts", w.Sorts, append([]string{model.SortScore}, optionalSorts...))
	}
	if !w.Reactions.IsZero() {
		t.Offer = readOffer(place{&w.Reactions, at.faults})
	}
	t.Custom = w.Custom
	if w.Custom && !t.AnyEmoji {
		at.key("custom").or(at).fault("custom needs reactions: %s", AnyReactions)
	} else if w.Custom && w.Private {
		at.key("custom").or(at).fault("custom contradicts private: true, whose items cannot refuse a reaction for being one too many")
	}
	if w.Visitors {
		t.VisitorsPerAddress = defaultVisitorsPerAddress
	}
	switch n, line := w.VisitorsPerAddress, at.key("visitors_per_address").or(at); {
	case n == nil:
	case !w.Visitors:
		line.fault("visitors_per_address needs visitors: true")
	case *n != float64(int(*n)) || *n < 1 || *n > maxVisitorsPerAddress:
		line.fault("visitors_per_address is %v; it takes a whole number from 1 to %d", *n, maxVisitorsPerAddress)
	default:
		t.VisitorsPerAddress = int(*n)
	}
	// Each audience's last choice is the narrowest, and the only one that a private type allows.
	for _, a := range []struct {
		key, value string
		choices    []string
	}{
		{"likers", w.Likers, []string{Anyone, Users, Author, Nobody}},
		{"top", w.Top, []string{Anyone, Users, Backend}},
		{"lists", w.Lists, []string{Anyone, Users, Self}},
	} {
		switch line := at.key(a.key).or(at); {
		case a.value == "":
		case !slices.Contains(a.choices, a.value):
			line.fault("%s is %.64q; it takes %s", a.key, a.value, strings.Join(a.choices, ", "))
		case w.Private && a.value != a.choices[len(a.choices)-1]:
			line.fault("%s: %s contradicts private: true", a.key, a.value)
		}
	}
	return t
}

func readOffer(at place) Offer {
	node, step := at.node, 1
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node.Kind == yaml.ScalarNode && node.Value == AnyReactions {
		return Offer{Reactions: []string{DefaultEmoji}, AnyEmoji: true}
	}
	if node.Kind == yaml.MappingNode {
		step = 2
	}
	if n := len(node.Content) / step; n == 0 || n > maxNames {
		at.fault("reactions takes a list of 1 to %d names, names with their weights, or the word %s", maxNames, AnyReactions)
		return Offer{}
	}
	var names []string
	weights := map[string]int64{}
	for entry := range slices.Chunk(node.Content, step) {
		line, name, weight := place{entry[0], at.faults}, entry[0].Value, int64(1)
		if entry[0].Kind != yaml.ScalarNode || !IsReactionName(name) {
			line.fault("%.64q cannot name a reaction; a name is 1 to %d %s", name, maxNameLength, reactionNameRule)
		} else if slices.Contains(names, name) {
			line.fault("the reaction %q is given twice", name)
		}
		if step == 2 && (entry[1].ShortTag() != "!!int" || entry[1].Decode(&weight) != nil || weight < -maxWeight || weight > maxWeight) {
			line.fault("the weight of %q is %.32q; it takes a whole number from -%d to %[3]d, without quotes", name, entry[1].Value, maxWeight)
		}
		names, weights[name] = append(names, name), weight
	}
	return Offer{Reactions: names, Weights: weights}
}

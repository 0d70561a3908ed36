package transfer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/model"
)

// Check says why a stack would refuse a row, or returns nil.
func Check(row client.Row, accepts client.Config, now time.Time) error {
	times := cmp.Or(model.CheckTime("at", row.At, now), model.CheckTime("liked_at", row.LikedAt, now), model.CheckTime("item_created_at", row.ItemCreatedAt, now))
	item := cmp.Or(checkType(row, accepts), model.CheckID("item", row.Item))
	switch row.Kind {
	case "":
		return cmp.Or(item, checkLiker(row), times, checkModeration(row), checkReaction(row, accepts), checkIfGiven("author", row.Author), checkIfGiven("parent", row.Parent))
	case client.KindBlock:
		return cmp.Or(model.CheckID("user", row.User), model.CheckReason(row.Reason), times, checkUntil(row, now))
	case client.KindAuthor:
		return cmp.Or(item, model.CheckID("author", row.Author), checkIfGiven("parent", row.Parent), times)
	case client.KindParent:
		return cmp.Or(item, model.CheckID("parent", row.Parent), times)
	case client.KindCircle:
		return cmp.Or(item, checkCircle(row), times)
	case client.KindUserMerge:
		return cmp.Or(checkPerson("user", row.User, row.Key), checkMerge(row), times)
	case client.KindItemMerge:
		return cmp.Or(item, checkMerge(row), times)
	case client.KindHidden:
		return cmp.Or(item, times)
	case client.KindMember:
		return cmp.Or(checkPerson("user", row.User, row.Key), model.CheckID("circle", row.Circle), times)
	case client.KindItem:
		return cmp.Or(item, checkIfGiven("circle", row.Circle), checkIfGiven("author", row.Author), checkIfGiven("parent", row.Parent), times)
	case client.KindTotal, client.KindUnlikes:
		return cmp.Or(item, checkCount(row), checkReaction(row, accepts), checkIfGiven("author", row.Author), checkIfGiven("parent", row.Parent), times)
	case client.KindErasure, client.KindUnblock:
		return cmp.Or(model.CheckDigest("key", row.Key), checkDated(row), times)
	case client.KindDeletion, client.KindLock:
		return cmp.Or(item, checkDated(row), times)
	case client.KindAuthorBlock:
		return cmp.Or(checkPerson("author", row.Author, row.AuthorKey), checkPerson("user", row.User, row.Key), checkDated(row), times)
	case client.KindRemoval:
		return cmp.Or(item, model.CheckID("job", row.Job), checkModeration(row), checkDated(row), times)
	}
	if isPlainFact(row.Kind) {
		subject := item
		if fieldOf(row.Kind).Traits().Row == model.UsersRow {
			subject = checkPerson("user", row.User, row.Key)
		}
		return cmp.Or(subject, checkIfGiven("value", row.Value), times)
	}
	return fmt.Errorf("kind %.64q is not one of item, author, parent, total, unlikes, block, unblock, erasure, deletion, lock, author_block, removal, "+
		"circle, hidden, member, user_merge, item_merge, inbox_seen", row.Kind)
}

// OfferOf is the reactions of a type, as a stack's config tells them.
func OfferOf(kind client.TypeConfig) config.Offer {
	return config.Offer{Reactions: kind.Reactions, Weights: kind.Weights, AnyEmoji: kind.Any, Custom: kind.Custom}
}

// Offered is false of a row that names a type which the stack does not have, or a reaction which it does not have in that form.
func Offered(row client.Row, accepts client.Config) bool {
	return row.Type == "" || slices.Contains(accepts.Types, row.Type) && (row.Reaction == "" || OfferOf(accepts.Of(row.Type)).Has(row.Reaction))
}

// ReactionOf is the reaction that a good row gives or removes, as it is stored.
func ReactionOf(row client.Row, kind client.TypeConfig) string {
	if row.Retired && row.Reaction != "" {
		return row.Reaction
	}
	reaction, _ := OfferOf(kind).Match(cmp.Or(row.Reaction, kind.Reactions[0]))
	return reaction
}

func checkType(row client.Row, accepts client.Config) error {
	if row.Retired && config.IsTypeName(row.Type) {
		return nil
	}
	return checkName("type", row.Type, accepts.Types)
}

func checkIfGiven(field, id string) error {
	if id == "" {
		return nil
	}
	return model.CheckID(field, id)
}

// checkPerson takes an id or, as an export has it, a key.
func checkPerson(field, id, key string) error {
	if key == "" {
		return model.CheckID(field, id)
	}
	if id != "" {
		return fmt.Errorf("a row has the %s or the key of the %s, not both", field, field)
	}
	return model.CheckDigest("the key of the "+field, key)
}

// checkCircle keeps a row that has lost its circle's name from making an item public.
func checkCircle(row client.Row) error {
	if row.Removed {
		return nil
	}
	return model.CheckID("circle", row.Circle)
}

func checkUntil(row client.Row, now time.Time) error {
	if !row.Until.IsZero() && (row.Until.UnixMicro() <= max(model.Micros(row.At), 0) || row.Until.After(now.Add(model.LongestBlock))) {
		return errors.New("until must be later than at, and at most 100 years from now")
	}
	return nil
}

func checkModeration(row client.Row) (err error) {
	removals, keys, network := row.Removals, row.Keys, row.Network
	if c := row.Criteria; c != nil {
		keys, network = c.Keys, c.Network
		err = checkCriteria(*c, row)
	}
	if len(removals) > model.MaxRemovals || len(keys) > model.MaxRemovalUsers {
		return fmt.Errorf("a row takes up to %d removals and %d keys", model.MaxRemovals, model.MaxRemovalUsers)
	}
	for _, id := range removals {
		err = cmp.Or(err, model.CheckID("a removal", id))
	}
	for _, key := range keys {
		err = cmp.Or(err, model.CheckDigest("a key", key))
	}
	if network != "" {
		err = cmp.Or(err, model.CheckNetwork(network))
	}
	return err
}

func checkCriteria(c client.RowCriteria, row client.Row) error {
	switch {
	case len(row.Keys) > 0:
		return errors.New("a removal has keys or criteria, not both")
	case c.Reaction != "" && !config.IsReactionName(c.Reaction):
		return fmt.Errorf("%.64q cannot name a reaction", c.Reaction)
	case !(goodRow{Row: row}).criteria().OfLikes():
		return errors.New("criteria needs one of network, visitors, reaction, since and until")
	}
	return nil
}

func checkLiker(row client.Row) error {
	switch {
	case row.Visitor == "":
		return model.CheckID("user", row.User)
	case row.User != "":
		return errors.New("a row has a user or a visitor, not both")
	}
	return model.CheckDigest("visitor", row.Visitor)
}

func checkReaction(row client.Row, accepts client.Config) error {
	switch {
	case row.Removed && row.Reaction == "":
		return errors.New("removed needs the reaction to remove")
	case row.Reaction == "", row.Retired && config.IsReactionName(row.Reaction):
		return nil
	}
	offer := OfferOf(accepts.Of(row.Type))
	if _, found := offer.Match(row.Reaction); !found {
		return fmt.Errorf("reaction %.64q is not %s", row.Reaction, offer.Choices())
	}
	return nil
}

func checkCount(row client.Row) error {
	if row.Unlike || row.Removed {
		return errors.New("a total cannot be an unlike; a count of 0 takes one back")
	}
	if row.Count < 0 || row.Count > model.MaxOpeningTotal {
		return fmt.Errorf("count is %d; it takes 0 to %d", row.Count, int64(model.MaxOpeningTotal))
	}
	return nil
}

// checkDated refuses a fence that would be dated anew by each import, and so drop the likes in between.
func checkDated(row client.Row) error {
	if row.At.IsZero() {
		return errors.New("at is missing")
	}
	return nil
}

func checkName(field, name string, allowed []string) error {
	switch {
	case name == "":
		return errors.New(field + " is missing or empty")
	case !slices.Contains(allowed, name):
		return fmt.Errorf("%s %.64q is not one of %s", field, name, strings.Join(allowed, ", "))
	}
	return nil
}

func checkMerge(row client.Row) error {
	if err := cmp.Or(model.CheckID("into", row.Into), checkDated(row)); err != nil {
		return err
	}
	if row.ClearedAt.After(row.At) {
		return errors.New("cleared_at is later than at")
	}
	return nil
}

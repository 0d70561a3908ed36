package transfer

import (
	"fmt"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/model"
)

// mostCustomNames is far past what live likes can reach, so that every export and every chat's history imports whole.
// It keeps a wrong column from filling an item's row.
const mostCustomNames = 10 * model.ReactionsPerItem

// crowding has the custom names of each item: those that its head counts, and those of one request's rows.
type crowding map[model.Ref]map[string]bool

// add refuses a row that would give its item one custom name too many.
func (c crowding) add(row goodRow, kind client.TypeConfig, stored overruling) error {
	if !kind.Custom || row.Removed || !config.IsCustomName(row.Reaction) {
		return nil
	}
	names, reaction := c[row.ref()], ReactionOf(row.Row, kind)
	if names == nil {
		names = map[string]bool{}
		for counted := range (model.Item{stored.Shards[row.ref().Head()]}).Count().Reactions {
			names[counted] = true
		}
		c[row.ref()] = names
	}
	if !names[reaction] && len(names) >= mostCustomNames {
		return fmt.Errorf("the item has %d different reactions, and an import gives it no further custom one", len(names))
	}
	names[reaction] = true
	return nil
}

package store

import (
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/like"
)

// edgeRow is an edge as it is stored. Version and Reaction are the text of its holding, cut at
// the first space. For a plain like that is just its version and its reaction.
type edgeRow struct {
	model.Edge
	Version  int64  `dynamodbav:"version"`
	Reaction string `dynamodbav:"reaction,omitempty"`
}

func (s *Store) encodeEdge(e model.Edge) (row, error) {
	keys := edgeKey(e.Key())
	if e.Liked() {
		keys[Recent.Sort] = text(e.Type + "#" + string(model.At(e.LikedAt, e.Item)))
		keys[Likers.Partition] = text(likersKey(e.Home(), e.Hidden))
		keys[Likers.Sort] = text(string(LikerPosition(e)))
	} else {
		keys[ExpiryAttribute] = s.expiry(s.TombstoneLife)
	}
	holding, _ := e.Holding.AppendText(nil)
	_, reaction, _ := strings.Cut(string(holding), " ")
	return encode(edgeRow{e, e.Holding.Whole.Version, reaction}, keys)
}

func unmarshalEdge(r row) (model.Edge, error) {
	var stored edgeRow
	err := attributevalue.UnmarshalMap(r, &stored)
	if err == nil {
		stored.Holding, err = like.ParseHolding(strconv.FormatInt(stored.Version, 10) + " " + stored.Reaction)
	}
	return stored.Edge, err
}

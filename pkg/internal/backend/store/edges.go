package store

import (
	"cmp"
	"fmt"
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
	// Each of these is a stake: its origin, its LikedAt and its holding, with spaces between.
	OwnText   string   `dynamodbav:"own,omitempty"`
	GivenText string   `dynamodbav:"given,omitempty"`
	LogTexts  []string `dynamodbav:"log,omitempty"`
}

func stakeText(s model.Stake) string {
	if s.Holding.IsZero() {
		return ""
	}
	text, _ := s.Holding.AppendText(fmt.Appendf(nil, "%d %d ", s.Origin, s.LikedAt))
	return string(text)
}

func parseStake(text string) (s model.Stake, err error) {
	if text == "" {
		return s, nil
	}
	if _, err := fmt.Sscanf(text, "%d %d ", &s.Origin, &s.LikedAt); err != nil || strings.Count(text, " ") < 3 {
		return s, fmt.Errorf("%.64q is not two times and a holding", text)
	}
	s.Holding, err = like.ParseHolding(strings.SplitN(text, " ", 3)[2])
	return s, err
}

func (s *Store) encodeEdge(e model.Edge) (row, error) {
	keys := edgeKey(e.Key())
	if e.Liked() {
		keys[Recent.Sort] = text(e.Type + "#" + string(model.At(e.LikedAt, e.Item)))
		keys[Likers.Partition] = text(likersKey(e.Home(), e.Hidden))
		keys[Likers.Sort] = text(string(LikerPosition(e)))
	} else if len(e.Removals) == 0 {
		keys[ExpiryAttribute] = s.expiry(s.TombstoneLife)
	}
	holding, _ := e.Holding.AppendText(nil)
	_, reaction, _ := strings.Cut(string(holding), " ")
	stored := edgeRow{Edge: e, Version: e.Holding.Whole.Version, Reaction: reaction, OwnText: stakeText(e.Own), GivenText: stakeText(e.Given)}
	for _, c := range e.Log {
		stored.LogTexts = append(stored.LogTexts, stakeText(model.Stake{Holding: c.Holding, LikedAt: c.LikedAt, Origin: c.Origin()}))
	}
	return encode(stored, keys)
}

func unmarshalEdge(r row) (model.Edge, error) {
	var stored edgeRow
	problem := attributevalue.UnmarshalMap(r, &stored)
	parse := func(text string) model.Stake {
		stake, err := parseStake(text)
		problem = cmp.Or(problem, err)
		return stake
	}
	e := stored.Edge
	e.Own, e.Given = parse(stored.OwnText), parse(stored.GivenText)
	for _, text := range stored.LogTexts {
		stake := parse(text)
		e.Log = append(e.Log, model.Change{Holding: stake.Holding, LikedAt: stake.LikedAt, Received: stake.Origin})
	}
	holding, err := like.ParseHolding(strconv.FormatInt(stored.Version, 10) + " " + stored.Reaction)
	e.Holding = holding
	return e, cmp.Or(problem, err)
}

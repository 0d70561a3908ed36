package testkit

import (
	"encoding/binary"
	"fmt"
	"maps"
	"strings"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/stretchr/testify/require"
)

// rawRow has the attributes that a recount needs, named as docs/formats.md and the fixtures name them.
type rawRow struct {
	PK       string `dynamodbav:"pk"`
	Type     string `dynamodbav:"type"`
	Item     string `dynamodbav:"item"`
	Shard    int    `dynamodbav:"shard"`
	Shards   int    `dynamodbav:"shards"`
	Reaction string `dynamodbav:"reaction"`
	// Hidden is true on an edge, and a number on a shard.
	Hidden any                              `dynamodbav:"hidden"`
	Extra  int64                            `dynamodbav:"extra"`
	Counts map[string]int64                 `dynamodbav:"counts"`
	Lists  map[string]struct{ Total int64 } `dynamodbav:"lists"`
	// News has four varints for each span, of which the last counts the edges that are InInbox.
	News    []byte `dynamodbav:"news"`
	InInbox bool   `dynamodbav:"inInbox"`
}

func (s *Stores) rawRows(table string) (rows []rawRow) {
	require.NoError(s.t, attributevalue.UnmarshalListOfMaps(s.Rows(table), &rows))
	return rows
}

// heldIn reads an edge's reaction: a name or none, then any number of +version:name and -version:name.
func heldIn(text string) map[string]bool {
	parts := strings.Split(text, " ")
	held := map[string]bool{parts[0]: parts[0] != ""}
	for _, part := range parts[1:] {
		_, name, _ := strings.Cut(part, ":")
		held[name] = part[0] == '+'
	}
	maps.DeleteFunc(held, func(_ string, on bool) bool { return !on })
	return held
}

// requireRowsAddUp recounts every counter from the edges, with no code of the product's.
func (s *Stores) requireRowsAddUp() {
	s.t.Helper()
	excess, width := map[string]int64{}, map[string]int{}
	shardOf := func(r rawRow) string { return fmt.Sprintf("%s %q shard %d: ", r.Type, r.Item, r.Shard) }
	for _, r := range s.rawRows(s.Config.CountersTable) {
		for reaction, n := range r.Counts {
			excess[shardOf(r)+reaction] += n
		}
		excess[shardOf(r)+"(extra)"] += r.Extra
		if hidden, ok := r.Hidden.(float64); ok {
			excess[shardOf(r)+"(hidden)"] += int64(hidden)
		}
		for i := 1; len(r.News) > 0; i++ {
			number, size := binary.Varint(r.News)
			if r.News = r.News[size:]; i%4 == 0 {
				excess[shardOf(r)+"(news)"] += number
			}
		}
		for kind, list := range r.Lists {
			excess[r.PK+" "+kind] += list.Total
		}
		width[r.Type+"#"+r.Item] = max(width[r.Type+"#"+r.Item], r.Shards, 1)
	}
	for _, e := range s.rawRows(s.Config.EdgesTable) {
		if e.InInbox {
			excess[shardOf(e)+"(news)"]--
		}
		held := heldIn(e.Reaction)
		if len(held) == 0 {
			continue
		}
		if e.Hidden == true {
			held = map[string]bool{"(hidden)": true}
		}
		for reaction := range held {
			excess[shardOf(e)+reaction]--
		}
		excess[shardOf(e)+"(extra)"] -= int64(len(held) - 1)
		excess["user#"+e.PK+" "+e.Type]--
		require.Less(s.t, e.Shard, width[e.Type+"#"+e.Item], "%s is not declared by its head", shardOf(e))
	}
	maps.DeleteFunc(excess, func(_ string, n int64) bool { return n == 0 })
	require.Empty(s.t, excess, "counters differ from their edges")
}

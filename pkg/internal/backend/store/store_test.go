package store

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/internal/model"
)

func TestCancellationNamesTheRowsAtFault(t *testing.T) {
	x, y := model.Ref{Item: "X"}, model.Ref{Item: "Y"}
	tx := Transaction{
		Shards: []Write[model.Shard]{{Row: model.Shard{ShardKey: x.Head()}}},
		Users:  []Write[model.User]{{Row: model.User{Key: "a"}}, {Row: model.User{Key: "b"}}},
		Edges:  []Write[model.Edge]{{Row: model.Edge{Ref: y, Owner: "b"}}},
	}
	cancelled := func(codes ...string) error {
		var reasons []types.CancellationReason
		for _, code := range codes {
			reasons = append(reasons, types.CancellationReason{Code: aws.String(code)})
		}
		return writeError(&types.TransactionCanceledException{CancellationReasons: reasons}, tx)
	}
	var c *Contention
	require.ErrorAs(t, cancelled("TransactionConflict", "None", "ConditionalCheckFailed", "ThrottlingError", "ThrottlingError"), &c)
	assert.Equal(t, Contention{Counters: []model.Ref{x}, Users: []model.UserKey{"b"}, Edges: []model.EdgeKey{{Ref: y, Owner: "b"}}, Throttled: true, Err: c.Err}, *c)
	assert.ErrorIs(t, cancelled("None", "ValidationError"), ErrBadRow)
}

func TestUnreadableRowsAreNamedAndTheRestKept(t *testing.T) {
	with := func(pk, name string, value types.AttributeValue) row {
		r := key(pk, "post#X")
		r[name] = value
		return r
	}
	edges, err := decodeAll[model.Edge]([]row{
		with("a", "version", text("junk")), with("b", "reaction", text("like")), with("c", "v", number(99)), with("d", "reaction", text("like junk")),
	})
	assert.Equal(t, []model.Edge{{Owner: "b", Stake: model.Stake{Holding: model.Only("like", 0)}}}, edges)
	var named []string
	for _, bad := range BadRows(err) {
		named = append(named, bad.Key.Partition)
	}
	assert.Equal(t, []string{"a", "c", "d"}, named)
}

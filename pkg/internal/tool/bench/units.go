package bench

import (
	"math"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/likes/likes/pkg/internal/backend/store"
)

// How the partition keys of an item's counter row, and of the mark that it has changed, begin.
const shardPrefix, changedPrefix = "item#", "changed#"

// addDynamoDB counts the units of one call, by DynamoDB's published rules.
func (m *meter) addDynamoDB(input, output any, err error) {
	m.used.dynamoCalls++
	switch in := input.(type) {
	case *dynamodb.TransactWriteItemsInput:
		for _, write := range in.TransactItems {
			m.addWrite(rowOf(write), transactional, err)
		}
		if err != nil {
			m.used.cancelled++
		}
	case *dynamodb.PutItemInput:
		m.addWrite(in.Item, alone, err)
	case *dynamodb.UpdateItemInput:
		m.addWrite(m.lastPut(in.Key), alone, err)
	case *dynamodb.DeleteItemInput:
		m.addWrite(m.lastPut(in.Key), alone, err)
	case *dynamodb.BatchGetItemInput:
		if out, ok := output.(*dynamodb.BatchGetItemOutput); ok && err == nil {
			for table, asked := range in.RequestItems {
				// Each row is rounded up on its own, and one that does not exist costs as much as a small one.
				missing := len(asked.Keys) - len(out.Responses[table]) - len(out.UnprocessedKeys[table].Keys)
				m.used.readUnits += float64(missing) * readUnits(asked.ConsistentRead)
				for _, r := range out.Responses[table] {
					m.used.readUnits += readUnits(asked.ConsistentRead, r)
				}
			}
		}
	case *dynamodb.QueryInput:
		if out, ok := output.(*dynamodb.QueryOutput); ok && err == nil {
			m.used.readUnits += readUnits(in.ConsistentRead, out.Items...)
		}
	case *dynamodb.ScanInput:
		if out, ok := output.(*dynamodb.ScanOutput); ok && err == nil {
			m.used.readUnits += readUnits(in.ConsistentRead, out.Items...)
		}
	}
}

func readUnits(consistent *bool, rows ...row) float64 {
	units := max(math.Ceil(sizeOf(rows...)/4096), 1)
	if !aws.ToBool(consistent) {
		units /= 2
	}
	return units
}

// lastPut falls back on the key alone: the other rows that are updated or deleted are within one unit, and in no index.
func (m *meter) lastPut(key row) row {
	if r := m.shards[textOf(key, store.Primary.Partition)]; r != nil {
		return r
	}
	return key
}

func (m *meter) addWrite(r row, unitsPerKilobyte float64, err error) {
	partition := textOf(r, store.Primary.Partition)
	for _, c := range chargesOf(r, unitsPerKilobyte) {
		// A write that is refused is billed too, but reaches no index.
		if err != nil && c.index {
			continue
		}
		if m.used.writeUnits += c.units; strings.HasPrefix(partition, changedPrefix) {
			m.used.rankingUnits += c.units
		}
	}
	if err == nil && strings.HasPrefix(partition, shardPrefix) {
		m.shards[partition] = r
	}
}

// The write units that a kilobyte costs in a table.
const alone, transactional = 1, 2

// charge is write units taken from one partition.
type charge struct {
	partition string
	units     float64
	index     bool
}

func textOf(r row, name string) string {
	if s, ok := r[name].(*types.AttributeValueMemberS); ok {
		return s.Value
	}
	return ""
}

func rowOf(write types.TransactWriteItem) row {
	switch {
	case write.Put != nil:
		return write.Put.Item
	case write.Update != nil:
		return write.Update.Key
	}
	return write.Delete.Key
}

// chargesOf is right for new likes, which is all that the workloads write.
func chargesOf(r row, unitsPerKilobyte float64) []charge {
	kilobytes := math.Ceil(sizeOf(r) / 1024)
	charges := []charge{{textOf(r, store.Primary.Partition), unitsPerKilobyte * kilobytes, false}}
	for _, index := range []store.Index{store.Recent, store.Likers, store.Authored, store.Children} {
		if r[index.Partition] != nil && r[index.Sort] != nil {
			charges = append(charges, charge{textOf(r, index.Partition), kilobytes, true})
		}
	}
	return charges
}

func sizeOf(rows ...row) (bytes float64) {
	for _, r := range rows {
		for name, value := range r {
			bytes += float64(len(name)) + sizeOfValue(value)
		}
	}
	return bytes
}

func sizeOfValue(value types.AttributeValue) float64 {
	switch v := value.(type) {
	case *types.AttributeValueMemberS:
		return float64(len(v.Value))
	case *types.AttributeValueMemberB:
		return float64(len(v.Value))
	case *types.AttributeValueMemberN:
		return float64((len(v.Value)+1)/2 + 1)
	case *types.AttributeValueMemberM:
		return 3 + float64(len(v.Value)) + sizeOf(v.Value)
	case *types.AttributeValueMemberL:
		bytes := 3 + float64(len(v.Value))
		for _, element := range v.Value {
			bytes += sizeOfValue(element)
		}
		return bytes
	}
	return 1
}

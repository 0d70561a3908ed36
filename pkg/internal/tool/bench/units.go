package main

import (
	"math"

	"github.com/likes/likes/pkg/internal/price"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/likes/likes/pkg/internal/backend/store"
)

type row = map[string]types.AttributeValue

// unitsOf counts the units of one call, by DynamoDB's published rules. A row that is updated or deleted is taken to be small.
func unitsOf(input, output any, err error) (u price.Usage) {
	write := func(r row, unitsPerKilobyte float64) {
		for _, c := range chargesOf(r, unitsPerKilobyte) {
			// A write that is refused is billed too, but reaches no index.
			if err == nil || !c.index {
				u[price.WriteUnit] += c.units
			}
		}
	}
	switch in := input.(type) {
	case *dynamodb.TransactWriteItemsInput:
		for _, part := range in.TransactItems {
			write(rowOf(part), transactional)
		}
	case *dynamodb.PutItemInput:
		write(in.Item, alone)
	case *dynamodb.UpdateItemInput, *dynamodb.DeleteItemInput:
		u[price.WriteUnit] = 1
	case *dynamodb.BatchGetItemInput:
		for table, asked := range in.RequestItems {
			found := must(output, err).(*dynamodb.BatchGetItemOutput).Responses[table]
			// Each row is rounded up on its own, and one that does not exist costs as much as a small one.
			u[price.ReadUnit] += float64(len(asked.Keys)-len(found)) * readUnits(asked.ConsistentRead)
			for _, r := range found {
				u[price.ReadUnit] += readUnits(asked.ConsistentRead, r)
			}
		}
	case *dynamodb.QueryInput:
		u[price.ReadUnit] = readUnits(in.ConsistentRead, must(output, err).(*dynamodb.QueryOutput).Items...)
	case *dynamodb.ScanInput:
		u[price.ReadUnit] = readUnits(in.ConsistentRead, must(output, err).(*dynamodb.ScanOutput).Items...)
	}
	return u
}

func readUnits(consistent *bool, rows ...row) float64 {
	units := max(math.Ceil(sizeOf(rows...)/4096), 1)
	if !aws.ToBool(consistent) {
		units /= 2
	}
	return units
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
	if r[store.Inbox.Partition] != nil {
		// The index holds keys only, and an entry that moves is deleted and put.
		charges = append(charges, charge{textOf(r, store.Inbox.Partition), 2, true})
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

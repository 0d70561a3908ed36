package dev

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"
)

const rowsFormat = 3

// savedRow is a line of the tables' file. The row is as DynamoDB's own API writes it.
type savedRow struct {
	Table string          `json:"table"`
	Row   json.RawMessage `json:"row"`
	// Gone, in the journal, says that Row is the key of a deleted row.
	Gone bool `json:"gone,omitempty"`
}

// savedWrite is one call's rows, on one line of the journal, so that a kill cannot keep half of a transaction.
type savedWrite struct {
	Format int        `json:"v"`
	Rows   []savedRow `json:"rows"`
}

type rowKey struct{ table, partition, sort string }

// heading reads a row's key, and whether its time to live has passed.
func (s savedRow) heading() (key rowKey, expired bool, err error) {
	var row struct {
		PK, SK  struct{ S string }
		Expires struct{ N string }
	}
	if s.Table != edgesTable && s.Table != countersTable || json.Unmarshal(s.Row, &row) != nil || row.PK.S == "" {
		return key, false, errors.New("it holds no row of a known table")
	}
	seconds, _ := strconv.ParseInt(row.Expires.N, 10, 64)
	return rowKey{s.Table, row.PK.S, row.SK.S}, seconds > 0 && seconds < time.Now().Unix(), nil
}

// latestRows is the last that a journal says of each row.
type latestRows map[rowKey]savedRow

func (rows latestRows) apply(line string) error {
	var write savedWrite
	if err := json.Unmarshal([]byte(line), &write); err != nil {
		return err
	} else if write.Format != rowsFormat {
		return fmt.Errorf("its format is %d; this release reads %d", write.Format, rowsFormat)
	}
	for _, row := range write.Rows {
		key, _, err := row.heading()
		if err != nil {
			return err
		}
		rows[key] = row
	}
	return nil
}

// updateTables writes the tables' file anew. DynamoDB drops expired rows by itself, so no journal tells of those.
func (d *directory) updateTables(changed latestRows) error {
	return d.replace(tablesFile, func(w io.Writer) error {
		buffer := bufio.NewWriter(w)
		out := json.NewEncoder(buffer)
		err := d.eachSavedRow(func(row savedRow, key rowKey, expired bool) error {
			if _, replaced := changed[key]; replaced || expired {
				return nil
			}
			return out.Encode(row)
		})
		for _, row := range changed {
			if err == nil && !row.Gone {
				err = out.Encode(row)
			}
		}
		return errors.Join(err, buffer.Flush())
	})
}

package dev

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/model"
)

// message is one that a journal holds.
type message struct {
	lane, body string
	dead       bool
}

// fold moves the journal's rows into the tables' file, and returns the messages that stay.
// A kill between its two files does no harm, as rows can be applied twice.
func (j *journal) fold() ([]message, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.foldLocked()
}

func (j *journal) foldLocked() ([]message, error) {
	if err := j.write(nil); err != nil {
		return nil, err
	}
	rows, messages, err := j.read()
	if err == nil && len(rows) > 0 {
		err = j.dir.updateTables(rows)
	}
	if err != nil {
		return nil, err
	}
	return messages, j.restart(messages)
}

// read drops a last line that a kill cut short, which was never acknowledged.
func (j *journal) read() (rows latestRows, messages []message, _ error) {
	rows = latestRows{}
	reader, offset := bufio.NewReader(io.NewSectionReader(j.file, 0, j.size)), int64(0)
	for number := 1; ; number++ {
		line, err := reader.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return rows, messages, nil
		} else if err != nil {
			return nil, nil, err
		}
		// A line is struck out from its start, so a kill in the middle of that leaves a space first.
		switch word, body, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " "); word {
		case "":
		case rowsWord:
			err = rows.apply(body)
		default:
			err = checkMessage(word, body)
			dead := slices.ContainsFunc(j.queued[model.Digest(line)], func(l *queuedLine) bool { return l.offset == offset && l.dead })
			messages = append(messages, message{word, body, dead})
		}
		if offset += int64(len(line)); err != nil {
			return nil, nil, fmt.Errorf("%s, line %d: %w", j.dir.file(journalFile), number, err)
		}
	}
}

func checkMessage(lane, body string) (err error) {
	switch lane {
	case liveLane, bulkLane:
		_, err = queue.Decode(body)
	case relayLane:
		_, err = queue.DecodeErrand(body)
	default:
		err = fmt.Errorf("it names the queue %.64q, which this release does not have", lane)
	}
	return err
}

// restart replaces the journal with one that has just these messages.
func (j *journal) restart(messages []message) error {
	err := j.dir.replace(journalFile, func(w io.Writer) (err error) {
		for _, m := range messages {
			if _, err = io.WriteString(w, messageLine(m.lane, m.body)); err != nil {
				break
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	_ = j.file.Close()
	if err := j.open(); err != nil {
		return err
	}
	offset := int64(0)
	for _, m := range messages {
		line := messageLine(m.lane, m.body)
		j.index(m.lane, m.body, offset)
		copies := j.queued[model.Digest(line)]
		copies[len(copies)-1].dead, offset = m.dead, offset+int64(len(line))
	}
	return nil
}

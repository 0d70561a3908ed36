// Package like holds the model of a like and the rule that orders its changes.
package like

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// MaxIDBytes is the longest id of an item, a user or an author.
const MaxIDBytes = 256

// State is what one user holds on one item. The zero State loses to every real one.
type State struct {
	// Reaction is empty for "not liked".
	Reaction string
	// Version is in microseconds since the Unix epoch.
	Version int64
}

// Liked reports whether the state holds a reaction.
func (s State) Liked() bool { return s.Reaction != "" }

// Beats reports whether s replaces other: the greater version wins, and on equal
// versions "not liked" wins, then the greater name.
func (s State) Beats(other State) bool {
	switch {
	case s.Version != other.Version:
		return s.Version > other.Version
	case s.Liked() != other.Liked():
		return !s.Liked()
	default:
		return s.Reaction > other.Reaction
	}
}

// Winner returns whichever of a and b stands when both are known.
func Winner(a, b State) State {
	if b.Beats(a) {
		return b
	}
	return a
}

// NextVersion is the version of a change made at now, kept above the last known
// one so that a slow clock cannot reorder one user's taps.
func NextVersion(now time.Time, last int64) int64 {
	return max(now.UnixMicro(), last+1)
}

// CheckID says why id cannot name an item, a user or an author, or returns nil.
func CheckID(id string) error {
	switch {
	case id == "":
		return errors.New("is missing or empty")
	case len(id) > MaxIDBytes:
		return fmt.Errorf("is %d bytes long; the limit is %d", len(id), MaxIDBytes)
	case !utf8.ValidString(id):
		return errors.New("is not valid UTF-8")
	case strings.ContainsFunc(id, unicode.IsControl):
		return errors.New("contains a control character")
	}
	return nil
}

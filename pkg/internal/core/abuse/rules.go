// Package abuse holds the bot rules: pure functions of the times at which a user
// last liked different items.
package abuse

import (
	"fmt"
	"math"
	"time"

	"github.com/likes/likes/pkg/internal/config"
)

// Rule judges a history, oldest first. It returns its evidence, or "" for no hit.
type Rule struct {
	Name string
	// Needs is how many of the last taps Judge looks at. It is given exactly that many.
	Needs int
	// Within, if set, is the longest time that those taps can span and still hit.
	Within time.Duration
	Judge  func(taps []time.Time) string
}

// Burst hits on more than items different items within a span.
func Burst(items int, span time.Duration) Rule {
	return Rule{"burst", items + 1, span, func(taps []time.Time) string {
		took := taps[len(taps)-1].Sub(taps[0])
		if took > span {
			return ""
		}
		return fmt.Sprintf("%d different items in %s", len(taps), took.Round(time.Millisecond))
	}}
}

// Rhythm hits on gaps in a row whose standard deviation is under percent of their mean.
func Rhythm(gaps, percent int) Rule {
	return Rule{"rhythm", gaps + 1, 0, func(taps []time.Time) string {
		mean := taps[gaps].Sub(taps[0]).Seconds() / float64(gaps)
		var squares float64
		for i := range gaps {
			off := taps[i+1].Sub(taps[i]).Seconds() - mean
			squares += off * off
		}
		// Taps that share one instant are a batch, not a beat.
		if mean <= 0 {
			return ""
		}
		varies := 100 * math.Sqrt(squares/float64(gaps)) / mean
		if varies >= float64(percent) {
			return ""
		}
		return fmt.Sprintf("%d gaps in a row of %.3fs, varying by %.1f%%", gaps, mean, varies)
	}}
}

// Engine is the rules in force. An empty one never hits.
type Engine []Rule

// New builds the engine that the settings ask for.
func New(c config.Config) Engine {
	if c.BotRules == config.Off {
		return nil
	}
	return Engine{Burst(c.BurstItems, time.Duration(c.BurstSeconds)*time.Second), Rhythm(c.RhythmGaps, c.RhythmPercent)}
}

// Judge returns the first rule that hits and its evidence, or "".
func (e Engine) Judge(taps []time.Time) string {
	for _, rule := range e {
		if len(taps) < rule.Needs {
			continue
		}
		if evidence := rule.Judge(taps[len(taps)-rule.Needs:]); evidence != "" {
			return rule.Name + ": " + evidence
		}
	}
	return ""
}

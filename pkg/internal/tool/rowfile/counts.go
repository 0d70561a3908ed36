package rowfile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/likes/likes/pkg/client"
)

var sumLabel = regexp.MustCompile(`(?i)^(grand )?(totals?|sum):?$`)

// count reads a row's count. A spreadsheet's row of sums would become the best item of all time, so it is refused.
func (r *reading) count(v values) (int64, error) {
	count, err := parseCount(v.text[fieldCount])
	if item := v.text[fieldItem]; err == nil && !v.exported && count == r.countsAbove && sumLabel.MatchString(item) {
		return 0, fmt.Errorf("%q with the sum of the rows above is no item; delete the row, or move it to the top if it is one", item)
	}
	r.countsAbove += count
	return count, err
}

// parseCount refuses separators, since 1,234 and 1.234 each mean two things. It takes the .0 of a column of floats.
func parseCount(text string) (int64, error) {
	if text == "" {
		return 0, errors.New("count is missing or empty")
	}
	count, err := strconv.ParseInt(strings.TrimSuffix(text, ".0"), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("count %.32q is not a whole number in plain digits, with no separator or exponent", text)
	}
	return count, nil
}

// isTally is true of a column that counts one reaction.
func (r *reading) isTally(column string) bool {
	return againstTally.MatchString(normal(column)) || slices.ContainsFunc(r.Accepts.Types, func(kind string) bool {
		return tallied(column, r.Accepts.Of(kind)) != ""
	})
}

var tallySuffix = regexp.MustCompile(`(?i)s?[ _-]?(count|total)?$`)

// tallied is the reaction that a column such as love_count is named after, or "".
func tallied(column string, kind client.TypeConfig) string {
	column = strings.TrimSpace(column)
	return cmp.Or(matched(column, kind).reaction, matched(tallySuffix.ReplaceAllString(column, ""), kind).reaction)
}

// checkTallies refuses a file with a count of another reaction than the default, unless the user has said which one is read.
func (r *reading) checkTallies(rec record) error {
	found, _ := r.names.places(rec.columns)
	if !found.has(fieldCount) || found.has(fieldReaction) {
		return nil
	}
	kind, counted := r.Accepts.Of(r.typeOf(rec.values)), strings.TrimSpace(rec.columns[found[fieldCount]])
	if _, said := r.translated(counted); said {
		r.totalsReaction = counted
		return nil
	}
	for i, column := range rec.columns {
		if own := tallied(column, kind); own != "" && own != kind.Reactions[0] || againstTally.MatchString(normal(column)) && (hasChoice(kind) || i == found[fieldCount]) {
			return fmt.Errorf("the column %.64q seems to count a reaction of its own, and an import reads one count a row; "+
				"import the file once for each such column, as with --map count=%.64s --map-reaction %.64s=REACTION", column, counted, counted)
		}
	}
	return nil
}

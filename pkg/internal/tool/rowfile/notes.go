package rowfile

import (
	"fmt"
	"maps"
	"slices"
)

// maxOfMany bounds what a file with ever new keys or names can print.
const maxOfMany = 20

// notes tells of each thing once. The zero value tells nobody.
type notes struct {
	tell   func(string)
	told   map[string]bool
	ofMany int
}

func (n *notes) add(text string) (isNew bool) {
	if n.tell == nil || n.told[text] {
		return false
	}
	n.told[text] = true
	n.tell(text)
	return true
}

func (n *notes) addOneOfMany(text string) {
	if n.ofMany < maxOfMany && n.add(text) {
		n.ofMany++
	}
}

// noteColumns tells of what an import would otherwise pass over in silence, such as a deleted_at.
func (r *reading) noteColumns(columns []string, found places) {
	n := &r.notes
	if n.tell == nil {
		return
	}
	used := slices.Collect(maps.Values(found))
	for i, column := range columns {
		if n.ofMany < maxOfMany && !slices.Contains(used, i) && column != "" {
			n.addOneOfMany(fmt.Sprintf("The column %.64q is not used.", column))
		}
	}
	if r.names.expects(fieldAt) && !found.has(fieldAt) && !found.has(fieldLikedAt) {
		n.add("No column holds the time, so likes are listed as of now; --map at=COLUMN names one.")
	}
}

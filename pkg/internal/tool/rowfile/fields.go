package rowfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// content is what a field holds, which decides how its text is read.
type content int

const (
	anID content = iota
	aName
	aTime
	aCount
)

// field is a part of a row that a column can hold.
type field struct {
	name  string
	holds content
	// required is true of a field that every table has, and no row leaves null.
	required bool
	// usual lists its columns' names, as normal spells them.
	usual []string
}

var (
	fieldUser     = &field{"user", anID, true, []string{"user", "userid", "uid", "liker", "likerid", "accountid", "memberid"}}
	fieldItem     = &field{"item", anID, true, []string{"item", "itemid", "postid", "videoid", "commentid", "contentid", "targetid", "objectid", "likeableid"}}
	fieldType     = &field{"type", aName, false, []string{"type", "itemtype", "contenttype", "targettype", "objecttype", "likeabletype"}}
	fieldReaction = &field{"reaction", aName, false, []string{"reaction", "reactiontype"}}
	fieldAt       = &field{"at", aTime, false, []string{"at", "createdat", "created", "timestamp", "ts", "time", "date", "datetime"}}
	fieldLikedAt  = &field{"liked_at", aTime, false, []string{"likedat"}}
	fieldAuthor   = &field{"author", anID, false, []string{"author", "authorid"}}
	fieldParent   = &field{"parent", anID, false, []string{"parent", "parentid"}}
	fieldCreated  = &field{"item_created_at", aTime, false, []string{"itemcreatedat", "itemcreated", "postcreatedat"}}
	fieldCount    = &field{"count", aCount, true, []string{"count", "total", "likes", "likecount", "likescount"}}

	fields = []*field{fieldUser, fieldItem, fieldType, fieldReaction, fieldAt, fieldLikedAt, fieldAuthor, fieldParent, fieldCreated, fieldCount}
)

// normal makes user_id, userId and "User ID" one name.
func normal(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// names knows which field a column holds.
type names struct {
	fieldOf map[string]*field
	// mapped holds the columns that the user named.
	mapped map[*field]string
	// absent are the fields that this kind of file does without.
	absent []*field
}

func newNames(columns map[string]string, totals bool) (names, error) {
	n := names{fieldOf: map[string]*field{}, mapped: map[*field]string{}, absent: []*field{fieldCount}}
	if totals {
		// A total is dated by its import, so that importing it again corrects it.
		n.absent = []*field{fieldUser, fieldAt, fieldLikedAt}
	}
	var known []string
	for _, f := range fields {
		known = append(known, f.name)
		if _, mapped := columns[f.name]; !mapped && n.expects(f) {
			for _, name := range f.usual {
				n.fieldOf[name] = f
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		i, column := slices.Index(known, name), columns[name]
		if i < 0 {
			return n, fmt.Errorf("--map names the field %q; the fields are %s", name, strings.Join(known, ", "))
		}
		if column != "" {
			n.mapped[fields[i]] = column
		}
		if normal(column) != "" {
			n.fieldOf[normal(column)] = fields[i]
		}
	}
	return n, nil
}

func (n names) expects(f *field) bool { return !slices.Contains(n.absent, f) }

// places gives the index of each field's column.
type places map[*field]int

func (p places) has(f *field) bool {
	_, found := p[f]
	return found
}

func (n names) hasRequired(p places) bool {
	return !slices.ContainsFunc(fields, func(f *field) bool { return f.required && n.expects(f) && !p.has(f) })
}

// places finds each field's column. Two columns for one field are an error, beside what was found.
func (n names) places(columns []string) (found places, err error) {
	found = places{}
	for i, column := range columns {
		f, known := n.fieldOf[normal(column)]
		if first, twice := found[f]; twice {
			err = fmt.Errorf("both %.64q and %.64q could be the %s; pick one with --map %s=COLUMN", columns[first], column, f.name, f.name)
		} else if known {
			found[f] = i
		}
	}
	return found, err
}

// missing returns a column that the user named and the file lacks, or "".
func (n names) missing(found places) string {
	for _, f := range fields {
		if column := n.mapped[f]; column != "" && !found.has(f) {
			return column
		}
	}
	return ""
}

package rowfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/surrogate"
)

type object = map[string]json.RawMessage

func (r *reading) jsonRecords(source *lines, yield func(record) bool) {
	for l, ok := source.nextFilled(); ok; l, ok = source.nextFilled() {
		rec := record{number: l.number, err: l.err}
		var o object
		if rec.err == nil {
			o, rec.err = parseObject(l.text)
		}
		if rec.err == nil {
			rec.keys = slices.Sorted(maps.Keys(o))
			rec.columns, rec.cell = rec.keys, func(i int) string { return anyText(o[rec.keys[i]]) }
			rec.values, rec.err = r.jsonValues(o, rec.keys)
		}
		if !yield(rec) {
			return
		}
	}
}

func parseObject(text string) (o object, err error) {
	switch {
	case !utf8.ValidString(text):
		return nil, errors.New("the line is not valid UTF-8")
	case strings.TrimSpace(text) == "{":
		return nil, errors.New("the object goes on over several lines; write one per line, as jq -c . does")
	case json.Unmarshal([]byte(text), &o) != nil || o == nil:
		return nil, fmt.Errorf("the line is not one JSON object: %.100q", text)
	}
	return o, nil
}

func (r *reading) jsonValues(o object, keys []string) (values, error) {
	var format int
	if json.Unmarshal(o["v"], &format) == nil && format > client.LatestRowFormat {
		return values{}, fmt.Errorf("the row has format %d; this release reads up to %d", format, client.LatestRowFormat)
	}
	v := values{text: map[*field]string{}, exported: format > 0}
	found, err := r.names.places(keys)
	if err != nil {
		return v, err
	}
	if !v.exported {
		r.noteColumns(keys, found)
	}
	for _, f := range fields {
		if !found.has(f) {
			continue
		}
		raw := o[keys[found[f]]]
		text, err := r.jsonText(f, raw)
		if f == fieldReaction && string(raw) == "null" {
			// Only the row format says that null is an unlike.
			if v.unlike = !r.reactions.inferred; !v.unlike {
				text = "null"
			}
		}
		if err == nil {
			err = v.set(f, text)
		}
		if err != nil {
			return v, err
		}
	}
	// In a file that is no export, "kind" may mean anything.
	var kind string
	if json.Unmarshal(o["kind"], &kind) == nil && (v.exported || slices.Contains([]string{client.KindAuthor, client.KindAuthorBlock, client.KindBlock, client.KindItem, client.KindLock, client.KindParent, client.KindTotal}, kind)) {
		v.kind = fmt.Sprintf("%.64s", kind)
	}
	if v.kind == client.KindBlock {
		_ = json.Unmarshal(o["reason"], &v.reason)
	}
	if v.exported {
		_, _ = json.Unmarshal(o["visitor"], &v.visitor), json.Unmarshal(o["key"], &v.key)
		v.added, v.retired = string(o["added"]) == "true", string(o["retired"]) == "true"
		v.visitor, v.key = fmt.Sprintf("%.64s", v.visitor), fmt.Sprintf("%.64s", v.key)
	}
	if v.exported || v.kind != "" {
		if v.moderation, err = moderationOf(o); err != nil {
			return v, err
		}
	}
	if raw := o["removed"]; raw != nil && json.Unmarshal(raw, &v.removed) != nil {
		return v, fmt.Errorf("removed is %.32s; it takes true or false", raw)
	}
	if raw := o["count"]; raw != nil && (v.kind == client.KindTotal || v.kind == client.KindUnlikes) {
		v.text[fieldCount], err = r.jsonText(fieldCount, raw)
	}
	return v, err
}

// moderationOf reads the fields that only the row format has, as the stack would.
func moderationOf(o object) (row client.Row, err error) {
	kept := object{}
	for _, name := range []string{"until", "network", "author_key", "job", "removals", "keys"} {
		if raw, found := o[name]; found {
			kept[name] = raw
		}
	}
	if len(kept) == 0 {
		return row, nil
	}
	text, err := json.Marshal(kept)
	if err == nil {
		err = row.UnmarshalJSON(text)
	}
	return row, err
}

// anyText is a value of any JSON type as a table would have it.
func anyText(raw json.RawMessage) (text string) {
	if len(raw) > maxValueBytes {
		return string(raw[:maxValueBytes])
	}
	if json.Unmarshal(raw, &text) == nil {
		return text
	}
	if text, known := unwrap(raw); known {
		return text
	}
	return numberIn(raw)
}

var wholeNumber = regexp.MustCompile(`^-?[0-9]+$`)

// jsonText takes a number digit for digit, because a float would round a long id.
func (r *reading) jsonText(f *field, raw json.RawMessage) (text string, err error) {
	if err := surrogate.Check(raw); err != nil {
		return "", fmt.Errorf("%s %w", f.name, err)
	}
	if json.Unmarshal(raw, &text) == nil {
		return text, nil
	}
	if text, known := unwrap(raw); known {
		return text, nil
	}
	switch text = numberIn(raw); {
	case wholeNumber.MatchString(text), f.holds == aCount, f == fieldReaction, f.holds == aTime && unixTime.MatchString(text):
	case f.holds != anID || !floatID.MatchString(text):
		return "", fmt.Errorf("%s is %.64q, which is neither a string, a whole number, nor an id or a time of MongoDB or Firestore", f.name, raw)
	case r.FloatIDs == RefuseFloatIDs:
		return "", fmt.Errorf("%s %.64s is a whole number written as a float; %s", f.name, text, floatFlags)
	}
	return text, nil
}

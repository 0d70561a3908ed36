package client

import "encoding/json"

// Reactions is how many people hold each reaction. In JSON it is an object. Here it is that object's
// text with its keys in order, so that a Result can be compared with ==.
type Reactions string

// ReactionsOf spells some counts.
func ReactionsOf(counts map[string]int64) Reactions {
	if counts == nil {
		return "{}"
	}
	// Strings and numbers always encode.
	text, _ := json.Marshal(counts)
	return Reactions(text)
}

// Map returns the counts, or nil if they are not known.
func (r Reactions) Map() (counts map[string]int64) {
	_ = json.Unmarshal([]byte(r), &counts)
	return counts
}

// MarshalJSON writes an object.
func (r Reactions) MarshalJSON() ([]byte, error) { return json.Marshal(r.Map()) }

// UnmarshalJSON reads an object.
func (r *Reactions) UnmarshalJSON(data []byte) error {
	var counts map[string]int64
	err := json.Unmarshal(data, &counts)
	if counts != nil {
		*r = ReactionsOf(counts)
	}
	return err
}

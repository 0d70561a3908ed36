package reconcile

import "cmp"

// maxDifferences is how many differences a report names.
const maxDifferences = 100

// Report is what a run or a verification did. The function answers with its JSON.
type Report struct {
	Done       bool `json:"done"`
	ReportOnly bool `json:"report_only"`
	// Phase is what the pass is doing now, if it is not done.
	Phase    string  `json:"phase,omitempty"`
	Checked  Checked `json:"checked"`
	Found    int64   `json:"found"`
	Repaired int64   `json:"repaired"`
	// Deferred counts the counters that were changing too fast to be judged.
	Deferred    int64        `json:"deferred"`
	Differences []Difference `json:"differences"`
	// Skipped says what could not be checked, and why.
	Skipped string `json:"skipped,omitempty"`
}

// Checked counts what was looked at.
type Checked struct {
	Shards int64 `json:"shards"`
	Users  int64 `json:"users"`
	Edges  int64 `json:"edges"`
	Cached int64 `json:"cached"`
}

// Difference is something wrong in the "store" or the "cache". It names an item or a user, if it can.
type Difference struct {
	Where    string `json:"where"`
	Type     string `json:"type"`
	Item     string `json:"item,omitempty"`
	User     string `json:"user,omitempty"`
	Detail   string `json:"detail"`
	Repaired bool   `json:"repaired"`
}

func (r *Report) name(differences ...Difference) {
	r.Differences = append(r.Differences, differences[:min(len(differences), maxDifferences-len(r.Differences))]...)
}

// add extends a report with the run that followed it.
func (r *Report) add(next Report) {
	earlier := *r
	*r = next
	r.Skipped = cmp.Or(next.Skipped, earlier.Skipped)
	r.Checked.Shards += earlier.Checked.Shards
	r.Checked.Users += earlier.Checked.Users
	r.Checked.Edges += earlier.Checked.Edges
	r.Checked.Cached += earlier.Checked.Cached
	r.Found, r.Repaired, r.Deferred = r.Found+earlier.Found, r.Repaired+earlier.Repaired, r.Deferred+earlier.Deferred
	r.Differences = append([]Difference{}, earlier.Differences...)
	r.name(next.Differences...)
}

package model

import "time"

// MaxTapAge is how far back a live like may be dated. It is part of a tombstone's life: an older like could outlive the unlike that beats it.
const MaxTapAge = 7 * 24 * time.Hour

// Period is from Since up to, but without, Until. A 0 leaves that end open.
type Period struct{ Since, Until int64 }

// Holds reports whether a time is in the period. An unknown time, which is 0, is only in one with both ends open.
func (p Period) Holds(at int64) bool {
	return p.Since <= at && (p.Until == 0 || at != 0 && at < p.Until)
}

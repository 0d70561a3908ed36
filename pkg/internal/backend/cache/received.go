package cache

import (
	"cmp"
	"context"
	"time"

	"github.com/likes/likes/pkg/internal/model"
)

const totalField = "total"

// Received is a copy of the hash that holds the likes of all of an author's items of one
// type. One reader adds them up from the store, and from then on each settle moves the total.
type Received struct {
	hash
	// Leased says that this request, and no other, is to add it up.
	Leased bool
}

type receivedTotal struct {
	Count model.Count
	// ReadAt and AddedUpAt are when the adding up began and ended; 0 if there has been none.
	ReadAt, AddedUpAt int64
	MovedAt           int64
	// By makes each move's value its own, so that two equal moves are not taken for one.
	By string
}

func (r *Received) total() receivedTotal { return decode[receivedTotal](r.get(totalField)) }

// ReadReceived queues a read of an author's total.
func (s *Session) ReadReceived(author model.ListKey) *Received {
	r := &Received{hash: hash{key: s.userKey(author.Owner, "total:"+author.Type), life: listLife, wanted: []string{totalField}}}
	s.read(&r.hash)
	return r
}

// Last returns the last total, if there is one.
func (r *Received) Last() (count model.Count, known bool) {
	total := r.total()
	return total.Count, total.AddedUpAt > 0
}

// LeaseReceived sets Leased if the total is due to be added up, and no other request is at it.
func (s *Session) LeaseReceived(ctx context.Context, r *Received, lease time.Duration) error {
	err := s.update(ctx, edit{&r.hash, func() {
		if r.Leased = s.now() >= max(r.until, r.lease); r.Leased {
			r.start()
			r.lease = s.now() + lease.Microseconds()
		}
	}})
	return cmp.Or(err, r.err)
}

// FillReceived caches a total that the store was asked for at askedAt, unless it is the one that has been cached and moved since.
// One that may have missed a change, or may hear of it again, is kept only briefly.
func (s *Session) FillReceived(ctx context.Context, r *Received, sum model.Received, askedAt time.Time) error {
	token := r.token
	return s.update(ctx, edit{&r.hash, func() {
		if r.token != token {
			return
		}
		total, life := r.total(), s.MaxAge
		if sum.ReadAt < askedAt.UnixMicro() || sum.ReadAt-max(total.MovedAt, sum.UpdatedAt) < model.IndexLag.Microseconds() {
			life = unsureLife
		}
		if sum.ReadAt != total.ReadAt || sum.ReadAt >= askedAt.UnixMicro() {
			total.Count, total.ReadAt, total.AddedUpAt = sum.Count, sum.ReadAt, s.now()
			r.set(totalField, encode(total), nil, nil)
		}
		r.until, r.lease = askedAt.Add(life).UnixMicro(), 0
	}})
}

// ExpireReceived makes the next reader of each total add it up again.
func (s *Session) ExpireReceived(ctx context.Context, totals ...*Received) error {
	edits := make([]edit, len(totals))
	for n, r := range totals {
		edits[n] = edit{&r.hash, func() { r.until, r.lease = 0, 0 }}
	}
	return s.update(ctx, edits...)
}

// moveReceived applies the gains of a commit that was made after committedAfter.
func (s *Session) moveReceived(ctx context.Context, gains []model.AuthorGain, committedAfter int64) error {
	edits, move := make([]edit, len(gains)), nonce()
	for n, gain := range gains {
		r := s.ReadReceived(gain.Author)
		edits[n] = edit{&r.hash, func() {
			r.start()
			total := r.total()
			if gain.Unknown || committedAfter <= total.AddedUpAt+clockSkew.Microseconds() {
				r.until = 0
			} else {
				total.Count = total.Count.Plus(gain.Count, 1)
			}
			total.MovedAt, total.By = s.now(), move
			r.set(totalField, encode(total), nil, nil)
		}}
	}
	_ = s.Run(ctx)
	return s.update(ctx, edits...)
}

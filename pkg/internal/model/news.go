package model

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"time"
)

// NewsLife is how long a like stays in its author's inbox.
const NewsLife = 90 * 24 * time.Hour

// mostSpans keeps a counter row within one write unit.
const mostSpans = 6

// News says when the likes that a shard has in its author's inbox were first stored. It names nobody.
//
// The latest likes have their exact times, and earlier ones are counted in spans of time. So when the latest are
// withdrawn, the entry falls back to a time that is never later than a like which still stands.
type News []byte

// span counts the likes from first to last. One of them is no older than latest. Its times are milliseconds.
type span struct{ first, latest, last, likes int64 }

// NewsTime is a time as the inbox keeps it. A browser's dates hold no less than a millisecond, and must be able to name it.
func NewsTime(at int64) int64 { return at - at%time.Millisecond.Microseconds() }

// Latest is the time of the inbox's entry, or 0 if no like is in it.
func (n News) Latest() int64 {
	spans := n.spans()
	if len(spans) == 0 {
		return 0
	}
	return time.UnixMilli(spans[len(spans)-1].latest).UnixMicro()
}

// CountIn returns the news with an edge's like put in (likes = 1) or taken out (likes = -1), if that like is in the inbox.
func (n News) CountIn(e Edge, likes, now int64) News {
	if !e.InInbox {
		return n
	}
	at, spans := Time(e.NewsAt).UnixMilli(), n.spans()
	i := slices.IndexFunc(spans, func(s span) bool { return s.first <= at && at <= s.last })
	switch {
	case i >= 0:
		spans[i] = spans[i].with(at, likes)
	case likes > 0:
		spans = append(spans, span{first: at, latest: at, last: at, likes: likes})
	}
	oldest := Time(now).Add(-NewsLife).UnixMilli()
	spans = slices.DeleteFunc(spans, func(s span) bool { return s.likes <= 0 || s.last < oldest })
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	if len(spans) > mostSpans {
		spans = joinClosest(spans)
	}
	return newsOf(spans)
}

func (s span) with(at, likes int64) span {
	s.likes += likes
	if likes > 0 {
		s.latest = max(s.latest, at)
	} else if at == s.latest {
		s.latest = s.first
	}
	return s
}

// joinClosest joins the two neighbours that would make the narrowest span for its age. The newest span is left as it is.
func joinClosest(spans []span) []span {
	newest := spans[len(spans)-1].last
	width := func(i int) float64 { return float64(spans[i+1].last-spans[i].first) / float64(newest-spans[i].first) }
	closest := 0
	for i := range len(spans) - 2 {
		if width(i) < width(closest) {
			closest = i
		}
	}
	joined := spans[closest+1]
	joined.first = spans[closest].first
	joined.likes += spans[closest].likes
	return slices.Replace(spans, closest, closest+2, joined)
}

// newsOf writes four varints for each span: its times, each as the distance from the time before it, and its likes.
func newsOf(spans []span) (n News) {
	var before int64
	for _, s := range spans {
		for _, number := range []int64{s.first - before, s.latest - s.first, s.last - s.latest, s.likes} {
			n = binary.AppendVarint(n, number)
		}
		before = s.last
	}
	return n
}

func (n News) spans() (spans []span) {
	var before int64
	for reader := bytes.NewReader(n); ; {
		var numbers [4]int64
		for i := range numbers {
			var err error
			if numbers[i], err = binary.ReadVarint(reader); err != nil {
				return spans
			}
		}
		s := span{first: before + numbers[0], likes: numbers[3]}
		s.latest = s.first + numbers[1]
		s.last = s.latest + numbers[2]
		spans = append(spans, s)
		before = s.last
	}
}

// Addressee is the user in whose inbox a head's item belongs, or "" if it belongs in none.
func (s Shard) Addressee() UserKey {
	if s.Author() == "" || s.Audience().Hidden || s.Merge().On {
		return ""
	}
	return KeyOf(s.Author())
}

// NewsAt is the time of the item's entry in an inbox, or 0.
func (i Item) NewsAt() (at int64) {
	for _, shard := range i {
		at = max(at, shard.News.Latest())
	}
	return at
}

// InboxPosition is the place of an item's entry of a time. It has no id, since a cursor may outlive the entry.
func (r Ref) InboxPosition(at int64) Position { return At(at, Digest(r.Type, r.Item)) }

// SeenUntil states that a user has seen their inbox up to a time. The latest stands, so the mark never moves back.
func (k UserKey) SeenUntil(at int64) Fact { return k.Fact(FieldSeen, Yes, at) }

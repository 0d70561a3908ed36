package cache

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/likes/likes/pkg/internal/model"
)

const (
	builtField, cutField = "built", "cut"
	// standingsPerCall keeps a script short, and under ElastiCache's 3,999 arguments.
	standingsPerCall = 250
	// outPlace is beyond any rank's. An item that is out is remembered there, so that a slow settle of an older revision cannot put it back.
	outPlace = "1e18"
	// passLife outlasts every ranking that was built before the pass.
	passLife = 7 * 24 * time.Hour
)

// Board is a ranking, and how Redis keeps it.
type Board struct {
	model.Ranking
	// It keeps Kept items. Of those it shows Best, or all if they are no more than Whole.
	Kept, Best, Whole int
	Life              time.Duration
	// OnlyIfRead has settles pass over it until a reader has asked for it.
	OnlyIfRead bool
}

// Build is the last rebuild of a ranking. The zero Build is none.
type Build struct {
	// Weights names the weights that it was scored with.
	Weights string
	// At is when it began. It is to be made again from Until, and its fading items ranked again from FadeAt.
	At, Until, FadeAt int64
	// KnownSince is 0 if it found every item that belongs. Otherwise it found those that had changed since then.
	KnownSince int64
}

// Ranking is a copy of a page of a ranking. Settles put their items in, and a rebuild adds the rest.
type Ranking struct {
	hash
	// Ranked counts all its items.
	Ranked int
	Page   []model.Standing
	// PassEnded is when the last pass did.
	PassEnded int64
	// Leased says that this request, and no other, is to bring it up to date.
	Leased bool
}

func (c *Cache) rankingKeys(b Board) []string {
	order := c.key("ranks", b.Digest())
	return []string{order, order + ":facts"}
}

func (c *Cache) passKey() string { return c.key("pass", "pass") }

// placeOf is a rank as the sorted set has it. The set ascends, so that equal ranks come by id.
func placeOf(rank float64) string { return strconv.FormatFloat(0-rank, 'g', -1, 64) }

func factsOf(s model.Standing) string {
	return fmt.Sprint(s.Revision, s.Rank, s.Score, s.Count, s.Fades, s.Audience)
}

func parseFacts(item, facts string) model.Standing {
	s := model.Standing{Place: model.Place{ID: item}}
	var audience string
	// Damage leaves an item out, until the next rebuild.
	_, _ = fmt.Sscan(facts, &s.Revision, &s.Rank, &s.Score, &s.Count, &s.Fades, &audience)
	s.Audience = model.ParseAudience(audience)
	return s
}

// ReadRanking queues a read of up to limit standings after a bookmark.
func (s *Session) ReadRanking(b Board, from model.Bookmark, limit int) *Ranking {
	keys, args := s.rankingKeys(b), []any{limit, outPlace, from.Read}
	if from.After != nil {
		args = append(args, placeOf(from.After.Rank), from.After.ID)
	}
	r := &Ranking{hash: hash{key: keys[1], life: b.Life, wanted: []string{builtField}}}
	s.eval(rankingPageScript, keys, args, func(cmd *redis.Cmd) error {
		reply, err := cmd.StringSlice()
		if err != nil || len(reply) < 3 || len(reply)%2 == 0 {
			return errors.Join(errors.New("malformed page of a ranking"), err)
		}
		r.take(reply[0], "", map[string]string{builtField: reply[1]})
		r.Ranked, _ = strconv.Atoi(reply[2])
		for entry := range slices.Chunk(reply[3:], 2) {
			r.Page = append(r.Page, parseFacts(entry[0], entry[1]))
		}
		return nil
	})
	s.command(func(cmd *redis.Cmd) (err error) {
		r.PassEnded, err = cmd.Int64()
		return err
	}, "get", s.passKey())
	return r
}

// EndPass records that a pass has ended.
func (s *Session) EndPass(ctx context.Context) error {
	s.command(nil, "set", s.passKey(), s.now(), "px", passLife.Milliseconds())
	return s.Run(ctx)
}

// Build is the zero Build unless the ranking has followed every settle since its last one.
func (r *Ranking) Build() Build { return decode[Build](r.get(builtField)) }

// LeaseRanking sets Leased if no other request is at the ranking, or has been since it was read.
func (s *Session) LeaseRanking(ctx context.Context, r *Ranking, lease time.Duration) error {
	read := r.Build()
	err := s.update(ctx, edit{&r.hash, func() {
		if r.Leased = r.Build() == read && s.now() >= r.lease; r.Leased {
			r.start()
			r.lease = s.now() + lease.Microseconds()
		}
	}})
	return cmp.Or(err, r.err)
}

// Members reads every standing of a ranking, those that are out included, and the best place that it has dropped.
func (s *Session) Members(ctx context.Context, b Board) (members []model.Standing, cut *model.Place, err error) {
	whole := &hash{key: s.rankingKeys(b)[1], whole: true}
	s.read(whole)
	err = s.Run(ctx)
	for _, name := range whole.names(entryPrefix) {
		members = append(members, parseFacts(strings.TrimPrefix(name, entryPrefix), whole.get(name)))
	}
	if place, noCut := strconv.ParseFloat(whole.get(cutField), 64); noCut == nil {
		// Redis keeps only its rank, and takes every item of that rank to come before it.
		cut = &model.Place{Rank: -place, ID: "\xff"}
	}
	return members, cut, err
}

// PutStandings queues the putting of items in a ranking. Each replaces no later revision than
// its own or, since the store may have been restored to an earlier time, than that of its entry in seen.
func (s *Session) PutStandings(b Board, standings, seen []model.Standing) {
	revisions := map[string]int64{}
	for _, member := range seen {
		revisions[member.ID] = member.Revision
	}
	for chunk := range slices.Chunk(standings, standingsPerCall) {
		args := b.putArgs("")
		for _, standing := range chunk {
			place := placeOf(standing.Rank)
			if standing.Out {
				place = outPlace
			}
			args = append(args, standing.ID, max(standing.Revision, revisions[standing.ID]), place, factsOf(standing))
		}
		s.eval(rankingPutScript, s.rankingKeys(b), args, nil)
	}
}

// PutCut queues a note that the ranking lacks items from a place down, so that it is rebuilt before those would be shown.
func (s *Session) PutCut(b Board, cut model.Place) {
	s.eval(rankingPutScript, s.rankingKeys(b), b.putArgs(placeOf(cut.Rank)), nil)
}

func (b Board) putArgs(cut string) []any {
	return []any{b.Life.Milliseconds(), b.OnlyIfRead, b.Kept, b.Best, b.Whole, outPlace, cut}
}

// FinishRanking ends a lease, and has change say what the Build now is. It does nothing if Redis has lost the ranking meanwhile.
func (s *Session) FinishRanking(ctx context.Context, r *Ranking, change func(Build) Build) error {
	token := r.token
	r.current = false
	return s.update(ctx, edit{&r.hash, func() {
		if r.token != token {
			return
		}
		if build := change(r.Build()); build != r.Build() {
			r.set(builtField, encode(build), nil, nil)
		}
		r.lease = 0
	}})
}

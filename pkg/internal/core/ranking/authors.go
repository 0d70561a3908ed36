package ranking

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/likes/likes/pkg/internal/backend/store"
	"github.com/likes/likes/pkg/internal/model"
)

const authorSumsName = "author-sums"

func authorsName(kind string) string { return "authors#" + kind }

// Authors is a page of a type's authors, as the pass that began at MadeAt found them. MadeAt is 0 before the first.
type Authors struct {
	Page
	MadeAt int64
}

// Authors reads a page of the best authors, from the store in both sizes.
func (s *Ranker) Authors(ctx context.Context, kind string, from model.Bookmark, limit int) (Authors, error) {
	sh, err := openShelf(ctx, s.Store, authorsName(kind))
	if err != nil {
		return Authors{}, err
	}
	standings, err := sh.read(ctx, from, Best)
	if err == nil {
		standings, err = s.firstUnblocked(ctx, standings, limit+1)
	}
	return Authors{Bounds{}.PageOf(standings, from, limit, sh.Length), sh.MadeAt}, err
}

// firstUnblocked leaves out blocked authors as the list is read, so that an unblock puts them back at once.
func (s *Ranker) firstUnblocked(ctx context.Context, authors []model.Standing, wanted int) (kept []model.Standing, err error) {
	for some := range slices.Chunk(authors, wanted) {
		var keys store.Keys
		for _, author := range some {
			keys.Users = append(keys.Users, model.KeyOf(author.ID))
		}
		rows, err := s.Store.Read(ctx, keys)
		if store.UnlessBadRows(err) != nil {
			return nil, err
		}
		for _, author := range some {
			if !rows.Users[model.KeyOf(author.ID)].Blocks(s.Clock.Now().UnixMicro()) {
				kept = append(kept, author)
			}
		}
		if len(kept) >= wanted {
			break
		}
	}
	return kept, nil
}

// authorSums is a scan of the authors' items that is under way.
type authorSums struct {
	shelf  *shelf
	from   store.IndexKey
	byType map[string]map[string]model.Standing
	// open is the last item seen. Its author may have more, so their sum is kept however low it is.
	open model.Shard
}

// AddUpAuthors adds up to limit more items to their authors' sums, and after the last saves each type's ranking.
func (s *Survey) AddUpAuthors(ctx context.Context, limit int) (done bool, err error) {
	if s.authors == nil {
		if s.authors, err = s.loadAuthorSums(ctx); err != nil {
			return false, err
		}
	}
	heads, next, err := s.Store.ScanAuthored(ctx, s.authors.from, limit)
	if store.UnlessBadRows(err) != nil {
		return false, err
	}
	items, err := s.Store.Complete(ctx, heads)
	if store.UnlessBadRows(err) != nil {
		return false, err
	}
	for _, item := range items {
		if count, kind := item.Count(), item[0].Type; item[0].Audience().IsEveryone() {
			s.authors.add(kind, item[0].Author(), s.Types[kind].Score(count.Reactions), count.People)
		}
		s.authors.open = item[0]
	}
	if s.authors.from = next; len(next) > 0 {
		s.authors.trimAbove(maxSurveyed / len(s.Types))
		return false, nil
	}
	sums := s.authors
	s.authors = nil
	return true, s.finishAuthors(ctx, sums)
}

func (a *authorSums) add(kind, author string, score, count int64) {
	if a.byType[kind] == nil {
		a.byType[kind] = map[string]model.Standing{}
	}
	sum := a.byType[kind][author]
	sum.ID, sum.Score, sum.Count = author, sum.Score+score, sum.Count+count
	sum.Rank = float64(sum.Score)
	a.byType[kind][author] = sum
}

func (a *authorSums) best(kind string) []model.Standing {
	return slices.SortedFunc(maps.Values(a.byType[kind]), model.BestFirst)
}

// trimAbove cuts each type that has more than most authors down to those who may yet be shown.
func (a *authorSums) trimAbove(most int) {
	for kind, sums := range a.byType {
		if len(sums) <= max(most, Best+reserve) {
			continue
		}
		for _, sum := range a.best(kind)[Best+reserve:] {
			if kind != a.open.Type || sum.ID != a.open.Author() {
				delete(sums, sum.ID)
			}
		}
	}
}

// loadAuthorSums starts the scan anew unless sums of this pass are saved. They say themselves where it goes on, so no item is added twice.
func (s *Survey) loadAuthorSums(ctx context.Context) (*authorSums, error) {
	sh, err := openShelf(ctx, s.Store, authorSumsName)
	sums := &authorSums{shelf: sh, byType: map[string]map[string]model.Standing{}}
	if err != nil || sh.MadeAt != s.began {
		return sums, err
	}
	saved, err := sh.readAll(ctx)
	for _, sum := range saved.standings {
		kind, author, _ := strings.Cut(sum.ID, " ")
		sums.add(kind, author, sum.Score, sum.Count)
	}
	if sh.Save != "" {
		sums.from = sh.From
	}
	return sums, err
}

func (s *Survey) saveAuthorSums(ctx context.Context) error {
	if s.authors == nil {
		return nil
	}
	s.authors.trimAbove(0)
	var all list
	for _, kind := range slices.Sorted(maps.Keys(s.authors.byType)) {
		for _, sum := range s.authors.best(kind) {
			sum.ID = kind + " " + sum.ID
			all.standings = append(all.standings, sum)
		}
	}
	sh := s.authors.shelf
	sh.From, sh.MadeAt = s.authors.from, s.began
	return sh.save(ctx, all)
}

func (s *Survey) finishAuthors(ctx context.Context, sums *authorSums) error {
	for _, kind := range slices.Sorted(maps.Keys(s.Types)) {
		best := sums.best(kind)
		err := s.editShelf(ctx, authorsName(kind), passPatience, func(sh *shelf, _ []model.Standing) ([]model.Standing, error) {
			sh.MadeAt = s.began
			// Under the lease, so that an erasure comes either before this or after the save.
			return s.withoutErased(ctx, best[:min(len(best), Best)])
		})
		if err != nil {
			return err
		}
	}
	if sums.shelf.Length == 0 {
		return nil
	}
	sums.shelf.MadeAt = 0
	return sums.shelf.saveEverywhere(ctx, list{})
}

// withoutErased leaves out the authors whose erasure has come since their items were added up, or is still under way.
func (s *Survey) withoutErased(ctx context.Context, authors []model.Standing) ([]model.Standing, error) {
	var keys store.Keys
	for _, author := range authors {
		keys.Users = append(keys.Users, model.KeyOf(author.ID))
	}
	rows, err := s.Store.Read(ctx, keys)
	return slices.DeleteFunc(authors, func(author model.Standing) bool {
		user := rows.Users[model.KeyOf(author.ID)]
		return user.ErasedAt() >= s.began || user.Unswept > 0
	}), store.UnlessBadRows(err)
}

// Forget takes an erased user out of the authors' rankings, and the sums of a pass under way. No other list holds ids of users.
func (s *Ranker) Forget(ctx context.Context, user model.UserKey) error {
	isUser := map[string]func(model.Standing) bool{authorSumsName: func(sum model.Standing) bool {
		_, author, _ := strings.Cut(sum.ID, " ")
		return model.KeyOf(author) == user
	}}
	for kind := range s.Types {
		isUser[authorsName(kind)] = func(author model.Standing) bool { return model.KeyOf(author.ID) == user }
	}
	for _, name := range slices.Sorted(maps.Keys(isUser)) {
		err := s.mendShelf(ctx, name, func(_ *shelf, saved []model.Standing) ([]model.Standing, error) {
			return slices.DeleteFunc(saved, isUser[name]), nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

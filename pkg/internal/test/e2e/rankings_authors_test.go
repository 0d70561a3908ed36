package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/client"
	"github.com/likes/likes/pkg/internal/backend/queue"
	"github.com/likes/likes/pkg/internal/core/ranking"
	"github.com/likes/likes/pkg/internal/test/testkit"
	"github.com/likes/likes/pkg/internal/tool/tap"
)

func (s *stack) authors() []client.Author {
	return collect(s.Admin.AllAuthors(ctx, "post"), func(a client.Author) client.Author { return a })
}

func TestBlockedAuthorLeavesTheRankingOfAuthorsUntilUnblocked(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.like("A", x, client.WithAuthor("first"))
	s.like("B", x)
	s.like("A", y, client.WithAuthor("second"))
	s.Drain()
	s.pass()
	first, second := client.Author{Author: "first", Score: 2, Count: 2}, client.Author{Author: "second", Score: 1, Count: 1}
	must(s.Admin.Block(ctx, "first", client.BlockOpts{}))
	page := must(s.Admin.Authors(ctx, "post", client.Page{Limit: 1}))
	assert.Equal(t, []client.Author{second}, page.Authors)
	assert.Empty(t, page.Next)
	must(s.Admin.Unblock(ctx, "first"))
	assert.Equal(t, []client.Author{first, second}, s.authors())
}

// startWithRankedAuthors ranks the author of X and the author of Y.
func startWithRankedAuthors(t *testing.T) *stack {
	s := start(t)
	s.like("A", x, client.WithAuthor("author-of-x"))
	s.like("A", y, client.WithAuthor("author-of-y"))
	s.Drain()
	s.pass()
	require.Len(t, s.authors(), 2)
	return s
}

var onlyAuthorOfY = []client.Author{{Author: "author-of-y", Score: 1, Count: 1}}

func savesPartOfAuthors(call tap.Call) bool {
	put, is := call.Input.(*dynamodb.PutItemInput)
	return is && strings.Contains(testkit.Text(put.Item, "pk"), "authors#post#")
}

var readsLabelOfAuthors = readsRow("authors#post")

// runJobsOnce delivers each queued job, and returns those that are to come again.
func (s *stack) runJobsOnce(jobs []queue.Delivery) []queue.Delivery {
	failed := s.DeliverFrom(s.Config.BulkQueue, jobs...)
	return slices.DeleteFunc(jobs, func(job queue.Delivery) bool { return !slices.Contains(failed, job.ID) })
}

func TestItemThatIsHiddenWhileItsAuthorIsBeingRankedLeavesNoRank(t *testing.T) {
	t.Parallel()
	s := startWithRankedAuthors(t)
	s.hide(x)
	s.Drain()
	var again []queue.Delivery
	s.around(savesPartOfAuthors, func() {
		s.Take(s.Config.BulkQueue)
		s.hide(x)
		again = s.runJobsOnce(s.Take(s.Config.BulkQueue))
	})
	// This request may run out of time while it is held.
	_, _ = s.Admin.Describe(ctx, x, client.ItemOpts{Hidden: new(false)})
	s.Clock.Advance(ranking.Lease)
	assert.Empty(t, s.runJobsOnce(again))
	assert.Equal(t, onlyAuthorOfY, s.authors())
}

func TestHidingReachesARankingOfAuthorsThatIsSavedWhileItIsRead(t *testing.T) {
	t.Parallel()
	s := startWithRankedAuthors(t)
	s.around(readsLabelOfAuthors, func() { s.hide(y) })
	s.hide(x)
	assert.Empty(t, s.authors())
}

func TestHidingThatComesAgainDoesNotSaveTheAuthorsAgain(t *testing.T) {
	t.Parallel()
	s := startWithRankedAuthors(t)
	s.like("A", z, client.WithAuthor("author-of-x"))
	s.Drain()
	s.hide(x)
	s.Intercept(func(_ context.Context, call tap.Call) (any, error) {
		assert.False(t, savesPartOfAuthors(call))
		return call.Do()
	})
	s.Drain()
	assert.Len(t, s.authors(), 2)
}

func TestErasureThatFailsBetweenTwoSavesLeavesNoCopyOfARankedAuthor(t *testing.T) {
	t.Parallel()
	s := startWithRankedAuthors(t)
	var saves atomic.Int64
	s.Intercept(func(_ context.Context, call tap.Call) (any, error) {
		if savesPartOfAuthors(call) && saves.Add(1) == 2 {
			s.Clock.Advance(ranking.Lease)
			return nil, errDown
		}
		return call.Do()
	})
	must(s.Admin.Erase(ctx, "author-of-x"))
	s.Drain()
	require.GreaterOrEqual(t, saves.Load(), int64(2))

	var rows []map[string]any
	require.NoError(t, attributevalue.UnmarshalListOfMaps(s.Rows(s.Config.CountersTable), &rows))
	assert.NotContains(t, fmt.Sprint(rows), "author-of-x")
	assert.Equal(t, onlyAuthorOfY, s.authors())
}

func TestPassDoesNotRankAnAuthorWhoIsErasedJustBeforeItSaves(t *testing.T) {
	t.Parallel()
	s := startWithRankedAuthors(t)
	s.ahead(readsLabelOfAuthors, func() {
		must(s.Admin.Erase(ctx, "author-of-x"))
		s.Drain()
	})
	s.pass()
	assert.Equal(t, onlyAuthorOfY, s.authors())
}

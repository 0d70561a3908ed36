package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/likes/likes/pkg/client"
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

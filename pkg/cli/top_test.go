package cli

import (
	"testing"
	"time"

	"github.com/likes/likes/pkg/internal/test/testkit"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTopRanksImportedLikesWithTheirOpeningTotals(t *testing.T) {
	s := newSite(t)
	require.Zero(t, s.likes("import", file(t, "user,item,parent\nA,X,P\nB,X,P\nA,Z,P\n")).status)
	totals := file(t, "item,count\nY,40\nZ,3\n")
	for range 2 {
		require.Zero(t, s.likes("import", totals, "--totals").status)
	}
	s.Drain()
	assert.Equal(t, "   1. \"Y\"  score 40  count 40\n   2. \"Z\"  score 4  count 4\n", s.likes("top", "post", "--limit", "2").out)
	assert.Equal(t, "   1. \"Z\"  score 4  count 4\n   2. \"X\"  score 2  count 2\n", s.likes("top", "post", "--parent", "P").out)

	refused := s.likes("import", file(t, "item,count\nY,-1\n"), "--totals")
	assert.Contains(t, refused.err, "count")
	assert.EqualValues(t, 40, s.count(y))
}

func TestTopBySortWindowAndAuthor(t *testing.T) {
	s := newSiteOf(t, "types: {post: {sorts: [hot]}}")
	now := time.Now().Format(time.RFC3339)
	require.Zero(t, s.likes("import", file(t, "user,item,at,parent,author,Item Created At\nA,X,"+now+",P,ada,2012-10-12 00:00:00\n")).status)
	s.Drain()
	assert.Equal(t, "   1. \"X\"  score 1  count 1  hot 30000.0000\n", s.likes("top", "post", "--sort", "hot").out)
	assert.Equal(t, "   1. \"X\"  score 1\n", s.likes("top", "post", "--parent", "P", "--window", "month").out)
	assert.Contains(t, s.likes("top", "post", "--sort", "best").err, "not one of score, hot")
	assert.Contains(t, s.likes("top", "post", "--authors", "--parent", "P").err, "takes no")
	assert.Contains(t, s.likes("top", "post", "--authors").out, "not been ranked yet")
	testkit.Must(s.Service.Reconciler.RunToEnd(t.Context(), false))
	assert.Regexp(t, `^As of .*\n   1. "ada"  score 1  count 1\n$`, s.likes("top", "post", "--authors").out)
}

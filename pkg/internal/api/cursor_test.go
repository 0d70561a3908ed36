package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/internal/model"
	"github.com/likes/likes/pkg/like"
)

func FuzzCursor(f *testing.F) {
	mine, theirs := list{"likes", "post", "A"}, list{"likes", "post", "B"}
	f.Add(mine.cursor(model.At(5, "a#b")), int64(5))
	f.Add("a#b", int64(1<<53))
	f.Add(mine.seal("no position"), int64(0))
	f.Fuzz(func(t *testing.T, text string, at int64) {
		if position, err := mine.position(text); err == nil {
			assert.Equal(t, text, mine.cursor(position), "only a cursor that was written is read")
		}
		if like.CheckID(text) != nil || at < 0 || at > 1<<53 {
			return
		}
		cursor := mine.cursor(model.At(at, text))
		position, err := mine.position(cursor)
		require.NoError(t, err)
		assert.Equal(t, model.At(at, text), position)
		_, err = theirs.position(cursor)
		assert.Error(t, err)
	})
}

func TestRankingCursorHoldsAnyRankAndID(t *testing.T) {
	l := list{"top", "post", ""}
	for _, place := range []model.Place{{Rank: 0.1 + 0.2, ID: "a b c"}, {Rank: -1e12, ID: "7"}} {
		got, err := l.bookmark(l.bookmarkCursor(&model.Bookmark{After: &place, Read: 40}))
		require.NoError(t, err)
		assert.Equal(t, model.Bookmark{After: &place, Read: 40}, got)
	}
}

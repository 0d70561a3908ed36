package reader

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/likes/likes/pkg/internal/model"
)

// countingSource answers each count with the number of those that it has been asked for.
type countingSource struct {
	Source
	asked int64
}

func (s *countingSource) Items(_ context.Context, wanted []Wanted, _ model.UserKey) ([]Item, error) {
	if wanted[0].Detail == Nothing {
		return []Item{{}}, nil
	}
	s.asked++
	return []Item{{Public: Public{Detail: wanted[0].Detail, Count: model.Count{People: s.asked}}}}, nil
}

func TestHotHoldsAnItemFromItsThresholdForASecond(t *testing.T) {
	hot, source, began := NewHot(3), &countingSource{}, time.Unix(1000, 0)
	var counts []int64
	for _, millis := range []time.Duration{0, 10, 20, 30, 1019, 1020} {
		items, err := hot.Items(t.Context(), source, []Wanted{{Ref: model.Ref{Item: "X"}, Detail: WithCount}}, "", began.Add(millis*time.Millisecond))
		require.NoError(t, err)
		counts = append(counts, items[0].Count.People)
	}
	assert.Equal(t, []int64{1, 2, 3, 3, 3, 4}, counts)
}

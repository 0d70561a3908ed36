package web

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestButtonIsUnder12KBGzipped(t *testing.T) {
	button, err := Gzipped("files/like-button.js")
	require.NoError(t, err)
	require.Less(t, len(button), 12_000)
}

package web

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestButtonIsUnder9KBGzipped(t *testing.T) {
	button, err := Gzipped("files/like-button.js")
	require.NoError(t, err)
	require.Less(t, len(button), 9000)
}

package web

import (
	"bytes"
	"compress/gzip"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestButtonIsUnder9KBGzipped(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	button, err := Files.ReadFile("files/like-button.js")
	require.NoError(t, err)
	_, err = w.Write(button)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	require.Less(t, packed.Len(), 9000)
}

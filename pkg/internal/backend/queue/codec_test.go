package queue

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzMessage(f *testing.F) {
	f.Add(`{"v":1,"changes":[{"type":"post","item":"\uffff","user":"a","reaction":"like","version":2,"received":1,"cause":"live"}]}`)
	f.Add(`{"v":1,"namings":[{"type":"post","item":"a","author":"b","at":1,"if_none":true}],"filter":{"owner":"a","type":"post"}}`)
	f.Add(`{"v":1,"job":{"id":"a","kind":"delete","at":1,"ref":{"type":"post","item":"a"}}}`)
	f.Add(`{"v":1,"changes":[{"version":9007199254740992}]}`)
	f.Fuzz(func(t *testing.T, body string) {
		message, err := Decode(body)
		if err != nil {
			return
		}
		encoded, err := Encode(message)
		require.NoError(t, err)
		assert.NotContains(t, encoded, "\uffff", "SQS refuses it")
		again, err := Decode(encoded)
		require.NoError(t, err)
		twice, err := Encode(again)
		require.NoError(t, err)
		assert.Equal(t, encoded, twice)
		for _, c := range message.Changes {
			assert.Less(t, c.Version(), int64(maxTime))
			assert.NotContains(t, c.Reaction()+c.Type, " ")
		}
	})
}

package connect

import (
	"errors"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// bodyKeeper reads a request's body and keeps it, and sends nothing.
type bodyKeeper struct{ body io.Reader }

func (k *bodyKeeper) Do(r *http.Request) (*http.Response, error) {
	k.body = r.Body
	_, err := io.CopyN(io.Discard, r.Body, r.ContentLength)
	return nil, errors.Join(err, errors.New("not sent"))
}

// net/http looks for more of a body after sending it, which on a busy machine is after the SDK has closed it.
// An error then cuts off the answer, so that messages which were received stay hidden until their timeout.
func TestClosedRequestBodyEndsWithoutAnError(t *testing.T) {
	var kept bodyKeeper
	_, err := SQS(aws.Config{Region: "eu-west-1", HTTPClient: &kept}, time.Minute).ListQueues(t.Context(), nil)
	require.ErrorContains(t, err, "not sent")
	_, err = io.Copy(io.Discard, kept.body)
	assert.NoError(t, err)
}

package connect

import (
	"cmp"
	"crypto/x509"
	"os"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
)

// FromLambda is the SDK's configuration from the variables that Lambda sets, and an endpoint for local runs. The
// SDK's own loader would add four clients that no function uses (STS, SSO and two more) to every cold start.
func FromLambda(service string) aws.Config {
	c := aws.Config{
		Region: os.Getenv("AWS_REGION"),
		Credentials: credentials.NewStaticCredentialsProvider(
			os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY"), os.Getenv("AWS_SESSION_TOKEN")),
	}
	if endpoint := cmp.Or(os.Getenv("AWS_ENDPOINT_URL_"+service), os.Getenv("AWS_ENDPOINT_URL")); endpoint != "" {
		c.BaseEndpoint = &endpoint
	} else {
		// Left to the first call, loading the root certificates could outlast its timeout. If it fails, that call says why.
		_, _ = x509.SystemCertPool()
	}
	return c
}

// SQSRouteFromLambda picks SQS's dual-stack address where the stack reaches it over IPv6. The
// SDK's own variable for that would take DynamoDB off its gateway endpoint too.
func SQSRouteFromLambda(o *sqs.Options) {
	if os.Getenv("LIKES_SQS_ROUTE") == "ipv6" && o.BaseEndpoint == nil {
		o.EndpointOptions.UseDualStackEndpoint = aws.DualStackEndpointStateEnabled
	}
}

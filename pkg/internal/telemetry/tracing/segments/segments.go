// Package segments is the only user of the X-Ray SDK.
package segments

import (
	"context"

	"github.com/aws/aws-xray-sdk-go/v2/header"
	"github.com/aws/aws-xray-sdk-go/v2/xray"

	"github.com/likes/likes/pkg/internal/telemetry/tracing"
)

// Record is a tracing.Recorder that makes a subsegment, if the invocation is sampled.
func Record(ctx context.Context, service, operation string, call func(context.Context) error) error {
	if header.FromString(tracing.Header(ctx)).SamplingDecision != header.Sampled {
		return call(ctx)
	}
	ctx, segment := xray.BeginSubsegment(ctx, service)
	if segment == nil {
		return call(ctx)
	}
	segment.Namespace = "aws"
	if service == "Redis" {
		segment.Namespace = "remote"
	}
	segment.GetAWS()["operation"] = operation
	err := call(ctx)
	segment.Close(err)
	return err
}

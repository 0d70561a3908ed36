// The empty function is what a cold start is compared with.
package main

import "github.com/aws/aws-lambda-go/lambda"

func main() { lambda.Start(func() (struct{}, error) { return struct{}{}, nil }) }

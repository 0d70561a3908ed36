// The consumer function stores what the queues hold.
package main

import "github.com/likes/likes/pkg/app"

func main() { app.Consumer() }

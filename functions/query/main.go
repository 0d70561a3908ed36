// The query function answers reads from the HTTP API.
package main

import "github.com/likes/likes/pkg/app"

func main() { app.Query() }

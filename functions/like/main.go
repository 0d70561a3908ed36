// The like function takes writes from the HTTP API.
package main

import "github.com/likes/likes/pkg/app"

func main() { app.Like() }

// The likes command runs the service locally, and operates a deployed one.
package main

import (
	"os"

	"github.com/likes/likes/pkg/cli"
)

func main() { os.Exit(cli.Main()) }

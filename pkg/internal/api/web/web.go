// Package web holds the files that a stack serves to browsers. make bundle builds them from pkg/js.
package web

import "embed"

// Files has the button, its emoji picker and the console, under files/.
//
//go:embed files
var Files embed.FS

// Package web holds the files that a stack serves to browsers. make bundle builds them from pkg/js.
package web

import (
	"bytes"
	"compress/gzip"
	"embed"
	"sync"
)

// Files has the button, its emoji picker and the console, under files/.
//
//go:embed files
var Files embed.FS

var packed sync.Map

// Gzipped compresses a file at its first use, so that it costs a function's start nothing.
func Gzipped(path string) ([]byte, error) {
	if content, found := packed.Load(path); found {
		return content.([]byte), nil
	}
	content, err := Files.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	// The level is valid, and a buffer takes every write.
	w, _ := gzip.NewWriterLevel(&out, gzip.BestCompression)
	_, _ = w.Write(content)
	_ = w.Close()
	packed.Store(path, out.Bytes())
	return out.Bytes(), nil
}

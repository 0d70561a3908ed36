package dev

import (
	"log/slog"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParameterThatItsRouteIgnoresIsWarnedOf(t *testing.T) {
	for line, want := range map[string]string{
		"PUT /v1/likes/post?item=1&parent=2&itme=3": `parameters="[itme parent]"`,
		"GET /v1/likes/post?reaction=up":            "parameters=[reaction]",
		"GET /v1/likers/post?item=1&reaction=up":    "",
		"GET /dev/token?user=ada":                   "",
	} {
		var log strings.Builder
		method, target, _ := strings.Cut(line, " ")
		ignoredParameters(slog.New(slog.NewTextHandler(&log, nil))).ServeHTTP(nil, httptest.NewRequest(method, target, nil))
		assert.Equal(t, want, regexp.MustCompile(`parameters="?\[.*]"?`).FindString(log.String()), line)
	}
}

package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBadSettingIsNamed(t *testing.T) {
	for name, value := range map[string]string{
		"LIKES_TYPES": "post,a#b", "LIKES_REACTIONS": "thumbs up", "LIKES_BATCH_WINDOW_SECONDS": "301",
		"LIKES_USER_BURST": "0", "LIKES_BOT_RULES": "on", "LIKES_PROXY_HEADER": "X-Forwarded-For",
	} {
		_, err := Load(map[string]string{name: value})
		assert.ErrorContains(t, err, name)
	}
}

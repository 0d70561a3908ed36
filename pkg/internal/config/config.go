// Package config reads the settings, which the template passes as LIKES_* variables.
package config

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/caarlos0/env/v11"
)

// Who may read likers, the rankings and a user's likes.
const (
	Anyone  = "anyone"
	Users   = "users"
	Author  = "author"
	Backend = "backend"
	Nobody  = "nobody"
	Self    = "self"
)

// Modes of the bot rules and of reconcile.
const (
	Enforce = "enforce"
	Repair  = "repair"
	Report  = "report"
	Off     = "off"
)

// The sizes of a stack. A small one has no Redis.
const (
	Full  = "full"
	Small = "small"
)

// Which requests have a line in the log.
const (
	Sampled = "sampled"
	All     = "all"
)

// Config is every setting. docs/parameters.md explains each under its parameter's name.
type Config struct {
	Stack string `env:"STACK" envDefault:"likes"`
	Size  string `env:"SIZE" envDefault:"full"`

	EdgesTable     string `env:"EDGES_TABLE"`
	CountersTable  string `env:"COUNTERS_TABLE"`
	LiveQueue      string `env:"LIVE_QUEUE"`
	BulkQueue      string `env:"BULK_QUEUE"`
	LiveDeadQueue  string `env:"LIVE_DEAD_QUEUE"`
	BulkDeadQueue  string `env:"BULK_DEAD_QUEUE"`
	ChangeQueue    string `env:"CHANGE_QUEUE"`
	RelayQueue     string `env:"RELAY_QUEUE"`
	RelayDeadQueue string `env:"RELAY_DEAD_QUEUE"`
	RedisURL       string `env:"REDIS_URL"`
	RedisCluster   bool   `env:"REDIS_CLUSTER" envDefault:"true"`

	RedisTimeoutMillis int `env:"REDIS_TIMEOUT_MILLIS" envDefault:"500"`
	AWSTimeoutMillis   int `env:"AWS_TIMEOUT_MILLIS" envDefault:"2000"`

	Types     []string `env:"TYPES" envDefault:"post,video,comment"`
	Reactions []string `env:"REACTIONS" envDefault:"like"`

	JWKS      string `env:"JWKS"`
	Issuer    string `env:"ISSUER"`
	Audience  string `env:"AUDIENCE"`
	UserClaim string `env:"USER_CLAIM" envDefault:"sub"`

	LikersVisibleTo string   `env:"LIKERS_VISIBLE_TO" envDefault:"users"`
	TopVisibleTo    string   `env:"TOP_VISIBLE_TO" envDefault:"users"`
	CORSOrigins     []string `env:"CORS_ORIGINS" envDefault:"*"`

	BatchSize          int `env:"BATCH_SIZE" envDefault:"1000"`
	BatchWindowSeconds int `env:"BATCH_WINDOW_SECONDS" envDefault:"2"`
	TombstoneDays      int `env:"TOMBSTONE_DAYS" envDefault:"36"`
	HotReadsPerSecond  int `env:"HOT_READS_PER_SECOND" envDefault:"50"`
	CacheMaxAgeSeconds int `env:"CACHE_MAX_AGE_SECONDS" envDefault:"60"`

	RequestLogs string `env:"REQUEST_LOGS" envDefault:"sampled"`

	UserWritesPerMinute    int    `env:"USER_WRITES_PER_MINUTE" envDefault:"60"`
	UserBurst              int    `env:"USER_BURST" envDefault:"10"`
	AddressWritesPerMinute int    `env:"ADDRESS_WRITES_PER_MINUTE" envDefault:"600"`
	UnlikedReadsPerMinute  int    `env:"UNLIKED_READS_PER_MINUTE" envDefault:"0"`
	ProxyHeader            string `env:"PROXY_HEADER"`
	ProxySecretSHA256      string `env:"PROXY_SECRET_SHA256"`

	BotRules      string `env:"BOT_RULES" envDefault:"enforce"`
	BurstItems    int    `env:"BURST_ITEMS" envDefault:"200"`
	BurstSeconds  int    `env:"BURST_SECONDS" envDefault:"300"`
	RhythmGaps    int    `env:"RHYTHM_GAPS" envDefault:"20"`
	RhythmPercent int    `env:"RHYTHM_PERCENT" envDefault:"5"`

	ReconcileMode       string `env:"RECONCILE_MODE" envDefault:"repair"`
	ReconcileRowsPerRun int    `env:"RECONCILE_ROWS_PER_RUN" envDefault:"1000000"`

	// File is empty without a likes.yaml.
	File File `env:"-"`
}

// Load reads the settings from variables, as env.ToMap gives them.
func Load(variables map[string]string) (Config, error) {
	c, err := env.ParseAsWithOptions[Config](env.Options{Prefix: "LIKES_", Environment: variables})
	if err != nil {
		return c, fmt.Errorf("settings: %w", err)
	}
	for _, list := range [][]string{c.Types, c.Reactions, c.CORSOrigins} {
		for i := range list {
			list[i] = strings.TrimSpace(list[i])
		}
	}
	return c, c.Check()
}

// Defaults are the settings where no variable is set.
func Defaults() Config {
	c, err := Load(map[string]string{})
	if err != nil {
		panic(err)
	}
	return c
}

// BatchWindow is how long the consumer may gather changes.
func (c Config) BatchWindow() time.Duration { return time.Duration(c.BatchWindowSeconds) * time.Second }

// CacheMaxAge is how long what was read from the store is trusted.
func (c Config) CacheMaxAge() time.Duration { return time.Duration(c.CacheMaxAgeSeconds) * time.Second }

// RedisTimeout bounds one round trip to Redis.
func (c Config) RedisTimeout() time.Duration {
	return time.Duration(c.RedisTimeoutMillis) * time.Millisecond
}

// AWSTimeout bounds one call to DynamoDB or SQS, with its retries.
func (c Config) AWSTimeout() time.Duration {
	return time.Duration(c.AWSTimeoutMillis) * time.Millisecond
}

// CustomMetrics reports whether the stack pays for metrics of its own.
func (c Config) CustomMetrics() bool { return c.Size == Full }

// NoLimits turns off the rate limits and the bot rules.
func (c *Config) NoLimits() {
	c.UserWritesPerMinute, c.AddressWritesPerMinute, c.UnlikedReadsPerMinute, c.BotRules = 0, 0, 0, Off
}

const (
	maxNames, maxNameLength = 32, 32

	typeNameRule     = "letters, digits, - or _"
	reactionNameRule = "characters without spaces or commas"
)

// IsTypeName keeps types clear of the separators in keys.
func IsTypeName(name string) bool {
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
	return name != "" && len(name) <= maxNameLength && strings.Trim(name, allowed) == ""
}

// IsReactionName allows emoji, but not the space and the comma that separate stored and cached fields.
func IsReactionName(name string) bool {
	return name != "" && utf8.RuneCountInString(name) <= maxNameLength &&
		!strings.ContainsFunc(name, func(r rune) bool { return r == ' ' || r == ',' || r == utf8.RuneError || unicode.IsControl(r) })
}

// Check names every setting that is wrong.
func (c Config) Check() error {
	problems := []error{
		oneOf("SIZE", c.Size, Full, Small),
		names("TYPES", c.Types, IsTypeName, typeNameRule),
		names("REACTIONS", c.Reactions, IsReactionName, reactionNameRule),
		oneOf("LIKERS_VISIBLE_TO", c.LikersVisibleTo, Anyone, Users, Author),
		oneOf("TOP_VISIBLE_TO", c.TopVisibleTo, Anyone, Users, Backend),
		oneOf("BOT_RULES", c.BotRules, Enforce, Report, Off),
		oneOf("RECONCILE_MODE", c.ReconcileMode, Repair, Report),
		oneOf("REQUEST_LOGS", c.RequestLogs, Sampled, All),
		within("CACHE_MAX_AGE_SECONDS", c.CacheMaxAgeSeconds, 10, 3600),
		within("UNLIKED_READS_PER_MINUTE", c.UnlikedReadsPerMinute, 0, 1_000_000),
		within("REDIS_TIMEOUT_MILLIS", c.RedisTimeoutMillis, 10, 60_000),
		within("AWS_TIMEOUT_MILLIS", c.AWSTimeoutMillis, 10, 60_000),
		within("BATCH_SIZE", c.BatchSize, 1, 10_000),
		within("BATCH_WINDOW_SECONDS", c.BatchWindowSeconds, 0, 300),
		within("TOMBSTONE_DAYS", c.TombstoneDays, 1, 3650),
		within("HOT_READS_PER_SECOND", c.HotReadsPerSecond, 0, 1_000_000),
		within("USER_WRITES_PER_MINUTE", c.UserWritesPerMinute, 0, 1_000_000),
		within("USER_BURST", c.UserBurst, 1, 1_000_000),
		within("ADDRESS_WRITES_PER_MINUTE", c.AddressWritesPerMinute, 0, 1_000_000),
		within("BURST_ITEMS", c.BurstItems, 2, 1000),
		within("BURST_SECONDS", c.BurstSeconds, 1, 3600),
		within("RHYTHM_GAPS", c.RhythmGaps, 3, 1000),
		within("RHYTHM_PERCENT", c.RhythmPercent, 0, 100),
		within("RECONCILE_ROWS_PER_RUN", c.ReconcileRowsPerRun, 1, 1_000_000_000),
	}
	if digest, err := hex.DecodeString(c.ProxySecretSHA256); c.ProxyHeader != "" && (err != nil || len(digest) != sha256.Size) {
		problems = append(problems, errors.New("LIKES_PROXY_HEADER needs LIKES_PROXY_SECRET_SHA256, as 64 hex digits"))
	}
	return errors.Join(problems...)
}

func names(setting string, values []string, valid func(string) bool, allowed string) error {
	if len(values) == 0 || len(values) > maxNames {
		return fmt.Errorf("LIKES_%s has %d names; it takes 1 to 32", setting, len(values))
	}
	for _, value := range values {
		if !valid(value) {
			return fmt.Errorf("LIKES_%s has %q; a name is 1 to 32 %s", setting, value, allowed)
		}
	}
	return nil
}

func oneOf(setting, value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("LIKES_%s is %q; it takes %s", setting, value, strings.Join(allowed, ", "))
}

func within(setting string, value, low, high int) error {
	if low <= value && value <= high {
		return nil
	}
	return fmt.Errorf("LIKES_%s is %d; it takes %d to %d", setting, value, low, high)
}

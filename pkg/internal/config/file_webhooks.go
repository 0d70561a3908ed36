package config

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/likes/likes/pkg/internal/model"
	"go.yaml.in/yaml/v3"
)

// Where a webhook's secret is kept.
const (
	SecretInSSM = "ssm"
	SecretInEnv = "env"
)

var causes = []string{
	string(model.CauseLive), string(model.CauseImport), string(model.CauseClaim), string(model.CauseRemove), string(model.CauseRestore),
	string(model.CauseBlock), string(model.CauseUnblock), string(model.CauseErase), string(model.CauseDelete), string(model.CauseMerge),
}

// Webhook is a receiver of change events.
type Webhook struct {
	// Name ties queued events to the webhook, so that they outlive a change of its URL.
	Name   string
	URL    string
	Secret Secret
	// Types is empty for all.
	Types  []string
	Causes []string
}

// Secret says where a secret is kept: in SSM's Parameter Store or in the environment.
type Secret struct{ Store, Name string }

func (s Secret) String() string { return s.Store + ":" + s.Name }

// Wants reports whether the webhook is sent an event of this type and cause.
func (w Webhook) Wants(kind string, cause model.Cause) bool {
	return (len(w.Types) == 0 || slices.Contains(w.Types, kind)) && slices.Contains(w.Causes, string(cause))
}

// webhookYAML is one of the file's webhooks as it is written.
type webhookYAML struct {
	Name   string   `yaml:"name"`
	URL    string   `yaml:"url"`
	Secret string   `yaml:"secret"`
	Types  []string `yaml:"types"`
	Causes []string `yaml:"causes"`
}

func readWebhooks(at place, written []*webhookYAML, types []string) (webhooks []Webhook) {
	for entry, w := range entries(at, "webhooks", written) {
		hook := Webhook{Name: cmp.Or(w.Name, w.URL), URL: w.URL, Types: w.Types, Causes: w.Causes}
		if err := CheckAddress(w.URL); err != nil {
			entry.key("url").or(entry).fault("url %v", err)
		}
		if slices.ContainsFunc(webhooks, func(other Webhook) bool { return other.Name == hook.Name }) {
			entry.fault("the webhook %.200q is given twice; give each a name of its own", hook.Name)
		}
		hook.Secret = readSecret(entry.key("secret").or(entry), w.Secret)
		entry.checkChoices("types", w.Types, types)
		entry.checkChoices("causes", w.Causes, causes)
		if w.Causes == nil {
			hook.Causes = []string{string(model.CauseLive)}
		}
		webhooks = append(webhooks, hook)
	}
	return webhooks
}

// readSecret never quotes the text, which may be the secret itself.
func readSecret(at place, text string) Secret {
	store, name, _ := strings.Cut(text, ":")
	inSSM, inEnv := store == SecretInSSM && len(name) > 1 && name[0] == '/', store == SecretInEnv && name != ""
	if !inSSM && !inEnv || strings.HasPrefix(name, "whsec_") {
		at.fault("secret takes ssm:/PATH, or env:NAME for a local run; never the secret itself")
	}
	return Secret{store, name}
}

// KeepWebhooks takes all other webhooks out of the settings, and out of the text that they were read from, whose key files are in dir.
func (c *Config) KeepWebhooks(text []byte, dir string, kept []Webhook) ([]byte, error) {
	if len(kept) == len(c.File.Webhooks) {
		return text, nil
	}
	tree, err := parseTree(text)
	if err != nil {
		return nil, err
	}
	if list := (place{node: tree.Content[0]}).key("webhooks"); list.written() {
		var entries []*yaml.Node
		for i, entry := range list.node.Content {
			if slices.ContainsFunc(kept, func(w Webhook) bool { return w.Name == c.File.Webhooks[i].Name }) {
				entries = append(entries, entry)
			}
		}
		list.node.Content = entries
	}
	text, err = yaml.Marshal(tree.Content[0])
	if err != nil || c.parseFile(text, dir) != nil || len(c.File.Webhooks) != len(kept) {
		return nil, errors.New("a webhook that this stack must not call cannot be left out; write the webhooks without YAML's anchors")
	}
	return text, nil
}

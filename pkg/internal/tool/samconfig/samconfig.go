// Package samconfig edits what sam deploy reads from samconfig.toml, and leaves the rest of the file as it is written.
package samconfig

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/likes/likes/pkg/internal/config"
)

// FileName is the file in the stack's directory.
const FileName = "samconfig.toml"

// File is the file's text, and what it says for one environment.
type File struct {
	Text              []byte
	Env               Env
	Region, StackName string
	// overrides are each Name=value, with any quotes.
	overrides []string
	document  map[string]any
}

var override = regexp.MustCompile(`(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|\S)+`)

var longForm = regexp.MustCompile(`^ParameterKey=(\w+),ParameterValue=`)

// Read reads the file in the working directory.
func Read(env Env) (*File, error) {
	text, err := os.ReadFile(FileName)
	if err != nil {
		return nil, fmt.Errorf("run this in the directory where you ran likes init, or run that first: %w", err)
	}
	return Parse(text, env)
}

// New is the file for a directory that has none. Its stack has a name of its own, so that a second site's deploy cannot replace the first's.
func New(env Env) (*File, error) {
	return Parse(fmt.Appendf(nil, `version = 0.1

[default.global.parameters]
stack_name = "likes-%s"

[default.deploy.parameters]
capabilities = "CAPABILITY_IAM"
confirm_changeset = true
resolve_s3 = true
fail_on_empty_changeset = false
`, strings.ToLower(rand.Text()[:5])), env)
}

// Parse reads a file's text.
func Parse(text []byte, env Env) (*File, error) {
	var document map[string]any
	if err := toml.Unmarshal(text, &document); err != nil {
		if at, placed := errors.AsType[*toml.DecodeError](err); placed {
			line, _ := at.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return nil, fmt.Errorf("%s: %w", FileName, err)
	}
	f := (&File{Text: text, document: document}).in(env)
	if slices.ContainsFunc(f.overrides, func(o string) bool { return !strings.Contains(o, "=") }) {
		return nil, fmt.Errorf("%s: parameter_overrides can be read only if each is written as Name=value", FileName)
	}
	return f, nil
}

// EachEnv has what the file says for each of its environments.
func (f *File) EachEnv() (files []*File) {
	for name := range f.document {
		if f.table(name) != nil {
			files = append(files, f.in(Env(name)))
		}
	}
	return files
}

// in is what the same text says for an environment.
func (f *File) in(env Env) *File {
	f = &File{Text: f.Text, Env: env, document: f.document}
	for _, command := range []string{"global", "deploy"} {
		parameters := f.table(string(env), command, "parameters")
		if region, is := parameters["region"].(string); is {
			f.Region = region
		}
		if name, is := parameters["stack_name"].(string); is {
			f.StackName = name
		}
		switch written := parameters["parameter_overrides"].(type) {
		case string:
			f.overrides = override.FindAllString(written, -1)
		case []any:
			f.overrides = nil
			for _, entry := range written {
				f.overrides = append(f.overrides, override.FindAllString(fmt.Sprint(entry), -1)...)
			}
		}
	}
	for i, o := range f.overrides {
		f.overrides[i] = longForm.ReplaceAllString(o, "$1=")
	}
	return f
}

// table is nil if the file has none at that path.
func (f *File) table(path ...string) map[string]any {
	table := f.document
	for _, name := range path {
		table, _ = table[name].(map[string]any)
	}
	return table
}

// Parameters has the value of each of the template's parameters that the file names.
func (f *File) Parameters() config.Parameters {
	values := config.Parameters{}
	for _, o := range f.overrides {
		name, value, _ := strings.Cut(o, "=")
		values[name] = strings.NewReplacer(`\"`, `"`, `\ `, " ").Replace(strings.Trim(value, `"'`))
	}
	return values
}

// Overrides has each parameter as sam takes it on its command line.
func (f *File) Overrides() []string { return f.overrides }

// Override sets parameters, spelled as for sam, for one deploy. It leaves the file's text alone.
func (f *File) Override(text string) error {
	for _, entry := range override.FindAllString(text, -1) {
		entry = longForm.ReplaceAllString(entry, "$1=")
		name, _, named := strings.Cut(entry, "=")
		if !named {
			return fmt.Errorf("the parameter %.64q is not written as Name=value", entry)
		}
		f.overrides = f.with(name, entry)
	}
	return nil
}

// with returns the overrides with an entry in place of the parameter's last one.
func (f *File) with(name, entry string) []string {
	overrides := slices.Clone(f.overrides)
	for i, written := range slices.Backward(overrides) {
		if strings.HasPrefix(written, name+"=") {
			overrides[i] = entry
			return overrides
		}
	}
	return append(overrides, entry)
}

// Parameter is the value that the file gives one of the template's parameters, or "".
func (f *File) Parameter(name string) string { return f.Parameters()[name] }

// SetParameter takes a value without spaces or quotes.
func (f *File) SetParameter(name, value string) error {
	return f.set("parameter_overrides", f.with(name, name+`="`+value+`"`))
}

// SetRegion names the region to deploy to.
func (f *File) SetRegion(region string) error { return f.set("region", region) }

func (f *File) set(key string, value any) error {
	var entry bytes.Buffer
	if err := toml.NewEncoder(&entry).SetArraysMultiline(true).Encode(map[string]any{key: value}); err != nil {
		return err
	}
	text, deployTable := f.Text, string(f.Env)+".deploy.parameters"
	from, to, found := place(text, deployTable, key)
	if !found {
		text = fmt.Appendf(slices.Clone(text), "\n[%s]", deployTable)
		from, to = len(text), len(text)
	}
	line := bytes.TrimSpace(entry.Bytes())
	if from == to {
		line = append([]byte("\n"), line...)
	}
	edited, err := Parse(slices.Concat(text[:from], line, text[to:]), f.Env)
	if err != nil {
		return fmt.Errorf("%s cannot be set in the way that the file is laid out: %w", key, err)
	}
	*f = *edited
	return nil
}

// place finds a key's entry in the deploy table or, if it has none, the end of that table's last line.
func place(text []byte, deployTable, key string) (from, to int, found bool) {
	var parser unstable.Parser
	parser.Reset(text)
	for inTable := false; parser.NextExpression(); {
		expression := parser.Expression()
		var path []string
		end := int(expression.Raw.Offset + expression.Raw.Length)
		for parts := expression.Key(); parts.Next(); {
			path, end = append(path, string(parts.Node().Data)), max(end, int(parts.Node().Raw.Offset))
		}
		if expression.Kind != unstable.KeyValue {
			inTable = strings.Join(path, ".") == deployTable
		} else if inTable && slices.Equal(path, []string{key}) {
			return int(expression.Raw.Offset), end, true
		}
		if inTable {
			end += strings.IndexAny(string(text[end:])+"\n", "\r\n")
			from, to, found = end, end, true
		}
	}
	return from, to, found
}

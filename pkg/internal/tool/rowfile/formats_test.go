package rowfile

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// pipe hides every method but Read.
type pipe struct{ io.Reader }

// pairs gives "user>item" for each row, "refused N" for a bad line, and the text of an error that ends the file.
func pairs(file io.Reader, o Options) string {
	var found []string
	for l, err := range Read(context.Background(), file, o) {
		switch {
		case err != nil:
			found = append(found, "fatal: "+err.Error())
		case l.Err != nil:
			found = append(found, fmt.Sprint("refused ", l.Number))
		default:
			found = append(found, l.Row.User+">"+l.Row.Item)
		}
	}
	return strings.Join(found, " ")
}

type fileCase struct {
	name, file string
	o          Options
	// want is exact, unless it begins with "fatal", when it is a pattern.
	want string
}

func check(t *testing.T, cases []fileCase) {
	for _, c := range cases {
		for _, file := range []io.Reader{strings.NewReader(c.file), pipe{strings.NewReader(gzipped(c.file))}} {
			if got := pairs(file, c.o); strings.HasPrefix(c.want, "fatal") {
				assert.Regexp(t, "^"+c.want, got, c.name)
			} else {
				assert.Equal(t, c.want, got, c.name)
			}
		}
	}
}

func TestQuotesAndBackslashes(t *testing.T) {
	const tabs, commas, ambiguous = "user\titem\ttitle\n", "user,item,title\n", "fatal: line 2 is ambiguous.*--format csv.*--format postgres.*--format tsv"
	check(t, []fileCase{
		{"quotes rows apart", tabs + "a\t1\t\"x\nb\t2\ty\nc\t3\t7\"\n", Options{}, "a>1 b>2 c>3"},
		{"the same with bars", "user|item|title\na|1|\"x\nb|2|7\"\n(2 rows)\n", Options{}, "a>1 b>2"},
		{"the same with a bad time", "user\titem\ttitle\tat\na\t1\t\"x\t\nb\t2\t7\"\tsoon\n", Options{}, "a>1 refused 3"},
		{"the same with commas", commas + "a,1,\"x\nb,2,7\"\n", Options{}, ambiguous},
		{"settled as quoted", commas + "a,1,\"x\nb,2,7\"\n", Options{Format: CSV}, "a>1"},
		{"settled as unquoted", commas + "a,1,\"x\nb,2,7\"\n", Options{Format: TSV}, "a>1 b>2"},
		{"settled by other quoted text", commas + "a,1,\"x\nwell, yes, ok\"\nb,2,\"y, z\"\n", Options{}, "a>1 b>2"},
		{"text whose second line has every cell", "user,item,at,title\na,1,,\"x\nwell, yes, no, ok\"\n", Options{}, ambiguous},
		{"stray quotes in ids", "user,item\na,\"1\nb,2\nc,3\"\n", Options{}, ambiguous},
		{"a quote that takes in the rest", "user,item\na,1\nb,\"2\nc,3\n", Options{Format: CSV}, "fatal: line 3: .*--format tsv"},
		{"a quoted time", "user\titem\tat\na\t1\t\"2024-03-25 10:30\"\n", Options{}, "a>1"},
		{"a quote that never closes", tabs + "a\t1\t\"x\nb\t2\ty\n", Options{}, "a>1 b>2"},
		{"quoted text over many lines", tabs + "a\t1\t\"x" + strings.Repeat("\ny", 500) + "\"\n\"b\"\t2\t\n", Options{}, "a>1 b>2"},
		{"quotes in an unused column", tabs + "a\t1\t\"x\"\n", Options{}, "a>1"},
		{"an id in quotes", tabs + "\"a\"\t1\tx\n", Options{}, ambiguous},
		{"an id in quotes, in a dump", tabs + "\"a\"\t1\tx\nb\t2\t12\" record\n", Options{}, `"a">1 b>2`},
		{"both ids in quotes", tabs + "\"a\"\t\"1\"\tx\n", Options{}, "a>1"},
		{"a quoted header", "\"user\"\t\"item\"\n\"a\\\\b\"\t1\n", Options{}, `a\\b>1`},
		{"a doubled quote", tabs + "\"a\"\"b\"\t1\tx\n", Options{}, `a"b>1`},
		{"a doubled quote, settled", tabs + "\"a\"\"b\"\t1\tx\n", Options{Format: CSV}, `a"b>1`},
		{"text after a closed quote", commas + "a,1,\"Heroes\" live\nb,2,x\n", Options{}, "refused 2 b>2"},
		{"a line that only quoting explains", tabs + "a\t1\t\"x\nb\t2\t7\"\nc\t3\t\"y\nz\"\n", Options{}, "a>1 c>3"},

		{"two backslashes", tabs + `a\\b` + "\t1\tx\n", Options{}, ambiguous},
		{"doubt in a late row stops the first", tabs + "a\t1\tx\n" + `a\\b` + "\t1\tx\n", Options{}, "fatal: line 3 is ambiguous"},
		{"settled by a later null", tabs + `a\\b` + "\t1\tx\nc\t2\t\\N\n", Options{}, `a\b>1 c>2`},
		{"settled by a lone backslash", tabs + `a\\b` + "\t1\t" + `C:\Users` + "\n", Options{}, `a\\b>1`},
		{"settled as escaped", tabs + `a\\b` + "\t1\tx\n", Options{Format: Postgres}, `a\b>1`},
		{"settled as literal", tabs + `a\\b` + "\t1\tx\n", Options{Format: TSV}, `a\\b>1`},
		{"escapes in an unused column", tabs + "a\t1\t" + `x\ny` + "\n", Options{}, "a>1"},
		{"INTO OUTFILE's escapes", tabs + "a\t1\tx\\\ty\\\nz\nb\t2\t\n", Options{Format: MySQL}, "a>1 b>2"},
		{"CSV has no escapes", commas + `a\\b,1,\N` + "\n", Options{}, `a\\b>1`},

		{"padded, with no rule", "user  | item\na     |    1\n", Options{}, "a>1"},
		{"Markdown", "| user | item |\n|:---|---|\n| a | 1 |\n", Options{}, "fatal: line 2: this is an aligned table"},
		{"drawn lines", " user │ item\n──────┼─────\n a    │    1\n", Options{}, "fatal: this is an aligned table"},
	})
}

func TestFloatIDs(t *testing.T) {
	const header = "user,item\n"
	keep, trim := Options{FloatIDs: KeepFloatIDs}, Options{FloatIDs: TrimFloatIDs}
	check(t, []fileCase{
		{"a whole column", header + "a,1.0\nb,\nc,2.0\n", Options{}, `fatal: line 2: item is "1.0".*--trim-float-ids.*--keep-float-ids`},
		{"a decimal comma", "user;item\n1,0;a\n", Options{}, `fatal: line 2: user is "1,0"`},
		{"kept", header + "a,1.0\n", keep, "a>1.0"},
		{"trimmed", header + "7.0,1.0\n8,2.0\n", trim, "7>1 8>2"},
		{"versions", header + "a,1.0\nb,1.1\n", Options{}, "a>1.0 b>1.1"},
		{"versions beside floats", header + "7.0,1.0\n8.0,1.1\n", trim, "7>1.0 8>1.1"},
		{"too long to be exact", header + "a,9007199254740992.0\n", trim, "refused 2"},
		{"strings in JSON", `{"user":"a","item":"1.0"}`, Options{}, "fatal: line 1: item"},
		{"a double in MongoDB", `{"user":"a","item":{"$numberDouble":"42.0"}}`, trim, "a>42"},
		{"an export is exact", `{"v":1,"user":"NumberLong(5)","item":"1.0"}`, Options{}, "NumberLong(5)>1.0"},
		{"an export is never trimmed", `{"v":1,"user":"a","item":"1.0"}`, trim, "a>1.0"},
	})
}

func TestJSONKeysAndText(t *testing.T) {
	mapped := Options{Columns: map[string]string{"reaction": "emoji"}}
	check(t, []fileCase{
		{"a mapped key that no row has", `{"user":"a","item":"1","emojy":"x"}`, mapped, `fatal: --map names the key "emoji".*emojy`},
		{"a mapped key that a later row has", `{"user":"a","item":"1"}` + "\n" + `{"user":"b","item":"2","emoji":"x"}`, mapped, "a>1 b>2"},
		{"a whole emoji", `{"user":"\ud83d\uDE00","item":"\\ud83d"}`, Options{}, `😀>\ud83d`},
		{"a second half", `{"user":"a","item":"\uDE00b"}`, Options{}, "refused 1"},
		{"two first halves", `{"user":"\ud83d\ud83d\ude00","item":"1"}`, Options{}, "refused 1"},
		{"a half in a wrapper", `{"user":{"stringValue":"\ud83d"},"item":"1"}`, Options{}, "refused 1"},
		{"a half in an unused key", `{"user":"a","item":"1","title":"\ud83d"}`, Options{}, "a>1"},
		{"an unknown object", `{"user":{"name":"a"},"item":"1"}`, Options{}, "refused 1"},
	})
}

func TestWrappedAndMissingTimes(t *testing.T) {
	const exact, none = "2024-03-25T10:30:00.660001Z", "0001-01-01T00:00:00Z"
	for text, want := range map[string]string{
		`{"_seconds":1711362600,"_nanoseconds":660001000}`:                                      exact,
		`{"type":"firestore/timestamp/1.0","seconds":1711362600,"nanoseconds":660001000}`:       exact,
		`{"seconds":"1711362600","nanos":660001000}`:                                            exact,
		`{"__datatype__":"timestamp","value":{"_seconds":1711362600,"_nanoseconds":660001000}}`: exact,
		`{"timestampValue":"2024-03-25T10:30:00.660001Z"}`:                                      exact,
		// These are milliseconds, however small.
		`{"$date":{"$numberLong":"86400000"}}`: "1970-01-02T00:00:00Z",
		`{"$date":1711362600000}`:              "2024-03-25T10:30:00Z",
		`"0000-00-00"`:                         none,
		`"0000-00-00 00:00:00.000000"`:         none,
		`"NaT"`:                                none,
	} {
		assert.Equal(t, []string{"post a b " + want}, describe(`{"user":"a","item":"b","at":`+text+"}", Options{}), text)
	}
}

func TestUnlikesAtDatesOnlyUnlikesWithoutATime(t *testing.T) {
	lines := describe("user,item,reaction,at\na,1,unlike,\na,2,like,\na,3,unlike,2020-01-01\n", Options{UnlikesAt: time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)})
	assert.Equal(t, []string{"post a 1 2024-01-01T00:00:00Z", "post a 2 0001-01-01T00:00:00Z", "post a 3 2020-01-01T00:00:00Z"}, lines)
}

func TestDoubtLateInAPipeStopsTheFirstRow(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	row := "a\t1\t" + strings.Repeat("x", 900_000) + "\n"
	file := "user\titem\ttitle\n" + strings.Repeat(row, 6) + `b\\c` + "\t2\t\n"
	assert.Regexp(t, "^fatal: line 8 is ambiguous", pairs(pipe{strings.NewReader(file)}, Options{}))
	assert.Regexp(t, "^fatal: line 8 is ambiguous", pairs(strings.NewReader(file), Options{}))
	left, err := os.ReadDir(os.TempDir())
	require.NoError(t, err)
	assert.Empty(t, left)
}

// endless may still be read from when Read has returned.
type endless struct{ read atomic.Int64 }

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'x'
	}
	e.read.Add(int64(len(p)))
	return len(p), nil
}

func TestEndlessLineIsNotReadToItsEnd(t *testing.T) {
	rest := &endless{}
	assert.Regexp(t, "^fatal: .*past line 2: the next is longer than", pairs(io.MultiReader(strings.NewReader("user,item\na,1\n"), rest), Options{}))
	assert.Less(t, rest.read.Load(), int64(20<<20))
}

func TestRowsDoNotKeepTheirLinesInMemory(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	file := "user,item,body\n" + strings.Repeat("a,1,"+strings.Repeat("x", 1_000_000)+"\n", 20)
	before := heap()
	var kept []Line
	for l, err := range Read(t.Context(), strings.NewReader(file), Options{}) {
		require.NoError(t, err)
		kept = append(kept, l)
	}
	assert.Less(t, heap()-before, int64(5_000_000))
	assert.Len(t, kept, 20)
	runtime.KeepAlive(file)
}

func TestRowsAddedToAnExportAreAskedAbout(t *testing.T) {
	const export = `{"v":2,"type":"post","user":"a","item":"1","reaction":"like","at":"2024-01-01T00:00:00Z"}` + "\n"
	const added = `{"user":"b","item":"1","at":"01/02/2024"}`
	check(t, []fileCase{{"a date", export + added, Options{}, "fatal: line 2: .*--date-order"}})
	assert.Equal(t, "post b 1 2024-01-02T00:00:00Z", describe(export+added, Options{DateOrder: MonthFirst})[1])
}

func TestLongTextBesideALikeIsPassedOver(t *testing.T) {
	body := strings.Repeat("x", 2<<20)
	check(t, []fileCase{
		{"a table", "user,item,body\na,1," + body + "\nb,2,\n", Options{}, "a>1 b>2"},
		{"JSON", `{"user":"a","item":"1","body":"` + body + `"}`, Options{}, "a>1"},
	})
}

func TestHeaders(t *testing.T) {
	const unnamed = "user,item,\na,1,1\nb,2,-1\n"
	check(t, []fileCase{
		{"joined in another order", "user,item\na,1\nitem,user\n2,b\nuser,item\nc,3\n", Options{}, "a>1 b>2 c>3"},
		{"a column with no name", unnamed, Options{}, "fatal: .*--where column_3=1.*--ignore column_3"},
		{"named by its number", unnamed, Options{Where: map[string][]string{"column_3": {"1"}}}, "a>1"},
		{"an emoji for a name", "user,item,\u2764\uFE0F\na,1,1\nb,2,-1\n", Options{}, "fatal: .*--ignore \u2764\uFE0F$"},
	})
}

package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress is a bar on standard error. A total of -1 is unknown.
func (c *console) progress(total int64, label string, options ...progressbar.Option) *progressbar.ProgressBar {
	file, isFile := c.err.(*os.File)
	out, every := c.err, 100*time.Millisecond
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		out, every = logLines{c.err}, 5*time.Second
	}
	return progressbar.NewOptions64(total, append([]progressbar.Option{
		progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(label), progressbar.OptionThrottle(every),
		progressbar.OptionShowCount(), progressbar.OptionSetWidth(24), progressbar.OptionClearOnFinish(),
		progressbar.OptionSetSpinnerChangeInterval(0),
	}, options...)...)
}

// logLines gives each state of a bar a line of its own, for a file or a pipe.
type logLines struct{ out io.Writer }

func (l logLines) Write(p []byte) (int, error) {
	if text := bytes.TrimSpace(p); len(text) > 0 {
		if _, err := fmt.Fprintf(l.out, "%s\n", text); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

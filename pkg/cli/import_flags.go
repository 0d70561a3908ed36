package cli

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

// translations is the value of --map-reaction.
type translations map[string]string

// Decode takes a value that begins with a minus sign, which kong would read as a flag.
func (t *translations) Decode(ctx *kong.DecodeContext) error {
	if *t == nil {
		*t = translations{}
	}
	for pair := range strings.SplitSeq(ctx.Scan.Pop().String(), ",") {
		from, to, _ := strings.Cut(pair, "=")
		from, to = strings.TrimSpace(from), strings.TrimSpace(to)
		if earlier, twice := (*t)[from]; twice && earlier != to {
			return fmt.Errorf("%.64q is translated twice", from)
		} else if to == "" {
			return fmt.Errorf("it takes VALUE=REACTION, and got %.64q", pair)
		}
		(*t)[from] = to
	}
	return nil
}

// Package cli is the likes command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"
)

type commands struct {
	Dev     devCommand     `cmd:"" group:"Try" help:"Run the whole service, with a demo page, in this process."`
	Keygen  keygenCommand  `cmd:"" group:"Try" help:"Make a signing key, and print its public key set."`
	Token   tokenCommand   `cmd:"" group:"Try" help:"Print a bearer token."`
	Bench   benchCommand   `cmd:"" group:"Try" help:"Put a running stack under load, and check its counts."`
	Trigger triggerCommand `cmd:"" group:"Try" help:"Make the tables and queues in LocalStack, and feed the consumer under sam local."`

	Init   initCommand   `cmd:"" group:"Deploy" help:"Make this directory a stack's own, with its settings and its key."`
	Check  checkCommand  `cmd:"" group:"Deploy" help:"Look for what would fail a deploy, without calling AWS."`
	Deploy deployCommand `cmd:"" group:"Deploy" help:"Check the settings, and have the SAM CLI deploy the stack."`
	Doctor doctorCommand `cmd:"" group:"Deploy" help:"Try each part of a running stack, and name what is wrong."`

	Import importCommand `cmd:"" group:"Move" help:"Queue the likes in a CSV or JSON Lines file."`
	Export exportCommand `cmd:"" group:"Move" help:"Write everything, or one user's data, as JSON Lines."`

	Status  statusCommand  `cmd:"" group:"Operate" help:"Show the stack's health."`
	Top     topCommand     `cmd:"" group:"Operate" help:"Print a ranking."`
	Inspect inspectCommand `cmd:"" group:"Operate" help:"Set an item's cached count beside its stored one."`
	Verify  verifyCommand  `cmd:"" group:"Operate" help:"Check every counter, and change nothing."`
	Redrive redriveCommand `cmd:"" group:"Operate" help:"List the dead letters with their causes, and send them back."`
	Erase   eraseCommand   `cmd:"" group:"Operate" help:"Remove users' likes and authorship for good."`
	Merge   mergeCommand   `cmd:"" group:"Operate" help:"Give one user, or one item, all that another has, for good."`
	Circle  circleCommand  `cmd:"" group:"Operate" help:"Keep the circles of users who may see private items."`

	Console     consoleCommand     `cmd:"" group:"Moderate" help:"Print a link to the console that is signed in, as a moderator or only to view."`
	Investigate investigateCommand `cmd:"" group:"Moderate" help:"Look for vote rings among an item's newest likes."`
	Block       blockCommand       `cmd:"" group:"Moderate" help:"Refuse users' likes, and take those they have out of the counts."`
	Unblock     unblockCommand     `cmd:"" group:"Moderate" help:"Restore users and their likes."`
	Remove      removeCommand      `cmd:"" group:"Moderate" help:"Take the likes of an item that match every criterion out of its count."`
	Restore     restoreCommand     `cmd:"" group:"Moderate" help:"Undo a removal."`
	Undo        undoCommand        `cmd:"" group:"Moderate" help:"Put back what stood before an act."`
	Lock        lockCommand        `cmd:"" group:"Moderate" help:"Refuse an item's likes and unlikes."`
	Unlock      unlockCommand      `cmd:"" group:"Moderate" help:"Let an item take likes and unlikes again."`
	Hide        hideCommand        `cmd:"" group:"Moderate" help:"Let nobody see an item, and keep its likes."`
	Unhide      unhideCommand      `cmd:"" group:"Moderate" help:"Show a hidden item again, with all its likes."`
	Audit       auditCommand       `cmd:"" group:"Moderate" help:"List who did what and why, newest first."`

	Version kong.VersionFlag `help:"Print the version."`
}

// console is a command's streams. Results go to out; progress and causes go to err.
type console struct {
	ctx      context.Context
	in       io.Reader
	out, err io.Writer
}

func (c *console) printf(format string, args ...any) { _, _ = fmt.Fprintf(c.out, format+"\n", args...) }
func (c *console) notef(format string, args ...any)  { _, _ = fmt.Fprintf(c.err, format+"\n", args...) }

// errReported fails a command that has already said why.
var errReported = errors.New("reported")

var stopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM}

// Main runs the command that os.Args names, and returns its exit status:
// 0 for success, 1 for a failure and 2 for a wrong command line.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals...)
	defer stop()
	// A second signal ends the process at once, unless its command listens for it.
	context.AfterFunc(ctx, stop)
	return run(&console{ctx, os.Stdin, os.Stdout, os.Stderr}, os.Args[1:])
}

// release is set by the linker, for make dist and make deploy.
var release string

func version() string {
	if build, known := debug.ReadBuildInfo(); known && release == "" {
		return build.Main.Version
	}
	return release
}

func run(c *console, args []string) int {
	helped := false
	parser := kong.Must(&commands{}, kong.Name("likes"), kong.Description("The like button's back end."),
		kong.Writers(c.out, c.err), kong.Exit(func(int) { helped = true }), kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{"version": version(), "devAddr": devAddr, "keyFile": keyFile})
	if len(args) == 0 {
		args = []string{"--help"}
	}
	parsed, err := parser.Parse(args)
	switch {
	case helped:
		return 0
	case err != nil:
		c.notef("likes: %v (see likes --help)", err)
		return 2
	}
	if err = parsed.Run(c); err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		c.notef("likes: %v", err)
	}
	return 1
}

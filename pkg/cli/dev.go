package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"time"

	"github.com/caarlos0/env/v11"

	"github.com/likes/likes/pkg/internal/config"
	"github.com/likes/likes/pkg/internal/tool/dev"
	"github.com/likes/likes/pkg/internal/tool/local"
)

// devWindow is shorter than a deployed stack's, so that lists follow a click at once.
const devWindow = 100 * time.Millisecond

type devCommand struct {
	Addr      string `default:"${devAddr}" help:"Where to listen."`
	Size      string `placeholder:"full|small" help:"The stack's size; a small one has no Redis (default full)."`
	Config    string `placeholder:"FILE" help:"The types, issuers and webhooks (default ./likes.yaml, if it is there)."`
	Redis     string `placeholder:"URL" help:"A Redis server or cluster, as redis://host:port, in place of the embedded one."`
	DynamoDB  string `name:"dynamodb" placeholder:"URL" help:"A local DynamoDB in place of the embedded one."`
	SQS       string `placeholder:"URL" help:"A local SQS in place of the embedded one."`
	Data      string `placeholder:"DIR" help:"Keep the likes, the blocks and the signing key in this directory from one run to the next."`
	Types     string `placeholder:"a,b" help:"The kinds of content (default post,video,comment)."`
	Reactions string `placeholder:"a,b" help:"The reactions; the first is the default (default like)."`
	Demo      bool   `help:"Add a type for each kind of like, for the demo page, unless likes.yaml names the types."`
	NoLimits  bool   `help:"Turn off the rate limits and the bot rules."`
	Verbose   bool   `help:"Log every request, batch and metric."`
}

func (devCommand) Help() string {
	return "Every LIKES_* setting of the deployment is read from the environment. Tokens signed with ./" + keyFile + " are accepted too."
}

func (d devCommand) options(c *console) (dev.Options, error) {
	variables := env.ToMap(os.Environ())
	for name, value := range map[string]string{"LIKES_SIZE": d.Size, "LIKES_TYPES": d.Types, "LIKES_REACTIONS": d.Reactions} {
		if value != "" {
			variables[name] = value
		}
	}
	settings, err := config.Load(variables)
	if err != nil {
		return dev.Options{}, err
	}
	if err := settings.ReadFile(cmp.Or(d.Config, config.FileName)); err != nil && (d.Config != "" || !errors.Is(err, fs.ErrNotExist)) {
		return dev.Options{}, err
	}
	if d.Types != "" && settings.File.Types != nil {
		return dev.Options{}, fmt.Errorf("--types contradicts the types in %s", cmp.Or(d.Config, config.FileName))
	}
	if d.Redis != "" && settings.Size == config.Small {
		return dev.Options{}, errors.New("--redis contradicts the small size, which has no Redis")
	}
	if d.Verbose {
		settings.RequestLogs = config.All
	}
	if d.Demo {
		if err := dev.AddDemoTypes(&settings); err != nil {
			return dev.Options{}, err
		}
	}
	if d.NoLimits {
		settings.NoLimits()
	}
	o := dev.Options{
		Endpoints: local.Endpoints{Redis: d.Redis, DynamoDB: d.DynamoDB, SQS: d.SQS}, Config: settings, Window: devWindow, Data: d.Data,
		Log:      c.log(d.Verbose),
		OnChange: func(event string) { c.printf("%s", event) },
		OnWait:   func(changes int) { c.notef("Storing what is queued: %d changes left. Ctrl-C gives up.", changes) },
	}
	// The functions get the feed's queue in place of this parameter, so it is no setting of theirs.
	feed := cmp.Or(variables["LIKES_CHANGE_FEED"], "false")
	if o.ChangeFeed, err = strconv.ParseBool(feed); err != nil {
		return o, fmt.Errorf("LIKES_CHANGE_FEED is %q; it takes true or false", feed)
	}
	// It is only trusted: /dev/token must not sign with a key that a real stack trusts.
	if signer, err := readKey(keyFile); err == nil {
		o.Trusted = append(o.Trusted, signer)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return o, err
	}
	if variables["LIKES_BATCH_WINDOW_SECONDS"] != "" {
		o.Window = settings.BatchWindow()
	}
	return o, nil
}

func (c *console) log(verbose bool) *slog.Logger {
	level := slog.LevelWarn
	if verbose {
		level = slog.LevelInfo
	}
	return slog.New(slog.NewJSONHandler(c.err, &slog.HandlerOptions{Level: level}))
}

func (d devCommand) Run(c *console) error {
	o, err := d.options(c)
	if err != nil {
		return err
	}
	impatient, release := untilSecondSignal()
	defer release()
	listener, err := net.Listen("tcp", d.Addr)
	if err != nil {
		return fmt.Errorf("%w; pick another address with --addr", err)
	}
	defer listener.Close()
	if d.Data != "" {
		c.notef("Loading %s.", d.Data)
	}
	stack, err := dev.Start(c.ctx, o)
	if err != nil {
		return err
	}
	defer stack.Close()
	d.greet(c, listener.Addr().(*net.TCPAddr), o.Config, stack)

	server := &http.Server{Handler: stack.Handler(), ReadHeaderTimeout: 10 * time.Second, MaxHeaderBytes: 128 << 10}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err = <-failed:
	case <-c.ctx.Done():
	}
	ctx, cancel := context.WithTimeout(impatient, 2*time.Second)
	defer cancel()
	// A connection that a browser opened and never used is no failure.
	_ = server.Shutdown(ctx)
	_ = server.Close()
	if d.Data != "" {
		c.notef("Saving to %s.", d.Data)
	}
	return errors.Join(err, stack.Stop(impatient))
}

// untilSecondSignal keeps a second Ctrl-C from ending the process before it has said what is not stored. A third does.
func untilSecondSignal() (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, stopSignals...)
	go func() {
		defer cancel()
		defer signal.Stop(signals)
		for range 2 {
			select {
			case <-signals:
			case <-ctx.Done():
			}
		}
	}()
	return ctx, cancel
}

func (d devCommand) greet(c *console, address *net.TCPAddr, settings config.Config, stack *dev.Server) {
	base := "http://" + address.String()
	c.printf("Likes is running. The demo is at %s/", base)
	c.printf("The moderators' console, signed in, is at %s/dev/console", base)
	var embedded []string
	for _, store := range [][2]string{{"Redis", d.Redis}, {"DynamoDB", d.DynamoDB}, {"SQS", d.SQS}} {
		if store[1] == "" && (store[0] != "Redis" || settings.Size == config.Full) {
			embedded = append(embedded, store[0])
		}
	}
	if d.Data != "" {
		c.printf("The data is kept in %s.", d.Data)
	} else if len(embedded) > 0 {
		c.printf("Embedded: %s. Embedded data is gone at exit; --data DIR keeps it.", strings.Join(embedded, ", "))
	}
	if queue := stack.ChangeQueue(); queue != "" {
		c.printf("The change feed is printed here, listed at %s/dev/changes, and queued in %s at the SQS endpoint %s", base, queue, stack.Endpoints.SQS)
	}
	if !address.IP.IsLoopback() {
		c.printf("Warning: this address is not loopback, and anyone who reaches it can get an admin's token.")
	}
	c.printf(`Try:

  curl -X PUT -H "Authorization: Bearer $(curl -s '%[1]s/dev/token?user=ada' | cut -d'"' -f4)" '%[1]s/v1/likes/%[2]s?item=hello'
`, base, settings.Types[0])
}

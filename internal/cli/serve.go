package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"dqgate/internal/config"
	"dqgate/internal/gate"
	"dqgate/internal/report"
	"dqgate/internal/result"
	"dqgate/internal/rule"
	"dqgate/internal/web"
)

type serveFlags struct {
	address, certFile, keyFile string
	maxRuns                    int
}

func (a *app) serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve [FILE…]",
		Short: "Serve the web console and the HTTP hook",
		Long: `Serve the web console and the HTTP hook, and print their address.

To listen on any address but loopback, set DQGATE_TOKEN to a secret of 16 characters or more.`,
		Example: `  dqgate serve
  DQGATE_TOKEN=… dqgate serve --listen :8410`,
		RunE: func(cmd *cobra.Command, files []string) error { return a.serve(cmd.Context(), files, f) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.address, "listen", "127.0.0.1:8410", "the host and port")
	flags.IntVar(&f.maxRuns, "max-runs", 4, "let this many runs read the warehouse at once; others wait")
	flags.StringVar(&f.certFile, "tls-cert", "", "a PEM certificate, for HTTPS")
	flags.StringVar(&f.keyFile, "tls-key", "", "the certificate's PEM key")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

func (a *app) serve(ctx context.Context, files []string, f serveFlags) error {
	if f.maxRuns < 1 {
		return errors.New("--max-runs must be 1 or more")
	}
	options := web.Options{Token: strings.TrimSpace(os.Getenv("DQGATE_TOKEN")), MaxRuns: f.maxRuns, Log: slog.New(slog.NewTextHandler(a.stderr, nil))}
	scheme := "http"
	if f.certFile != "" {
		certificate, err := tls.LoadX509KeyPair(f.certFile, f.keyFile)
		if err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		scheme, options.TLS = "https", &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	listener, err := web.Listen(f.address, options.Token)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer func() { _ = listener.Close() }()
	g, err := a.openGate(ctx, a.options(files), true)
	if err != nil {
		return err
	}
	defer func() { _ = g.History.Close() }()
	options.Store, options.Gate = g.History, &liveProject{options: a.options(files), gate: g}
	_, _ = fmt.Fprintf(a.stdout, "%s://%s\n", scheme, listener.Addr())
	return failed(web.New(options).Serve(ctx, listener))
}

// liveProject gives the server the project as its files are now.
type liveProject struct {
	options config.Options

	mu sync.Mutex
	// gate has the last project that loaded. problem is set if a later one did not.
	gate    *gate.Gate
	problem error
	stamp   string
}

// current loads the project again if its files seem to have changed. A run, which must not use old rules on any
// account, loads it whatever they seem.
func (p *liveProject) current(always bool) (*gate.Gate, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	stamp := fileStamp(p.gate.Project)
	if !always && p.problem == nil && stamp == p.stamp {
		return p.gate, nil
	}
	project, err := config.Load(p.options)
	if err == nil && project.History != p.gate.Project.History {
		err = errors.New("the project names another history now: restart the server")
	}
	if p.problem, p.stamp = err, stamp; err == nil {
		p.gate = &gate.Gate{Project: project, History: p.gate.History}
	}
	return p.gate, err
}

// fileStamp changes when one of the project's files does, or when a folder that may hold some gains or loses one.
func fileStamp(project *config.Project) string {
	var paths []string
	for _, file := range project.Files {
		paths = append(paths, file, filepath.Dir(file))
	}
	if project.RuleFolder != "" {
		// A folder that cannot be read is the loader's to report.
		_ = filepath.WalkDir(project.RuleFolder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return nil
			}
			if path != project.RuleFolder && strings.HasPrefix(entry.Name(), ".") {
				return fs.SkipDir
			}
			paths = append(paths, path)
			return nil
		})
	}
	var stamp strings.Builder
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(&stamp, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp.String()
}

func (p *liveProject) Project() (web.Project, error) {
	g, err := p.current(false)
	project := web.Project{Zone: g.Project.Zone, Subscriptions: g.Project.Subscriptions}
	for _, t := range g.Project.Tables {
		table := web.Table{Name: t.Label(), Source: t.Source, File: t.File, Nodes: t.Nodes, Rules: len(t.Rules)}
		if t.HasPast() {
			table.Partition = cmp.Or(t.Partition.String(), "by "+string(t.Cycle()))
		}
		project.Tables = append(project.Tables, table)
	}
	return project, err
}

// table finds a table by its exact name.
func (p *liveProject) table(name string, always bool) (*gate.Gate, *rule.Table, error) {
	g, err := p.current(always)
	if err != nil {
		return nil, nil, err
	}
	i := slices.IndexFunc(g.Project.Tables, func(t *rule.Table) bool { return t.Label() == name })
	if i < 0 {
		return nil, nil, web.BadRequest(fmt.Sprintf("the project has no table %q", name))
	}
	return g, g.Project.Tables[i], nil
}

func (p *liveProject) Preview(ctx context.Context, r web.Request) (web.Preview, error) {
	g, table, err := p.table(r.Table, false)
	if err != nil {
		return web.Preview{}, err
	}
	scheduled, err := g.ScheduledAt(ctx, table, r.At, r.Partition, time.Now())
	if err != nil {
		return web.Preview{}, badRequest(err)
	}
	return web.Preview{Partition: table.At(scheduled).Label, ScheduledAt: scheduled}, nil
}

func (p *liveProject) Peek(ctx context.Context, r web.Request) (gate.Peek, error) {
	g, table, err := p.table(r.Table, true) // an old `sensitive` must not decide what is shown
	if err != nil {
		return gate.Peek{}, err
	}
	peek, err := g.Peek(ctx, table, gate.Request{At: r.At, Partition: r.Partition, Samples: testSamples})
	if err != nil {
		return peek, badRequest(err)
	}
	return peek, nil
}

func (p *liveProject) Status(ctx context.Context, r web.Request) (report.Standing, error) {
	g, table, err := p.table(r.Table, false)
	if err != nil {
		return report.Standing{}, err
	}
	scheduled, err := g.ScheduledAt(ctx, table, r.At, r.Partition, time.Now())
	if err != nil {
		return report.Standing{}, badRequest(err)
	}
	return g.StatusAt(ctx, table, scheduled)
}

func (p *liveProject) Run(ctx context.Context, r web.Request) (*result.Run, error) {
	return p.check(ctx, r, gate.Request{})
}

func (p *liveProject) Test(ctx context.Context, r web.Request) (*result.Run, error) {
	return p.check(ctx, r, gate.Request{Test: true, Samples: testSamples, Last: r.Last})
}

func (p *liveProject) check(ctx context.Context, r web.Request, request gate.Request) (*result.Run, error) {
	g, err := p.current(true)
	if err == nil && !request.Test {
		err = g.Project.CheckChannels()
	}
	if err != nil {
		return nil, err
	}
	request.Node, request.At, request.Partition, request.Trigger, request.SchedulerRunID = r.Node, r.At, r.Partition, r.Trigger, r.SchedulerRunID
	if r.Table != "" {
		request.Tables = []string{r.Table}
	}
	run, err := g.Run(ctx, request)
	if err != nil {
		return nil, badRequest(err)
	}
	return run, nil
}

// badRequest names parameters as a request does, without the dashes of flags.
func badRequest(err error) error {
	return web.BadRequest(strings.NewReplacer("--at", "at", "--partition", "partition").Replace(err.Error()))
}

func (p *liveProject) DeliverAlerts(ctx context.Context) error {
	g, _ := p.current(false) // A broken rule file is no reason to hold alerts back.
	return g.DeliverAlerts(ctx)
}

// Package cli is the command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"dqgate/dialects"
	"dqgate/dialects/postgres"
	"dqgate/internal/config"
	"dqgate/internal/gate"
	"dqgate/internal/history"
	"dqgate/internal/result"
)

// version is set when a release is built.
var version = "dev"

// app is what the commands share: the streams and the flags that every one of them takes.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	config, source, history string
	format                  string
	verbose                 bool
	// out is the folder for audit files, of the commands that check.
	out string
}

// exit is an error that sets the exit code. Any other error means that the command line or a file is wrong.
type exit struct {
	code int
	// err may be nil where the output has said it all.
	err error
}

func (e exit) Error() string { return fmt.Sprint(e.err) }

// exitWith ends a command with the code and no further message.
func exitWith(code int) error {
	if code == result.ExitOK {
		return nil
	}
	return exit{code: code}
}

// failed ends a command that could not do its work, where a retry may help.
func failed(err error) error {
	if err == nil {
		return nil
	}
	return exit{code: result.ExitErrored, err: err}
}

// Main runs a command line and returns its exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	root := a.root()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return result.ExitOK
	}
	ending, coded := errors.AsType[exit](err)
	if !coded {
		ending = exit{code: result.ExitUsage, err: err}
	}
	if problems, ok := errors.AsType[config.Problems](ending.err); ok {
		a.logf("%s", withoutLogins(problems, args))
	} else if ending.err != nil {
		a.logf("dqgate: %s", withoutLogins(ending.err, args))
	}
	return ending.code
}

// withoutLogins hides the user and password of a DSN that was typed in the wrong place, and so is quoted in an error.
func withoutLogins(err error, args []string) string {
	text := err.Error()
	for _, arg := range args {
		_, rest, _ := strings.Cut(arg, "://")
		if login := rest[:strings.LastIndexByte(rest, '@')+1]; strings.Contains(login, ":") {
			text = strings.ReplaceAll(text, login, "***@")
		}
	}
	return text
}

func (a *app) root() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "dqgate",
		Short: "A data-quality gate for warehouse pipelines",
		Long: `dqgate checks a partition against its rules, inside DuckDB, PostgreSQL or ClickHouse,
and exits with the verdict. To see it work, run: dqgate demo

Exit codes:
  0   downstream tasks may run
  1   blocked: a strong rule failed
  2   the command line or a file is wrong
  3   a strong rule could not be checked, or the run could not be recorded
  4   the wrapped command failed
  99  blocked, with on_fail: skip`,
		Version:       versionText(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nsee: %s --help", err, cmd.CommandPath())
	})
	flags := root.PersistentFlags()
	flags.StringVar(&a.config, "config", "", "the project file (default: dqgate.yml here or in a parent folder)")
	flags.StringVar(&a.source, "source", "", "a source's name, or a DSN, in place of each table's own")
	flags.StringVar(&a.history, "history", "", "the history: a SQLite file or a postgres:// DSN")
	_ = root.RegisterFlagCompletionFunc("source", a.completeSource)
	choiceFlag(root, flags, &a.format, "format", formats(), "the form of the output")
	flags.BoolVarP(&a.verbose, "verbose", "v", false, "list passing rules and fields too")
	root.AddCommand(
		a.demoCommand(),
		a.initCommand(),
		a.lintCommand(),
		a.sqlCommand(),
		a.testCommand(),
		a.runCommand(),
		a.backfillCommand(),
		a.statusCommand(),
		a.approveCommand(),
		a.freezeCommand(),
		a.historyCommand(),
		a.pruneCommand(),
		a.verifyCommand(),
		a.alertCommand(),
		a.serveCommand(),
		a.schemaCommand(),
	)
	return root
}

func versionText() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "dev" && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return version
}

// logf writes a line to stderr.
func (a *app) logf(format string, args ...any) { _, _ = fmt.Fprintf(a.stderr, format+"\n", args...) }

// options are the shared flags, for the given rule files or else the project's.
func (a *app) options(files []string) config.Options {
	return config.Options{Config: a.config, Source: a.source, History: a.history, Files: files}
}

// openGate loads the project and opens its history, which it creates only for a command that records.
// Close the gate's History when done. If only the history failed, the gate comes with the error.
func (a *app) openGate(ctx context.Context, options config.Options, records bool) (*gate.Gate, error) {
	project, err := config.Load(options)
	if err != nil {
		return nil, err
	}
	if len(project.Warnings) > 0 && !options.Lint {
		a.logf("%v", project.Warnings)
	}
	if err := checkHistory(project); err != nil {
		return nil, err
	}
	open := history.OpenExisting
	if records {
		open = history.Open
	}
	g := &gate.Gate{Project: project}
	if g.History, err = open(ctx, project.History); err != nil {
		return g, failed(errors.New(dialects.OneLine(g.Redact(err.Error()))))
	}
	return g, nil
}

// checkHistory tells an address that can never work from a history that is down.
func checkHistory(project *config.Project) error {
	if !strings.Contains(project.History, "://") {
		return nil
	}
	if err := postgres.New().CheckDSN(project.History); err != nil {
		return fmt.Errorf("history: %w", err)
	}
	return nil
}

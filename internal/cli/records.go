package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/user"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"dqgate/internal/config"
	"dqgate/internal/gate"
	"dqgate/internal/history"
	"dqgate/internal/partition"
	"dqgate/internal/report"
	"dqgate/internal/rule"
)

// withHistory opens the project's history, without its rules, and creates nothing.
func (a *app) withHistory(ctx context.Context, use func(*gate.Gate) error) error {
	options := a.options(nil)
	options.NoRules = true
	g, err := a.openGate(ctx, options, false)
	if err != nil {
		return err
	}
	defer func() { _ = g.History.Close() }()
	return use(g)
}

// withPlaces is withHistory for the partitions that a request selects. It needs no source and no password for one.
func (a *app) withPlaces(ctx context.Context, files []string, request gate.Request, use func(*gate.Gate, []gate.Place) error) error {
	return a.withHistory(ctx, func(g *gate.Gate) (err error) {
		options := a.options(files)
		options.Lint = true
		if g.Project, err = config.Load(options); err != nil {
			return err
		}
		places, err := g.Places(ctx, request)
		if err != nil {
			return err
		}
		return use(g, places)
	})
}

// fromHistory tells a request that does not fit the history from a history that failed.
func fromHistory(g *gate.Gate, err error) error {
	if _, refused := errors.AsType[history.Refusal](err); err == nil || refused || errors.Is(err, history.ErrNoRun) {
		return err
	}
	return failed(errors.New(g.Redact(err.Error())))
}

// tableFlag adds the required --table of a command that changes one table's record.
func (a *app) tableFlag(cmd *cobra.Command, table *string) {
	cmd.Flags().Var(filled{table}, "table", "the table")
	a.complete(cmd, "table", func(t *rule.Table) []string { return []string{t.Label()} })
	_ = cmd.MarkFlagRequired("table")
}

// textOrJSON refuses, before anything is changed, the formats that only a run has.
func (a *app) textOrJSON(cmd *cobra.Command, _ []string) error {
	if a.format != "text" && a.format != "json" {
		return fmt.Errorf("%s has no %s form; use --format text or json", cmd.Name(), a.format)
	}
	return nil
}

// answer prints a value as JSON, or else the lines.
func (a *app) answer(value any, lines ...string) error {
	if a.format == "json" {
		return failed(report.JSONValue(a.stdout, value))
	}
	for i := range lines {
		lines[i] = report.Clean(lines[i]) + "\n"
	}
	_, err := fmt.Fprint(a.stdout, strings.Join(lines, ""))
	return failed(err)
}

// orUser is the name that was given, or else that of the account.
func orUser(name string) (string, error) {
	if name != "" {
		return name, nil
	}
	if current, err := user.Current(); err == nil {
		return current.Username, nil
	}
	if name = os.Getenv("USER"); name == "" {
		return "", errors.New("this account has no name; say who you are with --by")
	}
	return name, nil
}

// pastTime reads a date, a time, or an age such as 7d. An empty text is the zero time.
func pastTime(flag, text string, zone *time.Location) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if at, err := partition.ParseTime(text, zone); err == nil {
		return at, nil
	}
	if age, err := partition.ParseDuration(text); err == nil {
		return time.Now().In(zone).Add(-time.Duration(age)), nil
	}
	return time.Time{}, fmt.Errorf("--%s: %q is neither a date, such as 2027-01-03, nor an age, such as 7d", flag, text)
}

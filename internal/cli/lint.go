package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"dqgate/internal/config"
	"dqgate/internal/gate"
	"dqgate/internal/report"
	"dqgate/internal/result"
	"dqgate/internal/scan"
)

// lintReport is lint's output as JSON. Schedulers read the rules' names from it.
type lintReport struct {
	Tables   []lintTable   `json:"tables"`
	Problems []lintProblem `json:"problems"`
}

type lintTable struct {
	Table string     `json:"table"`
	Nodes []string   `json:"nodes"`
	Rules []lintRule `json:"rules"`
}

type lintRule struct {
	ID          string          `json:"id"`
	Kind        string          `json:"kind"`
	Strength    result.Strength `json:"strength"`
	Enabled     bool            `json:"enabled"`
	Description string          `json:"description"`
}

type lintProblem struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Warning bool   `json:"warning"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

func (r *lintReport) add(problems config.Problems, warning bool) {
	for _, p := range problems {
		r.Problems = append(r.Problems, lintProblem{File: p.File, Line: p.Line, Column: p.Column, Warning: warning, Message: p.Message, Hint: p.Hint})
	}
}

func (a *app) lintCommand() *cobra.Command {
	var online bool
	request := gate.Request{Test: true}
	cmd := &cobra.Command{
		Use:   "lint [FILE…]",
		Short: "Check the project's files, with no connection",
		RunE: func(cmd *cobra.Command, files []string) error {
			found := &lintReport{Tables: []lintTable{}, Problems: []lintProblem{}}
			err := a.lint(cmd.Context(), files, online, request, found)
			if a.format == "json" {
				return errors.Join(err, failed(report.JSONValue(a.stdout, found)))
			}
			if err != nil {
				return err
			}
			rules := 0
			for _, t := range found.Tables {
				rules += len(t.Rules)
			}
			_, err = fmt.Fprintf(a.stdout, "No errors in %s of %s.\n", report.Plural(rules, "rule"), report.Plural(len(found.Tables), "table"))
			return failed(err)
		},
	}
	cmd.Flags().BoolVar(&online, "online", false, "also check tables, columns and SQL against the engine, reading no rows")
	a.selectionFlags(cmd, &request)
	timeFlags(cmd, &request.At, &request.Partition)
	return cmd
}

func (a *app) lint(ctx context.Context, files []string, online bool, request gate.Request, found *lintReport) error {
	options := a.options(files)
	options.Lint = !online
	project, err := config.Load(options)
	if problems, ok := errors.AsType[config.Problems](err); ok {
		found.add(problems, false)
	}
	if err != nil {
		return err
	}
	if found.add(project.Warnings, true); len(project.Warnings) > 0 && !online {
		a.logf("%v", project.Warnings)
	}
	for _, stage := range project.Skipped {
		a.logf("%s: the stage %s is of type %s, and is passed over", stage.At, stage.Name, stage.Type)
	}
	for _, t := range project.Tables {
		table := lintTable{Table: t.Label(), Nodes: append([]string{}, t.Nodes...)}
		for _, r := range t.Rules {
			table.Rules = append(table.Rules, lintRule{ID: r.ID, Kind: r.KindName, Strength: r.Strength, Enabled: r.Active(), Description: r.Description})
		}
		found.Tables = append(found.Tables, table)
	}
	if err := checkAddresses(project); err != nil {
		found.Problems = append(found.Problems, lintProblem{Message: err.Error()})
		return err
	}
	if online {
		return a.lintOnline(ctx, options, request, found)
	}
	return nil
}

// checkAddresses refuses a source or a history that can never work. It passes over one whose variables are not set.
func checkAddresses(project *config.Project) error {
	if err := (&gate.Gate{Project: project}).CheckSources(); err != nil {
		return err
	}
	pool := scan.NewPool(project.DSN)
	for _, t := range project.Tables {
		for _, name := range t.Sources() {
			_, unset := project.DSN(name)
			if err := pool.Check(name); err != nil && unset == nil {
				return fmt.Errorf("%s: %w", t.Label(), err)
			}
		}
	}
	return checkHistory(project)
}

func (a *app) lintOnline(ctx context.Context, options config.Options, request gate.Request, found *lintReport) error {
	g, err := a.openGate(ctx, options, false)
	if err != nil {
		return err
	}
	defer func() { _ = g.History.Close() }()
	previews, err := g.Lint(ctx, request)
	if err != nil {
		return err
	}
	code := result.ExitOK
	for _, p := range previews {
		for _, problem := range p.Problems {
			found.Problems = append(found.Problems, lintProblem{Message: describeProblem(p, problem)})
			code = max(code, result.ExitUsage)
		}
		if p.Unreachable {
			code = result.ExitErrored
		}
	}
	a.logProblems(previews)
	return exitWith(code)
}

package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dqgate/internal/partition"
	"dqgate/internal/result"
	"dqgate/internal/rule"
	"dqgate/internal/suggest"
)

// mostUnnamed is the most tables that init profiles without being told which.
const mostUnnamed = 20

func (a *app) initCommand() *cobra.Command {
	var options suggest.Options
	var spec string
	cmd := &cobra.Command{
		Use:   "init [TABLE…]",
		Short: "Profile tables, and write a project with rules that suit their past",
		Long: `Profile tables inside the engine, and write a project with a rule file for each.
The rules are replayed over past partitions, and their limits set so that normal days pass.

A TABLE is a name, a glob of names, or a path of Parquet, CSV or JSON Lines files.
With none, every table of the source is taken. No file is ever overwritten.`,
		Example: `  dqgate init --source postgres://checker@db/shop orders customers
  dqgate init --source duckdb:lake.duckdb 'sales.*'
  dqgate init data/events/`,
		RunE: func(cmd *cobra.Command, names []string) (err error) {
			if a.format != "text" && a.format != "json" {
				return errors.New("init prints text or json")
			}
			if options.Config, options.Source = a.config, a.source; spec != "" {
				if options.Partition, err = partition.ParseSpec(spec); err != nil {
					return fmt.Errorf("--partition-by: %w", err)
				}
			}
			w, err := suggest.Open(options)
			if err != nil {
				return err
			}
			if names, err = tablesFor(cmd.Context(), w, names); err != nil {
				return err
			}
			return a.suggestAll(cmd.Context(), w, w.Targets(names))
		},
	}
	flags := cmd.Flags()
	flags.Var(filled{&options.At}, "at", "learn from the partitions up to that of this scheduled time (default: the newest complete one)")
	flags.Var(filled{&options.Timezone}, "timezone", "the zone of partitions and timestamps, such as Asia/Shanghai (default: the project's, or UTC)")
	flags.Var(filled{&spec}, "partition-by", "the partition, such as 'ds=$[yyyymmdd-1]', or none (default: found from the data)")
	return cmd
}

// tablesFor expands globs, and no name at all, into the source's tables.
func tablesFor(ctx context.Context, w *suggest.Workspace, patterns []string) (names []string, err error) {
	if len(patterns) == 0 || slices.ContainsFunc(patterns, func(name string) bool { return !w.IsPath(name) }) {
		if err := w.CheckSource(); err != nil {
			return nil, err
		}
	}
	isGlob := func(name string) bool { return !w.IsPath(name) && strings.ContainsAny(name, "*?") }
	if len(patterns) > 0 && !slices.ContainsFunc(patterns, isGlob) {
		return patterns, nil
	}
	all, err := w.Tables(ctx)
	switch {
	case err != nil:
		return nil, failed(err)
	case len(all) == 0:
		return nil, errors.New("the source has no table that this user may read")
	case len(patterns) == 0 && len(all) > mostUnnamed:
		return nil, fmt.Errorf("the source has %d tables; name those that you want, or '*' for all:\n  %s", len(all), strings.Join(all, "\n  "))
	case len(patterns) == 0:
		return all, nil
	}
	for _, pattern := range patterns {
		matching := []string{pattern}
		if isGlob(pattern) {
			matching = slices.DeleteFunc(slices.Clone(all), func(name string) bool { return !rule.Globs(pattern, name) })
		}
		if len(matching) == 0 {
			return nil, fmt.Errorf("no table matches %q; the source has:\n  %s", pattern, strings.Join(all, "\n  "))
		}
		names = append(names, matching...)
	}
	return names, nil
}

// suggestAll goes on after a table that fails, since the others' files are of use without it.
func (a *app) suggestAll(ctx context.Context, w *suggest.Workspace, targets []suggest.Target) error {
	suggestions, code := []*suggest.Suggestion{}, result.ExitOK
	var out strings.Builder
	for _, t := range targets {
		if t.Existing != "" {
			a.logf("%s: skipped, since %s exists; move that file away to start afresh", t.Name, t.Existing)
			continue
		}
		a.logf("Profiling %s…", t.Name)
		s, err := w.Suggest(ctx, t)
		if err == nil {
			suggestions = append(suggestions, s)
			out.WriteString(s.String() + "\n")
			continue
		}
		if a.logf("dqgate: %s: %v", t.Name, err); !errors.Is(err, suggest.ErrEmpty) {
			code = result.ExitErrored
		}
		if ctx.Err() != nil {
			break
		}
	}
	if len(suggestions) == 0 {
		return exit{code: max(code, result.ExitUsage), err: errors.New("no rule file was written")}
	}
	var err error
	if a.format == "json" {
		encoder := json.NewEncoder(a.stdout)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(map[string]any{"tables": suggestions, "written": w.Written, "variables": append([]string{}, w.Variables...)})
	} else {
		example := max(0, slices.IndexFunc(suggestions, func(s *suggest.Suggestion) bool { return s.Partition != "" }))
		_, err = fmt.Fprint(a.stdout, out.String(), w.NextSteps(suggestions[example]))
	}
	if err != nil {
		return failed(err)
	}
	return exitWith(code)
}

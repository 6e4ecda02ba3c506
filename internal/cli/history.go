package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"dqgate/internal/gate"
	"dqgate/internal/history"
	"dqgate/internal/report"
	"dqgate/internal/result"
	"dqgate/internal/rule"
)

func (a *app) historyCommand() *cobra.Command {
	var filter history.Filter
	var since, until string
	cmd := &cobra.Command{
		Use:   "history [RUN_ID]",
		Short: "List past runs and their trends, or show one run whole",
		Example: `  dqgate history --status blocked --since 7d
  dqgate history --table shop.orders
  dqgate history 62192d24 --format json`,
		Args: argument("one run's id; choose a table with --table", cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, ids []string) error {
			if filter.Limit < 1 {
				return errors.New("--limit takes a number above 0")
			}
			return a.withHistory(cmd.Context(), func(g *gate.Gate) error {
				if len(ids) == 1 {
					run, err := g.History.Run(cmd.Context(), ids[0])
					if err != nil {
						return fromHistory(g, err)
					}
					return failed(a.print(run, report.Recorded))
				}
				var sinceErr, untilErr error
				filter.Since, sinceErr = pastTime("since", since, g.Project.Zone)
				filter.Until, untilErr = pastTime("until", until, g.Project.Zone)
				if err := errors.Join(sinceErr, untilErr); err != nil {
					return err
				}
				return a.listRuns(cmd.Context(), g, filter)
			})
		},
	}
	flags := cmd.Flags()
	flags.Var(filled{&filter.Table}, "table", "only this table, with the trend of each rule")
	flags.Var(filled{&filter.Node}, "node", "only the runs for this scheduler node")
	flags.Var(filled{&filter.Rule}, "rule", "only the runs of this rule, with its trend")
	flags.Var(filled{&filter.Partition}, "partition", "only the partitions whose name holds this, such as 2027-01")
	flags.Var(filled{&filter.Status}, "status", "a verdict, such as blocked, or a rule's status, such as fail")
	flags.Var(filled{&since}, "since", "only the runs that started since a date, or within an age such as 7d")
	flags.Var(filled{&until}, "until", "only the runs that started before a date or an age")
	flags.IntVar(&filter.Limit, "limit", 20, "list at most this many")
	choiceFlag(cmd, flags, &filter.Trigger, "trigger", result.Triggers, "only the runs that started for this reason")
	filter.Trigger, flags.Lookup("trigger").DefValue = "", ""
	a.complete(cmd, "table", func(t *rule.Table) []string { return []string{t.Label()} })
	return cmd
}

func (a *app) listRuns(ctx context.Context, g *gate.Gate, filter history.Filter) error {
	past, err := g.Search(ctx, filter)
	if err != nil {
		return fromHistory(g, err)
	}
	switch a.format {
	case "text":
		return failed(report.HistoryText(a.stdout, past, a.reportOptions()))
	case "json":
		return failed(report.JSONValue(a.stdout, past))
	case "markdown":
		return failed(report.HistoryMarkdown(a.stdout, past))
	case "junit":
		runs, err := g.RunsOf(ctx, past.Runs)
		if err != nil {
			return fromHistory(g, err)
		}
		return failed(report.JUnitOf(a.stdout, runs...))
	default:
		return fmt.Errorf("a list of runs has no %s form; name one run, or browse them with dqgate serve", a.format)
	}
}

func (a *app) pruneCommand() *cobra.Command {
	var before string
	cmd := &cobra.Command{
		Use:   "prune --before DATE|AGE",
		Short: "Remove old runs from the history",
		Long: `Remove old runs from the history.

Every partition's status stays, as do approvals, tags, and the values that rules still need
as baselines.`,
		Example: `  dqgate prune --before 180d
  dqgate prune --before 2026-01-01`,
		Args:    cobra.NoArgs,
		PreRunE: a.textOrJSON,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withHistory(cmd.Context(), func(g *gate.Gate) error {
				cutoff, err := pastTime("before", before, g.Project.Zone)
				if err != nil {
					return err
				}
				pruned, err := g.History.Prune(cmd.Context(), cutoff)
				if err != nil {
					return fromHistory(g, err)
				}
				return a.answer(pruned, fmt.Sprintf("Removed %s and %s from before %s.",
					report.Plural(pruned.Runs, "run"), report.Plural(pruned.Points, "measured value"), cutoff.Format("2006-01-02 15:04 MST")))
			})
		},
	}
	cmd.Flags().Var(filled{&before}, "before", "a date, or an age such as 180d")
	_ = cmd.MarkFlagRequired("before")
	return cmd
}

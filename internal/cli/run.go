package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"dqgate/internal/gate"
	"dqgate/internal/quarantine"
	"dqgate/internal/report"
	"dqgate/internal/result"
)

// testSamples is how many failing rows a test run shows for each rule.
const testSamples = 5

func (a *app) runCommand() *cobra.Command {
	var request gate.Request
	cmd := &cobra.Command{
		Use:   "run [FILE…] [-- COMMAND…]",
		Short: "Check a partition, record the run, alert, and exit with the verdict",
		Long: `Check a partition, record the run, alert, and exit with the verdict.

With a command after --, run it first, and check only if it succeeds.`,
		Example: `  dqgate run --node load_orders --at 2027-01-03
  dqgate run --node load_orders -- ./load_orders.sh
  dqgate run orders.yml --source duckdb:shop.duckdb --last 3`,
		RunE: func(cmd *cobra.Command, files []string) error {
			if dash := cmd.ArgsLenAtDash(); dash == len(files) {
				return errors.New("no command follows --")
			} else if dash >= 0 {
				files, request.Command = files[:dash], a.wrapped(files[dash:])
			}
			if request.Last > 1 {
				return a.check(cmd, files, request, report.Summary)
			}
			return a.check(cmd, files, request, report.Text)
		},
	}
	a.checkFlags(cmd, &request, 0)
	timeFlags(cmd, &request.At, &request.Partition)
	cmd.Flags().IntVar(&request.Last, "last", 1, "check this many partitions again, ending at the selected one, for late data")
	triggerFlags(cmd, &request, result.Scheduled)
	return cmd
}

func (a *app) testCommand() *cobra.Command {
	request := gate.Request{Test: true, Trigger: result.Test}
	cmd := &cobra.Command{
		Use:   "test [FILE…]",
		Short: "Try the rules, disabled ones too, without recording or alerting",
		Example: `  dqgate test rules/orders.yml --at 2027-01-03
  dqgate test --rule volume --last 90`,
		RunE: func(cmd *cobra.Command, files []string) error {
			if request.Last > 1 {
				return a.check(cmd, files, request, report.Grid)
			}
			return a.check(cmd, files, request, report.Text)
		},
	}
	a.checkFlags(cmd, &request, testSamples)
	timeFlags(cmd, &request.At, &request.Partition)
	cmd.Flags().IntVar(&request.Last, "last", 1, "replay this many partitions, ending at the selected one")
	triggerFlags(cmd, &request, result.Test)
	return cmd
}

func (a *app) backfillCommand() *cobra.Command {
	var request gate.Request
	cmd := &cobra.Command{
		Use:     "backfill [FILE…] --from DATE --to DATE",
		Short:   "Check and record the partitions of some dates, oldest first",
		Example: `  dqgate backfill --table shop.orders --from 2026-10-01 --to 2026-12-31`,
		RunE:    func(cmd *cobra.Command, files []string) error { return a.check(cmd, files, request, report.Summary) },
	}
	a.checkFlags(cmd, &request, 0)
	cmd.Flags().Var(filled{&request.From}, "from", "the date of the first partition")
	cmd.Flags().Var(filled{&request.To}, "to", "the date of the last partition")
	cmd.Flags().Var(filled{&request.At}, "at", "any scheduled time; partitions that never ran are scheduled at its time of day")
	_ = cmd.MarkFlagRequired("from")
	_ = cmd.MarkFlagRequired("to")
	triggerFlags(cmd, &request, result.Backfill)
	return cmd
}

func (a *app) checkFlags(cmd *cobra.Command, request *gate.Request, samples int) {
	a.selectionFlags(cmd, request)
	flags := cmd.Flags()
	flags.IntVar(&request.Samples, "samples", samples, "show this many failing rows for each rule")
	flags.Var(filled{&a.out}, "out", "write audit files, their manifest and exported rows to this folder")
	flags.BoolVar(&request.Export.Clean, "clean", false, "export the rows that are not quarantined too")
	choiceFlag(cmd, flags, &request.Export.Format, "export-format", quarantine.Formats(), "the form of quarantined and clean rows")
	flags.BoolVar(&request.Remeasure, "remeasure", false, "read baselines from their partitions, not from the history")
	flags.IntVar(&request.Concurrency, "concurrency", 4, "check this many tables at once")
}

func triggerFlags(cmd *cobra.Command, request *gate.Request, usual result.Trigger) {
	choiceFlag(cmd, cmd.Flags(), &request.Trigger, "trigger", result.Triggers, "why the run started")
	request.Trigger, cmd.Flags().Lookup("trigger").DefValue = usual, string(usual)
	cmd.Flags().StringVar(&request.SchedulerRunID, "scheduler-run-id", "", "the scheduler's own id for this run, for the record")
}

// check runs the gate, prints the run and exits with its verdict.
func (a *app) check(cmd *cobra.Command, files []string, request gate.Request, text textReport) error {
	if err := a.checkOut(); err != nil {
		return err
	}
	if request.Export.Dir = a.out; request.Test && request.Export.Clean && a.out == "" {
		return errors.New("--clean needs --out in a test run, which otherwise writes nothing")
	}
	g, err := a.openGate(cmd.Context(), a.options(files), !request.Test)
	if err != nil {
		if g != nil && !request.Test {
			for _, note := range g.AlertNotStarted(cmd.Context(), request, "nothing was checked: "+err.Error()) {
				a.logf("dqgate: %s", note)
			}
		}
		return err
	}
	defer func() { _ = g.History.Close() }()
	if !request.Test {
		if err := g.Project.CheckChannels(); err != nil {
			return err
		}
	}
	var done func()
	g.Progress, done = a.progress()
	run, err := g.Run(cmd.Context(), request)
	done()
	if err != nil {
		return err
	}
	for _, stage := range g.Project.Skipped {
		run.Notes = append(run.Notes, fmt.Sprintf("the stage %s is of type %s, and was passed over", stage.Name, stage.Type))
	}
	a.writeAudit(g, run)
	if err := a.print(run, text); err != nil && run.ExitCode() == result.ExitOK {
		return failed(err)
	}
	return exitWith(run.ExitCode())
}

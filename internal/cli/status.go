package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"dqgate/internal/gate"
	"dqgate/internal/history"
	"dqgate/internal/partition"
	"dqgate/internal/report"
	"dqgate/internal/result"
)

// A wait asks often at first, and then no more often than a shared history should be asked.
const firstPause, longestPause = 100 * time.Millisecond, 5 * time.Second

func (a *app) statusCommand() *cobra.Command {
	var request gate.Request
	var wait string
	cmd := &cobra.Command{
		Use:   "status [FILE…] --table TABLE",
		Short: "Exit 0 only if a partition's latest full run passed, warned or was approved",
		Long: `Exit 0 only if a partition's latest full run passed, warned or was approved.

It reads the history and not the warehouse. A partition that was never checked, or that is
being rewritten, exits 3. Otherwise the exit code is that of its run.`,
		Example: `  dqgate status --table shop.orders --at 2027-01-03
  dqgate status --table shop.orders --wait 30m && ./publish.sh`,
		RunE: func(cmd *cobra.Command, files []string) (err error) {
			if len(request.Tables) == 0 && request.Node == "" && len(files) == 0 {
				return errors.New("say what to ask about, with --table or --node")
			}
			var patience partition.Duration
			if wait != "" {
				if patience, err = partition.ParseDuration(wait); err != nil {
					return fmt.Errorf("--wait: %w", err)
				}
			}
			return a.withPlaces(cmd.Context(), files, request, func(g *gate.Gate, places []gate.Place) error {
				standings, err := a.await(cmd.Context(), g, places, patience)
				if err != nil {
					return fromHistory(g, err)
				}
				return a.printStatus(standings)
			})
		},
	}
	a.selectionFlags(cmd, &request)
	_ = cmd.Flags().MarkHidden("rule")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if len(request.Rules) > 0 {
			return errors.New("a status is that of all a table's rules; dqgate history --rule shows one")
		}
		return nil
	}
	timeFlags(cmd, &request.At, &request.Partition)
	cmd.Flags().Var(filled{&wait}, "wait", "wait up to this long, such as 30m, for a run or an approval that lets the partition through")
	return cmd
}

// await asks until the partitions may be read or are to be skipped, or the time is up. It outlasts a history that fails meanwhile.
func (a *app) await(ctx context.Context, g *gate.Gate, places []gate.Place, patience partition.Duration) ([]report.Standing, error) {
	deadline := time.Now().Add(time.Duration(patience))
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		standings, err := g.Status(ctx, places)
		code := report.StatusRun(standings).ExitCode()
		if err == nil && (code == result.ExitOK || code == result.ExitSkip) || !time.Now().Before(deadline) {
			return standings, err
		}
		if i := slices.IndexFunc(standings, func(s report.Standing) bool { return !s.MayRun }); i >= 0 && pause == firstPause {
			a.logf("waiting up to %s for %s, now %s", patience, report.Clean(standings[i].Name+" "+standings[i].Partition), standings[i].Status)
		}
		select {
		case <-ctx.Done():
			return standings, err
		case <-time.After(min(pause, time.Until(deadline))):
		}
		if !g.History.Exists() {
			// The run that is awaited may be the one that creates the history.
			if store, err := history.OpenExisting(ctx, g.Project.History); err == nil {
				_ = g.History.Close()
				g.History = store
			}
		}
	}
}

func (a *app) printStatus(standings []report.Standing) (err error) {
	run := report.StatusRun(standings)
	switch a.format {
	case "text":
		err = report.StatusText(a.stdout, standings, a.reportOptions())
	case "json":
		err = report.StatusJSON(a.stdout, standings)
	default:
		err = a.print(run, nil)
	}
	if run.ExitCode() == result.ExitOK {
		return failed(err)
	}
	return exitWith(run.ExitCode())
}

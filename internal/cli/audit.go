package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"dqgate/internal/audit"
	"dqgate/internal/gate"
	"dqgate/internal/report"
	"dqgate/internal/result"
	"dqgate/internal/web"
)

// checkOut refuses a folder for --out before anything runs.
func (a *app) checkOut() error {
	if a.out == "" {
		return nil
	}
	if err := audit.CheckDir(a.out); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	return nil
}

// writeAudit writes the files of --out. A run whose evidence is missing does not exit 0.
func (a *app) writeAudit(g *gate.Gate, run *result.Run) {
	if a.out == "" {
		return
	}
	var references []string
	for _, t := range g.Project.Tables {
		if slices.ContainsFunc(run.Tables, func(checked result.Table) bool { return checked.Name == t.Label() }) {
			references = append(references, t.References...)
		}
	}
	references = slices.Compact(slices.Sorted(slices.Values(references)))
	if err := audit.Write(a.out, run, references, func(w io.Writer) error { return web.WriteReport(w, run) }); err != nil {
		if run.Error != "" {
			run.Error += "; "
		}
		run.Error += err.Error()
		run.Decide()
	}
}

func (a *app) verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "verify DIR",
		Short: "Check a folder of audit files against its manifest",
		Long: `Check a folder that --out wrote: each file's SHA-256, and each drift value, q_score and
verdict, computed again from what the manifest records. It needs no project and no engine.

It exits 0 if all agree, whatever the run's own verdict was, and 1 if any does not.`,
		Args:              argument("the folder that --out wrote", cobra.ExactArgs(1)),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		PreRunE:           a.textOrJSON,
		RunE: func(_ *cobra.Command, args []string) error {
			v, err := audit.Verify(args[0])
			if err != nil {
				return err
			}
			lines := slices.Clone(v.Problems)
			for _, path := range v.Unchecked {
				lines = append(lines, path+" lies outside the folder, and was not checked")
			}
			if len(v.Problems) > 0 {
				_ = a.answer(v, append(lines, fmt.Sprintf("%s does not verify: %s.", args[0], report.Plural(len(v.Problems), "problem")))...)
				return exitWith(result.ExitBlocked)
			}
			return a.answer(v, append(lines, fmt.Sprintf("Verified %s, %s and %s of run %s, whose verdict was %s.",
				report.Plural(v.Files, "file"), report.Plural(v.Drifts, "drift value"), report.Plural(v.Scores, "q_score"), v.RunID, v.Verdict))...)
		},
	}
}

package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"dqgate/internal/gate"
	"dqgate/internal/report"
	"dqgate/internal/result"
)

func (a *app) sqlCommand() *cobra.Command {
	request := gate.Request{Test: true}
	cmd := &cobra.Command{
		Use:   "sql [FILE…]",
		Short: "Print the resolved partition, and the SQL that a run would send",
		Long: `Print the resolved partition, and the SQL that a run would send.

The plan depends on the partition's size, so this reads the catalogue and counts the rows.
Queries that depend on earlier answers, such as the exact count after a repeated hash, are
not shown; dqgate test --format json lists all that a run sent.`,
		RunE: func(cmd *cobra.Command, files []string) error {
			g, err := a.openGate(cmd.Context(), a.options(files), false)
			if err != nil {
				return err
			}
			defer func() { _ = g.History.Close() }()
			previews, err := g.Preview(cmd.Context(), request)
			if err != nil {
				return err
			}
			if err := a.printSQL(previews); err != nil {
				return failed(err)
			}
			if a.logProblems(previews) > 0 {
				return exitWith(result.ExitErrored)
			}
			return nil
		},
	}
	a.selectionFlags(cmd, &request)
	timeFlags(cmd, &request.At, &request.Partition)
	return cmd
}

func (a *app) printSQL(previews []gate.Preview) error {
	if a.format == "json" {
		return report.JSONValue(a.stdout, map[string]any{"tables": previews})
	}
	var text strings.Builder
	for _, p := range previews {
		fmt.Fprintf(&text, "-- %s  %s  scheduled at %s", report.Clean(p.Table), report.Clean(p.Partition), p.ScheduledAt.Format(time.RFC3339))
		if p.Rows != nil {
			text.WriteString("  " + report.Plural(*p.Rows, "row"))
		}
		text.WriteString("\n\n")
		for _, sql := range p.SQL {
			text.WriteString(sql + ";\n\n")
		}
	}
	_, err := fmt.Fprint(a.stdout, text.String())
	return err
}

// logProblems says which rules cannot be checked, and counts them.
func (a *app) logProblems(previews []gate.Preview) (count int) {
	for _, p := range previews {
		for _, problem := range p.Problems {
			a.logf("%s", describeProblem(p, problem))
			count++
		}
	}
	return count
}

func describeProblem(p gate.Preview, problem result.Result) string {
	if problem.ID == "" {
		return report.Clean(p.Table + ": " + problem.Message)
	}
	return report.Clean(fmt.Sprintf("%s: rule %s: %s", p.Table, problem.ID, problem.Message))
}

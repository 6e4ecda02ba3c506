package suggest

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"dqgate/internal/partition"
	"dqgate/internal/report"
	"dqgate/internal/result"
)

// shown is the most columns or incidents in one list of the summary.
const shown = 8

// String says what was found, for a person.
func (s *Suggestion) String() string {
	var b strings.Builder
	row := func(label, text string) { fmt.Fprintf(&b, "  %-15s %s\n", label, text) }
	fmt.Fprintf(&b, "%s: %s in %s\n", s.Table, report.Plural(s.Rules, "rule"), s.File)
	if s.Partition == "" {
		row("partition", "none: the whole table of "+report.Plural(s.Rows, "row")+" is checked")
	} else {
		row("partition", fmt.Sprintf("%s, about %s each %s", s.Partition, report.Plural(s.Rows, "row"), s.Cycle))
	}
	var others []string
	for _, f := range s.Found {
		names := strings.Join(scalars(f.Columns[:min(len(f.Columns), shown)]), ", ")
		switch {
		case len(f.Columns) == 0:
			others = append(others, f.Topic)
		case len(f.Columns) > shown:
			row(f.Topic, fmt.Sprintf("%s and %d more", names, len(f.Columns)-shown))
		default:
			row(f.Topic, names)
		}
	}
	row("also", strings.Join(others, ", "))
	for _, note := range s.Notes {
		row("note", note)
	}
	var blocked int
	for _, incident := range s.Incidents {
		if incident.Verdict != result.Warned {
			blocked++
		}
	}
	if s.Partition != "" {
		row("replay", fmt.Sprintf("%s to %s: %d passed, %d warned, %d blocked", s.First, s.Last, s.Replayed-len(s.Incidents), len(s.Incidents)-blocked, blocked))
	}
	if len(s.Incidents) > 0 {
		b.WriteString("  These stood out, so the limits do not allow for them. If they were normal, loosen the rule:\n")
	}
	for _, i := range s.Incidents[max(0, len(s.Incidents)-shown):] {
		rule := i.Rule
		if i.Column != "" && !strings.HasPrefix(rule, i.Column+"_") {
			rule += " (" + i.Column + ")"
		}
		fmt.Fprintf(&b, "    %s  %-7s  %s: %s\n", i.Partition, i.Verdict, rule, i.Message)
	}
	if len(s.Incidents) > shown {
		fmt.Fprintf(&b, "    and %d earlier\n", len(s.Incidents)-shown)
	}
	return b.String()
}

// NextSteps lists the files that were written, and the commands to run next, with one table as the example.
func (w *Workspace) NextSteps(s *Suggestion) string {
	var b strings.Builder
	fmt.Fprintf(&b, "Wrote %s.\n", strings.Join(w.Written, ", "))
	for _, name := range w.Variables {
		fmt.Fprintf(&b, "The DSN's secret was not written: set %s to it.\n", name)
	}
	flags := " --table " + shellWord(s.Table)
	if w.options.Config != "" {
		flags = " --config " + shellWord(w.options.Config) + flags
	}
	at, last := "", ""
	if s.Partition != "" {
		last = " --last " + strconv.Itoa(s.Replayed)
	}
	if now := time.Now().In(w.zone); s.Partition != "" && !s.Cycle.Truncate(now).Equal(s.Cycle.Truncate(s.At)) || s.Partition == "" && w.options.At != "" {
		if at = " --at " + s.At.Format(time.DateOnly); s.Cycle == partition.Hour {
			at += s.At.Format("T15:04")
		}
	}
	b.WriteString("\nRead the rules, edit them, and then:\n")
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "  dqgate test%s%s%s\t# try them; nothing is recorded\n  dqgate run%[1]s%[2]s\t# the gate: run it after each load; exit 1 blocks\n", flags, at, last)
	_ = table.Flush() // a strings.Builder takes every write
	return b.String()
}

func shellWord(word string) string {
	if simpleName().MatchString("_" + strings.NewReplacer(".", "", "-", "", "/", "").Replace(word)) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

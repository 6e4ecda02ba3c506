package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dqgate/internal/result"
)

const timeLayout = "2006-01-02 15:04 MST"

func verdictWord(verdict result.Verdict) string {
	return strings.ToUpper(strings.ReplaceAll(Clean(string(verdict)), "_", " "))
}

// resultKey identifies a result within its table.
type resultKey struct{ id, column, metric string }

func keyOf(r result.Result) resultKey { return resultKey{r.ID, r.Column, r.Metric} }

// ruleNames gives each result its shortest distinct name: the rule's id, with the column and
// the metric where the rule has several.
func ruleNames(tables ...result.Table) map[resultKey]string {
	first := map[string]resultKey{}
	manyColumns, manyMetrics := map[string]bool{}, map[string]bool{}
	names := map[resultKey]string{}
	for _, t := range tables {
		for _, r := range t.Results {
			names[keyOf(r)] = ""
			if seen, ok := first[r.ID]; !ok {
				first[r.ID] = keyOf(r)
			} else {
				manyColumns[r.ID] = manyColumns[r.ID] || seen.column != r.Column
				manyMetrics[r.ID] = manyMetrics[r.ID] || seen.metric != r.Metric
			}
		}
	}
	for key := range names {
		var parts []string
		if manyColumns[key.id] && key.column != "" && !strings.Contains(key.metric, "("+key.column+")") {
			parts = append(parts, key.column)
		}
		if manyMetrics[key.id] && key.metric != "" {
			parts = append(parts, key.metric)
		}
		if names[key] = Clean(key.id); len(parts) > 0 {
			names[key] += "[" + Clean(strings.Join(parts, " ")) + "]"
		}
	}
	return names
}

// subject says what a rule checks, such as "primary_key on order_id, weak".
func subject(r result.Result) string {
	text := r.Kind
	switch {
	case r.Metric != "" && r.Column != "" && !strings.Contains(r.Metric, "("+r.Column):
		text += " (" + r.Metric + ") on " + r.Column
	case r.Metric != "":
		text += " on " + r.Metric
	case r.Column != "":
		text += " on " + r.Column
	}
	if r.Strength == result.Weak {
		text += ", weak"
	}
	if r.Disabled {
		text += ", disabled"
	}
	return Clean(text)
}

// message is a result's message on one line. Engines spread their errors over several.
func message(r result.Result) string {
	if r.Status == result.Error {
		return oneLine(r.Message)
	}
	return Clean(r.Message)
}

func oneLine(text string) string { return Clean(strings.Join(strings.Fields(text), " ")) }

// worstFirst puts what blocks before all else, and otherwise keeps the order of the rule file within a status.
func worstFirst(results []result.Result) []result.Result {
	rank := func(r result.Result) int {
		if r.Blocks() {
			return 10 + r.Status.Severity()
		}
		return r.Status.Severity()
	}
	return slices.SortedStableFunc(slices.Values(results), func(a, b result.Result) int { return cmp.Compare(rank(b), rank(a)) })
}

// byCause orders results worst first, and gathers those that one cause put in error or left pending.
func byCause(results []result.Result) [][]result.Result {
	var causes [][]result.Result
	at := map[[2]string]int{}
	for _, r := range worstFirst(results) {
		cause := [2]string{string(r.Status), r.Message}
		if i, ok := at[cause]; ok && (r.Status == result.Error || r.Status == result.Pending) {
			causes[i] = append(causes[i], r)
			continue
		}
		at[cause] = len(causes)
		causes = append(causes, []result.Result{r})
	}
	return causes
}

func namesOf(results []result.Result, names map[resultKey]string) []string {
	named := make([]string, len(results))
	for i, r := range results {
		named[i] = names[keyOf(r)]
	}
	return named
}

func partitionName(t result.Table) string {
	if t.Unpartitioned {
		return "whole table, " + Clean(t.Partition)
	}
	return Clean(t.Partition)
}

// tableFacts are the figures under a table's name.
func tableFacts(t result.Table) []string {
	var facts []string
	if t.Rows != nil {
		facts = append(facts, Plural(*t.Rows, "row"))
	}
	if t.Queries > 0 {
		facts = append(facts, Plural(t.Queries, "query")+" in "+Duration(t.Seconds))
	}
	return facts
}

// tableNotes are what a table's verdict leaves unsaid.
func tableNotes(t result.Table) []detail {
	var notes []detail
	if t.Approval != nil {
		notes = append(notes, detail{label: "approved", text: approvalWords(*t.Approval)})
	}
	if t.LastGood != "" {
		notes = append(notes, detail{label: "last good", text: Clean(t.LastGood)})
	}
	for _, e := range t.Exports {
		notes = append(notes, detail{label: Clean(e.Kind), text: Plural(e.Rows, "row") + " in " + Clean(e.Path)})
	}
	for _, note := range t.Notes {
		notes = append(notes, detail{label: "note", text: Clean(note)})
	}
	if t.Partial {
		notes = append(notes, detail{label: "partial", text: "only some of the rules ran, which does not change the partition's status"})
	}
	return notes
}

func approvalWords(a result.Approval) string {
	text := "by " + a.By + " on " + a.At.Format(timeLayout)
	if a.Rebase {
		text += ", as the new normal"
	}
	return Clean(text + ": " + a.Reason)
}

// commandWords tells a failed node apart from failed data.
func commandWords(c result.Command) string {
	if c.ExitCode == 0 {
		return fmt.Sprintf("%s succeeded in %s", Clean(c.Program), Duration(c.Seconds))
	}
	return fmt.Sprintf("%s exited with code %d after %s, so its data was not checked", Clean(c.Program), c.ExitCode, Duration(c.Seconds))
}

// statusCounts is such as "2 failed, 1 warned, 9 passed".
func statusCounts(tables ...result.Table) string {
	counts := map[result.Status]int{}
	for _, t := range tables {
		for _, r := range t.Results {
			counts[r.Status]++
		}
	}
	return counted(
		tally{counts[result.Fail], "failed"}, tally{counts[result.Error], "not checked"}, tally{counts[result.Warn], "warned"},
		tally{counts[result.Pending], "pending"}, tally{counts[result.Pass], "passed"})
}

type tally struct {
	n    int
	word string
}

// counted lists the tallies that are not zero.
func counted(tallies ...tally) string {
	var parts []string
	for _, t := range tallies {
		if t.n > 0 {
			parts = append(parts, Count(t.n)+" "+t.word)
		}
	}
	return strings.Join(parts, ", ")
}

// Conclusion says in a sentence whether downstream tasks may run, and if not, why.
func Conclusion(run *result.Run) string {
	var blockers []string
	approved := false
	for _, t := range run.Tables {
		approved = approved || t.Approval != nil
		for _, r := range t.Results {
			if t.Verdict != result.Blocked || !r.Blocks() || r.Status != result.Fail {
				continue
			}
			name := Clean(r.ID)
			if t.Name != run.Tables[0].Name || t.Name != run.Tables[len(run.Tables)-1].Name {
				name += " in " + Clean(t.Name)
			}
			if !slices.Contains(blockers, name) {
				blockers = append(blockers, name)
			}
		}
	}
	switch {
	case run.Verdict.Lets() && approved:
		return "Downstream may run, by approval."
	case run.Verdict.Lets():
		return "Downstream may run."
	case run.Verdict == result.NodeFailed:
		return "Downstream must not run: the command failed."
	case run.ExitCode() == result.ExitSkip:
		return "Downstream is skipped: " + List(blockers, 3) + " failed."
	case run.Verdict == result.Blocked && len(blockers) > 0:
		return "Downstream must not run: " + List(blockers, 3) + " failed."
	case run.Verdict == result.Blocked:
		return "Downstream must not run."
	default:
		return "Downstream must not run: the check did not finish. A retry may help."
	}
}

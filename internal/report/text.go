package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"dqgate/internal/result"
)

const (
	statusWidth = len("PENDING  ")
	indent      = "           "
	mostNames   = 24
)

// Text writes a run for a person: failures first with their evidence, and last whether downstream may run.
func Text(w io.Writer, run *result.Run, opts Options) error {
	p := newPage(opts)
	p.run(run)
	return p.writeTo(w)
}

func (p *page) run(run *result.Run) {
	told := map[string]string{}
	tables := slices.Clone(run.Tables)
	slices.SortStableFunc(tables, func(a, b result.Table) int { return verdictRank(a.Verdict) - verdictRank(b.Verdict) })
	for _, t := range tables {
		p.table(t, told)
	}
	p.runNotes(run)
	facts := []string{fmt.Sprintf("exit %d", run.ExitCode())}
	if counts := statusCounts(run.Tables...); counts != "" {
		facts = slices.Insert(facts, 0, counts)
	}
	if run.ID != "" && run.Trigger != result.Test {
		facts = append(facts, "run "+Clean(run.ID))
	}
	p.line(p.dim.Styled(strings.Join(facts, " · ")))
	p.conclusion(run)
}

func (p *page) conclusion(run *result.Run) {
	p.line(p.verdict(run.Verdict) + "  " + p.bold.Styled(Conclusion(run)))
}

func verdictRank(v result.Verdict) int {
	return slices.Index([]result.Verdict{result.NodeFailed, result.Blocked, result.Errored, result.Warned, result.Passed}, v)
}

// table writes one partition. told maps each error that has been spelt out to the table where it was.
func (p *page) table(t result.Table, told map[string]string) {
	heading := p.bold.Styled(Clean(t.Name)) + "  " + partitionName(t) + "  " + p.verdict(t.Verdict)
	p.line(heading + "  " + p.dim.Styled(strings.Join(tableFacts(t), " · ")))
	names := ruleNames(t)
	var passed []result.Result
	for _, same := range byCause(t.Results) {
		r := same[0]
		switch r.Status {
		case result.Pass:
			passed = append(passed, r)
			continue
		case result.Pending:
			p.wrap(p.status(r), List(namesOf(same, names), p.most(mostNames))+": "+message(r))
			continue
		}
		p.gap()
		if len(same) == 1 {
			p.line(p.status(r) + p.bold.Styled(Clean(r.ID)) + "  " + p.dim.Styled(subject(r)))
		} else {
			p.wrap(p.status(r), p.bold.Styled(Plural(len(same), "rule")+" could not be checked:")+" "+List(namesOf(same, names), p.most(5)))
			r = result.Result{Status: r.Status, Message: r.Message, Hint: r.Hint}
		}
		if where, ok := told[r.Message]; ok && r.Status == result.Error {
			p.line(indent + "the same cause as in " + where)
		} else {
			p.wrap(indent, message(r))
			p.details(indent, details(r, p.Options))
			if r.Status == result.Error {
				told[r.Message] = Clean(t.Name)
			}
		}
		p.gap()
	}
	p.passes(passed, names)
	if t.Rows != nil || t.QScore != nil {
		p.scores(t)
	}
	if notes := tableNotes(t); len(notes) > 0 {
		p.gap()
		p.details("  ", notes)
	}
	p.gap()
}

func (p *page) status(r result.Result) string {
	style := p.statusStyle(r.Status)
	if r.Status == result.Fail && !r.Blocks() {
		style = p.yellow
	}
	return "  " + pad(style.Styled(strings.ToUpper(Clean(string(r.Status)))), statusWidth)
}

func (p *page) passes(passed []result.Result, names map[resultKey]string) {
	if len(passed) == 0 {
		return
	}
	if p.Verbose {
		widest := 0
		for _, name := range namesOf(passed, names) {
			widest = min(max(widest, width(name)), widestCell)
		}
		for _, r := range passed {
			text := message(r)
			if r.Sampling != nil {
				text += " (sample of " + samplingWords(r) + ")"
			}
			p.wrap(p.status(r)+pad(names[keyOf(r)], widest)+"  ", text)
		}
		return
	}
	var ids []string
	counts := map[string]int{}
	for _, r := range passed {
		if counts[r.ID]++; counts[r.ID] == 1 {
			ids = append(ids, r.ID)
		}
	}
	for i, id := range ids {
		if ids[i] = Clean(id); counts[id] > 1 {
			ids[i] += "×" + Count(counts[id])
		} else {
			ids[i] = names[keyOf(passed[slices.IndexFunc(passed, func(r result.Result) bool { return r.ID == id })])]
		}
	}
	p.wrap(p.status(passed[0]), List(ids, mostNames))
}

// runNotes writes what concerns the whole run.
func (p *page) runNotes(run *result.Run) {
	p.details("", runNotes(run))
	p.gap()
}

func runNotes(run *result.Run) []detail {
	var notes []detail
	if run.Command != nil {
		notes = append(notes, detail{label: "command", text: commandWords(*run.Command)})
	}
	if len(run.Domains) > 0 {
		notes = append(notes, detail{label: "q_score", text: "by domain: " + domainWords(run.Domains)})
	}
	for _, note := range run.Notes {
		notes = append(notes, detail{label: "note", text: oneLine(note)})
	}
	if run.Error != "" {
		notes = append(notes, detail{label: "error", text: oneLine(run.Error)})
	}
	return notes
}

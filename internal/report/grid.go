package report

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"dqgate/internal/result"
)

// ruleRow is one rule's results over a table's partitions. A cell is nil where the rule did not run.
type ruleRow struct {
	name   string
	latest *result.Result
	cells  []*result.Result
	counts [markCount]int
}

func (row ruleRow) quiet() bool { return row.counts[markPass]+row.counts[markNone] == len(row.cells) }

func ruleRows(partitions []result.Table) []ruleRow {
	names := ruleNames(partitions...)
	var rows []ruleRow
	at := map[resultKey]int{}
	for i, t := range partitions {
		for j := range t.Results {
			r := &t.Results[j]
			if _, ok := at[keyOf(*r)]; !ok {
				at[keyOf(*r)] = len(rows)
				rows = append(rows, ruleRow{name: names[keyOf(*r)], cells: make([]*result.Result, len(partitions))})
			}
			row := &rows[at[keyOf(*r)]]
			row.cells[i], row.latest = r, r
		}
	}
	for i := range rows {
		for _, r := range rows[i].cells {
			rows[i].counts[resultMark(r)]++
		}
	}
	return rows
}

// Grid writes a replay: for each table, its rules by its partitions, what went wrong when, and
// how often each rule would have warned or blocked.
func Grid(w io.Writer, run *result.Run, opts Options) error {
	p := newPage(opts)
	for _, partitions := range byTable(run) {
		rows := ruleRows(partitions)
		p.rangeHeading(partitions)
		if !p.valueGrid(partitions, rows) {
			p.markGrid(partitions, rows)
		}
		p.incidents(partitions)
		p.scoreRange(partitions)
		p.frequencies(rows)
	}
	p.runNotes(run)
	p.replayConclusion(run)
	return p.writeTo(w)
}

const mostGridRows = 25

// drawn leaves out the rules that always passed when there are more rows than room.
func (p *page) drawn(rows []ruleRow, room int) []ruleRow {
	if len(rows) <= p.most(room) {
		return rows
	}
	return slices.DeleteFunc(slices.Clone(rows), ruleRow.quiet)
}

func marksUsed(rows []ruleRow, used [markCount]int) [markCount]int {
	for _, row := range rows {
		for m, n := range row.counts {
			used[m] += n
		}
	}
	return used
}

// valueGrid shows each value beside its mark, and reports whether there was room for that.
func (p *page) valueGrid(partitions []result.Table, rows []ruleRow) bool {
	if len(partitions) > p.Width/7 {
		return false
	}
	rows = p.drawn(rows, mostGridRows)
	c, signs := cycleOf(partitions), p.signs()
	verdicts, used := p.verdictStrip(partitions)
	above, below := []string{""}, []string{""}
	for _, t := range partitions {
		above, below = append(above, t.Period.Format(c.above)+"  "), append(below, t.Period.Format(c.below)+"  ")
	}
	table := [][]string{p.heading(above...), p.heading(below...)}
	for _, row := range rows {
		line := []string{cut(row.name, p.Width/3)}
		for _, r := range row.cells {
			switch m := resultMark(r); {
			case r == nil || r.Value == nil:
				line = append(line, signs[m])
			case m == markPass:
				line = append(line, shortValue(*r)+"  ")
			default:
				line = append(line, p.statusStyle(markStatuses[m]).Styled(shortValue(*r))+" "+signs[m])
			}
		}
		table = append(table, line)
	}
	table = append(table, append([]string{verdicts.name}, verdicts.marks...))
	lines := columns("l"+strings.Repeat("r", len(partitions)), table)
	if !p.fits(lines) {
		return false
	}
	p.hang("  ", lines)
	p.gap()
	p.legend(marksUsed(rows, used))
	return true
}

func (p *page) markGrid(partitions []result.Table, rows []ruleRow) {
	// A long replay takes several blocks, and each repeats its rows.
	rows = p.drawn(rows, mostGridRows/(1+len(partitions)*3/(2*p.Width)))
	signs := p.signs()
	var strips []strip
	for _, row := range rows {
		s := strip{name: row.name}
		for _, r := range row.cells {
			s.marks = append(s.marks, signs[resultMark(r)])
		}
		strips = append(strips, s)
	}
	verdicts, used := p.verdictStrip(partitions)
	p.calendar(partitions, append(strips, verdicts))
	p.legend(marksUsed(rows, used), cycleOf(partitions).legend)
}

// frequencies is the table that a user reads to decide whether a rule can be switched on.
func (p *page) frequencies(rows []ruleRow) {
	shown := slices.Clone(p.drawn(rows, mostGridRows))
	slices.SortStableFunc(shown, func(a, b ruleRow) int {
		return cmp.Or(b.counts[markBlock]-a.counts[markBlock], b.counts[markError]-a.counts[markError],
			b.counts[markWeakFail]-a.counts[markWeakFail], b.counts[markWarn]-a.counts[markWarn])
	})
	if len(shown) > 0 {
		lines := p.frequencyTable(shown, share)
		if !p.fits(lines) {
			lines = p.frequencyTable(shown, func(n, _ int) string { return Count(n) })
		}
		p.hang("  ", lines)
	}
	var quiet []string
	for _, row := range rows {
		if row.quiet() && len(shown) < len(rows) {
			quiet = append(quiet, row.name)
		}
	}
	if len(quiet) > 0 {
		p.wrap("  "+p.green.Styled("always passed")+"  ", List(quiet, mostNames))
	}
	p.gap()
}

// frequencyTable counts each rule's marks, out of the partitions in which it ran.
func (p *page) frequencyTable(rows []ruleRow, format func(n, of int) string) []string {
	used := marksUsed(rows, [markCount]int{markBlock: 1, markWarn: 1})
	marks := slices.DeleteFunc([]mark{markBlock, markWeakFail, markWarn, markError, markPending}, func(m mark) bool { return used[m] == 0 })
	heading := []string{"rule"}
	for _, m := range marks {
		heading = append(heading, markMeanings[m])
	}
	table := [][]string{p.heading(append(heading, "values")...)}
	for _, row := range rows {
		line := []string{cut(row.name, p.Width/3)}
		if row.latest.Disabled {
			line[0] += p.dim.Styled(" (disabled)")
		}
		ran := len(row.cells) - row.counts[markNone]
		if row.latest.Kind == "not_empty" {
			ran = len(row.cells) // it has a result only where there are no rows
		}
		for _, m := range marks {
			if n := row.counts[m]; n == 0 {
				line = append(line, p.dim.Styled("0"))
			} else {
				line = append(line, p.statusStyle(markStatuses[m]).Styled(format(n, ran)))
			}
		}
		table = append(table, append(line, valueRange(row.cells, shortValue)))
	}
	return columns("l"+strings.Repeat("r", len(marks)), table)
}

// share is such as "3 (3.3%)".
func share(n, of int) string {
	return Count(n) + " (" + significant(min(100*float64(n)/float64(of), float64(99+n/of)), 2) + "%)"
}

// valueRange is the least and greatest value, from which a user can choose a limit.
func valueRange(cells []*result.Result, format func(result.Result) string) string {
	valued := slices.DeleteFunc(slices.Clone(cells), func(r *result.Result) bool { return r == nil || r.Value == nil })
	if len(valued) == 0 {
		return Absent
	}
	byValue := func(a, b *result.Result) int { return cmp.Compare(*a.Value, *b.Value) }
	low, high := format(*slices.MinFunc(valued, byValue)), format(*slices.MaxFunc(valued, byValue))
	if low == high {
		return low
	}
	return low + " to " + high
}

func (p *page) replayConclusion(run *result.Run) {
	var with, without [markCount]int
	for _, t := range run.Tables {
		with[verdictMark(t.Verdict)]++
		if enabled := slices.DeleteFunc(slices.Clone(t.Results), func(r result.Result) bool { return r.Disabled }); len(enabled) < len(t.Results) {
			t.Results = enabled
			t.Decide()
		}
		without[verdictMark(t.Verdict)]++
	}
	if with != without {
		p.wrap("", "Without the disabled rules: "+verdictCounts(without)+".")
	}
	text := "These rules would have blocked " + Count(with[markBlock]) + " of " + Plural(len(run.Tables), "partition") +
		" and warned on " + Count(with[markWarn]) + "."
	if n := with[markError]; n > 0 {
		text += " " + Count(n) + " could not be checked."
	}
	p.line(p.bold.Styled(text))
}

func verdictCounts(counts [markCount]int) string {
	var tallies []tally
	for _, m := range []mark{markBlock, markError, markWarn, markPass} {
		tallies = append(tallies, tally{counts[m], markMeanings[m]})
	}
	return counted(tallies...)
}

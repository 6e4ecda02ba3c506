package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"dqgate/internal/result"
)

// Summary writes one digest of a run over many partitions, such as a backfill.
func Summary(w io.Writer, run *result.Run, opts Options) error {
	p := newPage(opts)
	p.summary(run)
	return p.writeTo(w)
}

func (p *page) summary(run *result.Run) {
	for _, partitions := range byTable(run) {
		p.rangeHeading(partitions)
		verdicts, used := p.verdictStrip(partitions)
		p.calendar(partitions, []strip{verdicts})
		p.legend(used, cycleOf(partitions).legend)
		p.incidents(partitions)
		var pending []string
		for _, row := range ruleRows(partitions) {
			if n := row.counts[markPending]; n > 0 {
				pending = append(pending, row.name+" ("+Plural(n, "partition")+")")
			}
		}
		if len(pending) > 0 {
			p.wrap(p.status(result.Result{Status: result.Pending}), List(pending, p.most(mostNames)))
		}
		p.scoreRange(partitions)
	}
	p.runNotes(run)
	_, counts := p.verdictStrip(run.Tables)
	p.line(p.dim.Styled(fmt.Sprintf("%s: %s · %s · exit %d",
		Plural(len(run.Tables), "partition"), cmp.Or(verdictCounts(counts), "none"), Duration(run.Seconds), run.ExitCode())))
	p.conclusion(run)
}

// incident is a stretch of partitions in which the same rules were in trouble.
type incident struct {
	first, last result.Table
	length      int
	causes      [][]result.Result
}

func findIncidents(partitions []result.Table) []incident {
	var incidents []incident
	previous := ""
	for _, t := range partitions {
		troubled := slices.DeleteFunc(slices.Clone(t.Results), func(r result.Result) bool { return !r.Status.Troubled() })
		signature := fmt.Sprint(t.Verdict, t.Approval, t.Exports, t.Notes)
		for _, r := range troubled {
			signature += fmt.Sprint(keyOf(r), r.Status)
		}
		switch {
		case t.Verdict == result.Passed:
		case signature == previous:
			incidents[len(incidents)-1].last = t
			incidents[len(incidents)-1].length++
		default:
			incidents = append(incidents, incident{first: t, last: t, length: 1, causes: byCause(troubled)})
		}
		previous = signature
	}
	return incidents
}

const (
	mostIncidents = 8
	mostCauses    = 3
)

// incidents says what went wrong and when. Where there is too much, the worst and the newest are kept.
func (p *page) incidents(partitions []result.Table) {
	all := findIncidents(partitions)
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b incident) int { return verdictRank(a.first.Verdict) - verdictRank(b.first.Verdict) })
	shown := all[:min(len(all), p.most(mostIncidents))]
	slices.SortStableFunc(shown, func(a, b incident) int { return a.first.Period.Compare(b.first.Period) })
	names := ruleNames(partitions...)
	for _, in := range shown {
		when := p.bold.Styled(partitionName(in.first))
		if in.length > 1 {
			when += " and the next " + Count(in.length-1) + ", to " + partitionName(in.last)
		}
		p.line("  " + pad(p.verdictStyle(in.first.Verdict).Styled(verdictWord(in.first.Verdict))+" ", statusWidth) + when)
		most := min(len(in.causes), p.most(mostCauses))
		for _, same := range in.causes[:most] {
			p.wrap(indent, List(namesOf(same, names), 3)+": "+message(same[0]))
		}
		if rest := slices.Concat(in.causes[most:]...); len(rest) > 0 {
			p.wrap(indent, "also "+List(namesOf(rest, names), 5))
		}
		in.first.LastGood, in.first.Partial = "", false
		p.details(indent, tableNotes(in.first))
	}
	hidden := 0
	for _, in := range all[len(shown):] {
		hidden += in.length
	}
	if hidden > 0 {
		p.line("  " + p.dim.Styled("and "+Plural(hidden, "other partition")+"; --verbose lists them"))
	}
	p.gap()
}

// scoreRange is the q_score of the newest partition, and the lowest.
func (p *page) scoreRange(partitions []result.Table) {
	scored := slices.DeleteFunc(slices.Clone(partitions), func(t result.Table) bool { return t.QScore == nil })
	if len(scored) > 0 {
		newest := scored[len(scored)-1]
		lowest := slices.MinFunc(scored, func(a, b result.Table) int { return cmp.Compare(*a.QScore, *b.QScore) })
		parts := []string{"latest " + scoreWords(newest)}
		if Score(lowest.QScore) != Score(newest.QScore) {
			parts = append(parts, "lowest "+Score(lowest.QScore)+" in "+partitionName(lowest))
		}
		p.wrap("  "+p.dim.Styled(pad("q_score", statusWidth)), strings.Join(parts, "; "))
	}
	p.gap()
}

package gate

import (
	"errors"
	"slices"
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/plan"
	"dqgate/internal/result"
	"dqgate/internal/rule"
)

// turn is one partition within an attempt.
type turn struct {
	scheduled time.Time
	view      *rule.View
	// rows is nil until they are counted.
	rows *int64
	// err stands for every rule that has no findings.
	err error
	// findings are each rule's, and nil until it is judged.
	findings [][]rule.Finding
	score    *rule.Scorecard
	exported exported
}

// over reports whether the partition has nothing for rules to judge.
func (t *turn) over() bool { return t.err != nil || (t.rows != nil && *t.rows == 0) }

// advance judges all that the values so far allow, asks for the rest, and reports whether nothing is left.
// A rule's verdict depends on its earlier ones, so it is final only once they are. Until then it is run just
// for what it asks, which lets all of a replay's partitions share each query.
func (a *attempt) advance() (finished bool) {
	finished = true
	behind := make([]bool, len(a.rules))
	counted := true
	for _, t := range a.turns {
		a.count(t)
		if t.over() {
			continue
		}
		// Where the count is cheap it goes first, and then the rules ask for what suits the size.
		if counted = counted && t.rows != nil; t.rows == nil && t.view.Slice.Columnar && !a.direct {
			finished = false
			continue
		}
		judged := true
		for i, r := range a.rules {
			if !r.NeedsScore() {
				behind[i] = !a.judge(t, i, counted && !behind[i]) || behind[i]
				judged = judged && t.findings[i] != nil
			}
		}
		if judged && t.score == nil {
			a.scoreTurn(t)
		}
		for i, r := range a.rules {
			if r.NeedsScore() {
				behind[i] = t.score == nil || !a.judge(t, i, !behind[i]) || behind[i]
			}
		}
		finished = finished && counted && t.score != nil && !slices.Contains(behind, true)
	}
	return finished
}

// count opens the partition and counts its rows.
func (a *attempt) count(t *turn) {
	if t.rows != nil || t.err != nil {
		return
	}
	var rows measure.Value
	var err error
	if t.view, err = rule.Open(a, a.table, t.scheduled); err == nil {
		rows, err = a.Lookup(t.view.Slice, measure.Rows())
	}
	switch {
	case err == nil || errors.Is(err, measure.ErrNoFiles):
		t.rows = new(rows.Count())
		a.add(a.table.RowsPoint(a.table.At(t.scheduled), *t.rows))
	case !errors.Is(err, measure.ErrNotYet):
		t.err = err
	}
}

// judge reports whether the rule has its findings for the partition.
func (a *attempt) judge(t *turn, i int, final bool) bool {
	if t.findings[i] != nil {
		return true
	}
	findings, done := a.rules[i].Judge(t.view, t.score)
	if !done || !final || t.rows == nil {
		return false
	}
	t.findings[i] = findings
	for _, finding := range findings {
		a.add(finding.Points...)
	}
	return true
}

func (a *attempt) scoreTurn(t *turn) {
	score, err := rule.Score(a.Lookup, slices.Concat(t.findings...))
	if err == nil {
		t.score = score
	} else if !errors.Is(err, measure.ErrNotYet) {
		t.score = &rule.Scorecard{Incomplete: true}
	}
}

// abandon makes errors of the rules that were not judged. Where the rows may have moved, that is all of them.
func (a *attempt) abandon(err error) {
	complete := true
	for _, t := range a.turns {
		complete = complete && (t.over() || t.score != nil)
	}
	if errors.Is(err, plan.ErrChanged) || complete {
		a.forget()
		for _, t := range a.turns {
			*t = turn{scheduled: t.scheduled, findings: make([][]rule.Finding, len(a.rules))}
		}
	}
	for _, t := range a.turns {
		t.err = err
	}
}

// report is the partition's record, but for its verdict.
func (a *attempt) report(t *turn) result.Table {
	table := a.entry(t.scheduled)
	if table.Rows = t.rows; t.rows != nil && *t.rows == 0 {
		table.Results = []result.Result{a.table.Empty(a.table.At(t.scheduled))}
		return table
	}
	for i, r := range a.rules {
		if t.findings[i] == nil {
			table.Results = append(table.Results, r.Errored(t.err))
		}
		for _, finding := range t.findings[i] {
			if !finding.Failing.IsZero() {
				finding.Result.SQL, _ = a.pool.SQL(finding.Slice.Source, measure.Listing(finding.Slice, finding.Failing, 0))
			}
			table.Results = append(table.Results, finding.Result)
		}
	}
	// Weak rules alone would let an unread partition through, though nothing shows that it has rows.
	if t.rows == nil && !slices.ContainsFunc(table.Results, result.Result.Blocks) {
		table.Results = append(table.Results, rule.Uncounted(t.err))
	}
	if t.score != nil {
		table.Fields = t.score.Fields
		table.Rescore()
	}
	return table
}

package web

import (
	"cmp"
	"net/url"
	"slices"

	"dqgate/internal/history"
	"dqgate/internal/report"
	"dqgate/internal/result"
)

// mostOpen is how many troubled results show their evidence at once.
const mostOpen = 5

// tableView is one partition's results, as the run page, the test run and the report show them.
type tableView struct {
	result.Table
	Page       page
	Rules      []resultView
	Dimensions []result.Dimension
	Scores     []fieldView
}

type resultView struct {
	result.Result
	// History is the address of the rule's page, where there is one.
	History string
	Open    bool
}

type fieldView struct {
	result.Field
	// Cells has a score, or nil, for each dimension.
	Cells []*float64
}

func viewTable(p page, t result.Table, linked bool) tableView {
	v := tableView{Table: t, Page: p, Dimensions: result.Dimensions}
	for _, r := range t.Results {
		v.Rules = append(v.Rules, resultView{Result: r})
	}
	rank := func(r resultView) int { return r.Status.Severity() + map[bool]int{true: 10}[r.Blocks()] }
	slices.SortStableFunc(v.Rules, func(a, b resultView) int { return cmp.Compare(rank(b), rank(a)) })
	for i := range v.Rules {
		r := &v.Rules[i]
		r.Open = r.Status.Troubled() && i < mostOpen
		if linked {
			r.History = ruleLink(t.Name, history.KeyOf(r.Result)) + url.QueryEscape(t.Partition)
		}
	}
	for _, f := range t.Fields {
		field := fieldView{f, make([]*float64, len(result.Dimensions))}
		for i, dimension := range result.Dimensions {
			if score, measured := f.Dimensions[dimension]; measured {
				field.Cells[i] = &score.Value
			}
		}
		v.Scores = append(v.Scores, field)
	}
	slices.SortStableFunc(v.Scores, func(a, b fieldView) int { return cmp.Compare(a.QScore, b.QScore) })
	return v
}

// Conclusion says whether this partition let downstream tasks run.
func (v tableView) Conclusion() string {
	return report.Conclusion(&result.Run{Verdict: v.Verdict, Tables: []result.Table{v.Table}})
}

// runView is the head of a run.
type runView struct {
	*result.Run
	Page page
	// Outcome and Conclusion are those of what the page shows, which may be one partition of the run.
	Outcome    string
	Conclusion string
}

// Fault tells a failed node apart from failed data, and both from a failed check.
func (v runView) Fault() string {
	node := ""
	if v.Command != nil {
		node = "The node succeeded. "
	}
	switch result.Verdict(v.Outcome) {
	case result.NodeFailed:
		return "The node failed, so its data was not checked."
	case result.Blocked:
		return node + "The data broke a strong rule."
	case result.Errored:
		return node + "The data could not be checked."
	default:
		return ""
	}
}

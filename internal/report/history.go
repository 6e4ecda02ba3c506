package report

import (
	"io"
	"slices"
	"strings"
	"time"

	"dqgate/internal/history"
	"dqgate/internal/result"
)

// Past is what a search of the history found.
type Past struct {
	// Runs has an entry for each table and partition of a run, newest first.
	Runs []history.Check `json:"runs"`
	// More is set when older runs match too.
	More   bool    `json:"more"`
	Trends []Trend `json:"trends"`
	// Zone is the one in which times are shown.
	Zone *time.Location `json:"-"`
}

// Trend is how a table's latest partitions went, oldest first.
type Trend struct {
	Table      string   `json:"table"`
	Partitions []string `json:"partitions"`
	Lines      []Line   `json:"lines"`
}

// Line is a value for each partition of a Trend: the row count, the q_score, or a rule's value.
type Line struct {
	Rule     string          `json:"rule,omitempty"`
	Column   string          `json:"column,omitempty"`
	Metric   string          `json:"metric,omitempty"`
	Unit     result.Unit     `json:"unit,omitempty"`
	Values   []*float64      `json:"values"`
	Statuses []result.Status `json:"statuses,omitempty"`
}

// ScoreMetric is the Metric of the line that holds a table's q_score.
const ScoreMetric = "q_score"

// HistoryText lists runs, oldest first so that the newest is next to the prompt, and then draws the trends.
func HistoryText(w io.Writer, past Past, opts Options) error {
	p := newPage(opts)
	rows, align := past.runTable(func(v result.Verdict) string { return p.verdictStyle(v).Styled(Clean(string(v))) })
	rows[0] = p.heading(rows[0]...)
	slices.Reverse(rows[1:])
	// A narrow terminal loses the columns that `history RUN_ID` shows anyway.
	for _, name := range []string{"trigger", "node", "rows", "q_score", "started"} {
		if i := slices.Index(rows[0], p.dim.Styled(name)); i >= 0 && !p.fits(columns(align, rows)) {
			align = align[:i] + align[i+1:]
			for n := range rows {
				rows[n] = slices.Delete(rows[n], i, i+1)
			}
		}
	}
	if len(past.Runs) == 0 {
		p.line("No recorded run matches.")
	} else {
		p.hang("", columns(align, rows))
	}
	if past.More {
		p.line(p.dim.Styled("These are the latest " + Count(len(past.Runs)) + "; --limit shows more."))
	}
	for _, trend := range past.Trends {
		p.gap()
		p.wrap(p.bold.Styled(Clean(trend.Table))+"  ", trend.span())
		rows := trend.table(p.sparkline)
		rows[0] = p.heading(rows[0]...)
		for len(rows[0]) > 3 && !p.fits(columns("llr", rows)) {
			for i, row := range rows {
				rows[i] = row[:len(row)-1]
			}
		}
		p.hang("  ", columns("llr", rows))
	}
	return p.writeTo(w)
}

// HistoryMarkdown is HistoryText as a document.
func HistoryMarkdown(w io.Writer, past Past) error {
	var m markdown
	m.block("## dqgate history")
	rows, align := past.runTable(func(v result.Verdict) string { return Clean(string(v)) })
	m.table(align, rows)
	for _, trend := range past.Trends {
		m.block("### %s: %s", Clean(trend.Table), trend.span())
		m.table("llr", trend.table(func(l Line) string { return Sparkline(l.Values) }))
	}
	return m.writeTo(w)
}

func (past Past) runTable(verdict func(result.Verdict) string) (rows [][]string, align string) {
	rows = [][]string{{"run", "started", "table", "partition", "verdict", "rows", "q_score", "trigger", "node", "rules"}}
	for _, c := range past.Runs {
		size, score := Absent, Absent
		if c.Rows != nil {
			size = Count(*c.Rows)
		}
		if c.QScore != nil {
			score = Score(c.QScore)
		}
		rules := counted(tally{c.Fails, "fail"}, tally{c.Errors, "error"}, tally{c.Warns, "warn"}, tally{c.Pendings, "pending"})
		if rules == "" {
			rules = counted(tally{c.Passes, "pass"})
		}
		if c.Partial {
			rules += " (partial)"
		}
		rows = append(rows, []string{Clean(c.RunID), c.StartedAt.In(past.Zone).Format("2006-01-02 15:04"), Clean(c.Table), Clean(c.Partition),
			verdict(c.Verdict), size, score, Clean(string(c.Trigger)), Clean(c.Node), rules})
	}
	return rows, "lllllrrlll"
}

func (t Trend) span() string {
	text := Clean(t.Partitions[0])
	if n := len(t.Partitions); n > 1 {
		text = Plural(n, "partition") + ", " + text + " to " + Clean(t.Partitions[n-1])
	}
	return text
}

func (t Trend) table(sparkline func(Line) string) [][]string {
	var keys result.Table
	for _, l := range t.Lines {
		keys.Results = append(keys.Results, result.Result{ID: l.Rule, Column: l.Column, Metric: l.Metric})
	}
	names := ruleNames(keys)
	rows := [][]string{{"", "trend", "latest", "values", ""}}
	for i, l := range t.Lines {
		var cells []*result.Result
		var statuses result.Table
		for _, v := range l.Values {
			cells = append(cells, &result.Result{Value: v, Unit: l.Unit})
		}
		for _, status := range l.Statuses {
			if status != result.Pass {
				statuses.Results = append(statuses.Results, result.Result{Status: status})
			}
		}
		format := shortValue
		name := names[keyOf(keys.Results[i])]
		if l.Rule == "" {
			if name = l.Metric; name == ScoreMetric {
				format = func(r result.Result) string { return Score(r.Value) }
			}
		}
		rows = append(rows, []string{cut(name, widestCell), sparkline(l), format(*cells[len(cells)-1]), valueRange(cells, format), statusCounts(statuses)})
	}
	return rows
}

// sparkline colours the bars at which the rule was in trouble.
func (p *page) sparkline(l Line) string {
	var text strings.Builder
	for i, bar := range []rune(Sparkline(l.Values)) {
		if i < len(l.Statuses) && l.Statuses[i].Troubled() {
			text.WriteString(p.statusStyle(l.Statuses[i]).Styled(string(bar)))
		} else {
			text.WriteRune(bar)
		}
	}
	return text.String()
}

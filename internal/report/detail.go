package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"dqgate/internal/result"
)

// detail is one labelled piece of evidence: prose, a table whose first row is its heading, or SQL.
// Every format shows the same details in its own way.
type detail struct {
	label string
	text  string
	table [][]string
	align string
	sql   []string
}

const (
	mostGroups = 10
	mostBins   = 5
	widestCell = 40
)

func details(r result.Result, opts Options) []detail {
	all := []detail{
		{label: "about", text: oneLine(r.Description)},
		{label: "value", text: valueWords(r)},
		{label: "limit", text: limitWords(r)},
		{label: "sample", text: samplingWords(r)},
		groupTable(r.Groups, opts.most(mostGroups)),
		leakTable(r.Leaks),
	}
	if d := r.Drift; d != nil {
		all = append(all, detail{label: "against", text: baselineWords(d)}, movedBins(d), detail{label: "cause", text: Clean(d.Cause)})
	}
	all = append(all, sampleTable(r.Samples), detail{label: "hint", text: oneLine(r.Hint)}, detail{label: "sql", sql: cleanLines(r.SQL)})
	return slices.DeleteFunc(all, func(d detail) bool { return d.text == "" && len(d.table) < 2 && len(d.sql) == 0 })
}

// valueWords is the value with what it was compared to, unless the message says as much.
func valueWords(r result.Result) string {
	if r.Value == nil {
		return ""
	}
	text := Value(r)
	switch {
	case r.Observed != nil && r.Baseline != nil:
		text += ", from " + Number(*r.Baseline) + " to " + Number(*r.Observed)
	case r.Unit == result.Rows && r.Checked != nil && *r.Checked > 0 && r.Metric == "":
		text += " (" + Percent(*r.Value/float64(*r.Checked)) + " of the rows checked)"
	case r.Expected != nil:
		text += ", expected " + Quantity(r.Expected, r.Unit)
	case r.Baseline != nil && r.Drift == nil:
		text += ", against " + Quantity(r.Baseline, r.Unit)
	}
	if r.Drift != nil && r.Drift.Approximate {
		return text + ", approximate"
	}
	if r.Exact == "" && quotes(r.Message, r.Value) && quotes(r.Message, r.Expected) && (r.Drift != nil || quotes(r.Message, r.Baseline)) {
		return ""
	}
	return text
}

// quotes reports whether a message gives a value, as a number or a percentage, to three digits. It may give the sign in words.
func quotes(message string, value *float64) bool {
	return value == nil || slices.ContainsFunc(strings.Fields(message), func(word string) bool {
		word, percent := strings.CutSuffix(strings.Trim(strings.ReplaceAll(word, ",", ""), "();:"), "%")
		said, err := strconv.ParseFloat(word, 64)
		if percent {
			said /= 100
		}
		return err == nil && math.Abs(math.Abs(said)-math.Abs(*value)) <= math.Abs(*value)/1000
	})
}

// limitWords is the limit, with the p-value that made a breach count.
func limitWords(r result.Result) string {
	if r.PValue == nil {
		return Clean(r.Limit)
	}
	return strings.TrimSpace(Clean(r.Limit) + " (" + PValue(*r.PValue) + ")")
}

func samplingWords(r result.Result) string {
	s := r.Sampling
	if s == nil {
		return ""
	}
	text := Plural(s.Rows, "row") + ", " + Clean(s.Strategy)
	if s.Interval != nil {
		text += "; " + Percent(s.Confidence) + " interval " + bandWords(*s.Interval, r.Unit)
	}
	if s.Effect != nil {
		text += "; effect size " + Quantity(s.Effect, r.Unit)
	}
	return text
}

func bandWords(b result.Band, unit result.Unit) string {
	switch {
	case b.Low == nil && b.High == nil:
		return "unbounded"
	case b.Low == nil:
		return "up to " + Quantity(b.High, unit)
	case b.High == nil:
		return "from " + Quantity(b.Low, unit)
	default:
		return Quantity(b.Low, unit) + " to " + Quantity(b.High, unit)
	}
}

func baselineWords(d *result.Drift) string {
	text := d.Baseline
	if n := len(d.Partitions); n == 1 {
		text += ": " + d.Partitions[0]
	} else if n > 1 {
		text += ": " + d.Partitions[0] + " to " + d.Partitions[n-1]
	}
	text += " (" + Plural(d.BaselineRows, "row") + ")"
	if d.NonFinite > 0 || d.BaselineNonFinite > 0 {
		text += "; NaN or infinite, and left out: " + Count(d.BaselineNonFinite) + " then, " + Count(d.NonFinite) + " now"
	}
	return Clean(text)
}

func groupTable(groups []result.Group, most int) detail {
	d := detail{label: "groups", table: [][]string{{"group", "status", ""}}}
	groups = slices.DeleteFunc(slices.Clone(groups), func(g result.Group) bool { return g.Status == result.Pass })
	for _, g := range groups[:min(most, len(groups))] {
		d.table = append(d.table, []string{cell(g.Key), Clean(string(g.Status)), Clean(g.Message)})
	}
	if len(groups) > most {
		d.table = append(d.table, []string{"…", "", "and " + Count(len(groups)-most) + " more"})
	}
	return d
}

func leakTable(leaks []result.Leak) detail {
	d := detail{label: "leaks", align: "llr", table: [][]string{{"policy", "splits", "shared"}}}
	for _, l := range leaks {
		if l.Shared > 0 {
			d.table = append(d.table, []string{Clean(l.Policy), cell(l.Splits[0]) + " and " + cell(l.Splits[1]), Count(l.Shared)})
		}
	}
	return d
}

// movedBins shows the bins whose share changed most.
func movedBins(drift *result.Drift) detail {
	if len(drift.Bins) == 0 {
		return detail{label: "moved", text: Clean(strings.Join(drift.Moved, "; "))}
	}
	shift := func(b result.Bin) float64 { return math.Abs(b.Q - b.P) }
	bins := slices.SortedStableFunc(slices.Values(drift.Bins), func(a, b result.Bin) int { return cmp.Compare(shift(b), shift(a)) })
	share := func(v float64) string { return significant(v*100, 3) + "%" }
	d := detail{label: "moved", align: "lrr", table: [][]string{{"bin", "before", "now"}}}
	for _, b := range bins[:min(mostBins, len(bins))] {
		if shift(b) > shift(bins[0])/10 {
			d.table = append(d.table, []string{cell(b.Label), share(b.P), share(b.Q)})
		}
	}
	return d
}

func sampleTable(samples *result.Samples) detail {
	d := detail{label: "rows"}
	if samples == nil {
		return d
	}
	d.table = make([][]string, 1+len(samples.Rows))
	for _, name := range samples.Columns {
		d.table[0] = append(d.table[0], cell(name))
	}
	for i, row := range samples.Rows {
		for _, value := range row {
			text := "NULL"
			if value != nil {
				text = cell(*value)
			}
			d.table[i+1] = append(d.table[i+1], text)
		}
	}
	return d
}

// cell shows a value from a row. Quotes reveal an empty text and stray spaces, which are often the fault.
func cell(value string) string {
	text := cut(Clean(value), widestCell)
	if value == "" || strings.TrimSpace(text) != text {
		return `"` + text + `"`
	}
	return text
}

// plainDetails is the evidence as bare lines.
func plainDetails(all []detail) string {
	p := newPage(Options{Width: 1 << 20})
	p.details("", all)
	return p.text.String()
}

func (p *page) details(indent string, all []detail) {
	labels := len("against")
	for _, d := range all {
		labels = max(labels, width(d.label))
	}
	for _, d := range all {
		prefix := indent + p.dim.Styled(pad(d.label, labels)) + "  "
		switch {
		case len(d.sql) > 0:
			// SQL is never wrapped or cut: it has to survive a copy and paste.
			p.hang(prefix, d.sql)
		case len(d.table) > 0:
			p.hang(prefix, columns(d.align, append([][]string{p.heading(d.table[0]...)}, d.table[1:]...)))
		default:
			p.wrap(prefix, d.text)
		}
	}
}

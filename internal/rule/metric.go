package rule

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"dqgate/internal/measure"
)

// Metric is a number about a partition: row_count, avg(amount) or rmse(y, y_ref).
type Metric struct {
	name    string
	columns []string
	// fraction is set for a quantile.
	fraction measure.Number
}

var (
	tableMetrics  = []string{"row_count", "table_bytes"}
	countMetrics  = []string{"null_count", "null_rate", "distinct_count", "distinct_rate", "duplicate_count", "duplicate_rate"}
	valueMetrics  = []string{"min", "max", "avg", "sum", "stddev", "median"}
	errorMetrics  = []string{"mae", "rmse", "mape", "chi2"}
	metricAliases = map[string]string{"mean": "avg", "average": "avg", "count": "row_count", "rows": "row_count", "std": "stddev"}
)

// UnmarshalText parses the metric. Its columns may be left to the rule's `col`.
func (m *Metric) UnmarshalText(raw []byte) error {
	// Only the call's own punctuation is made plain: a column may be named 金额（元）.
	text := strings.TrimSpace(string(raw))
	if head, rest, wide := strings.Cut(text, "（"); wide && !strings.Contains(head, "(") {
		text = head + "(" + rest
	}
	if rest, wide := strings.CutSuffix(text, "）"); wide {
		text = rest + ")"
	}
	if !strings.ContainsAny(text, "\"`") {
		text = strings.ReplaceAll(text, "，", ",")
	}
	name, arguments, called := strings.Cut(text, "(")
	*m = Metric{name: strings.ToLower(strings.TrimSpace(name))}
	if called {
		arguments, closed := strings.CutSuffix(arguments, ")")
		if !closed {
			return errors.New("the metric has no closing parenthesis; inside { }, put quotes around one that holds a comma")
		}
		for _, column := range splitOutsideQuotes(arguments, ',') {
			if column = strings.TrimSpace(column); column != "" {
				m.columns = append(m.columns, column)
			}
		}
	}
	if m.fraction = quantileOf(m.name); !m.fraction.IsNull() {
		return m.checkArity()
	}
	known := slices.Concat(tableMetrics, countMetrics, valueMetrics, errorMetrics)
	if alias, ok := metricAliases[m.name]; ok {
		return fmt.Errorf("%q is not a metric; did you mean %s?", m.name, alias)
	} else if !slices.Contains(known, m.name) {
		return fmt.Errorf("%q is not a metric: use %s, or p1 to p99.9", m.name, strings.Join(known, ", "))
	}
	return m.checkArity()
}

// quantileOf is the fraction of median or p99.9, and NULL for any other word.
func quantileOf(name string) measure.Number {
	if name == "median" {
		return measure.Ratio(1, 2)
	}
	digits, ok := strings.CutPrefix(name, "p")
	percent, err := measure.ParseNumber(digits)
	if !ok || err != nil || len(digits) > 7 || strings.Trim(digits, "0123456789.") != "" || percent.Cmp(measure.Int(100)) > 0 {
		return measure.Number{}
	}
	return percent.Div(measure.Int(100))
}

func (m Metric) checkArity() error {
	switch n := len(m.columns); {
	case m.ofTable() && n > 0:
		return fmt.Errorf("%s takes no column", m.name)
	case m.name == "chi2" && n != 2 && n != 3:
		return errors.New("chi2 takes a column, its reference, and an optional weight: chi2(y, y_ref, w)")
	case m.ofErrors() && m.name != "chi2" && n != 2:
		return fmt.Errorf("%[1]s takes a column and its reference: %[1]s(y, y_ref)", m.name)
	case n > 1 && !m.ofErrors() && !m.ofKeys():
		return fmt.Errorf("%s takes one column", m.name)
	default:
		return nil
	}
}

func (m Metric) ofTable() bool  { return slices.Contains(tableMetrics, m.name) }
func (m Metric) ofErrors() bool { return slices.Contains(errorMetrics, m.name) }
func (m Metric) ofKeys() bool   { return slices.Contains(countMetrics, m.name) }

// picksValue reports whether the metric is, or may be, one row's own value.
func (m Metric) picksValue() bool { return m.name == "min" || m.name == "max" || !m.fraction.IsNull() }

// additive reports whether the metric is 0, and not NULL, on no rows.
func (m Metric) additive() bool { return m.name == "sum" || strings.HasSuffix(m.name, "_count") }

// IsZero reports whether no metric was given.
func (m Metric) IsZero() bool { return m.name == "" }

func (m Metric) String() string {
	if len(m.columns) == 0 {
		return m.name
	}
	return m.name + "(" + strings.Join(m.columns, ", ") + ")"
}

// read computes the metric for each group that has rows. Check the scope's Err before judging it.
func (m Metric) read(g grouped, epsilon float64) (measure.Groups, error) {
	columns, err := g.columns(m.columns)
	switch {
	case err != nil:
		return nil, err
	case m.name == "row_count":
		return g.get(measure.Rows()), nil
	case m.name == "table_bytes":
		size := g.Read(g.whole().Slice, measure.Of(measure.Bytes))
		if g.Err() == nil && size.Number().IsNull() {
			return nil, fmt.Errorf("%s stores no rows of its own, so it has no table_bytes", g.Table.Label())
		}
		return size.Groups, nil
	case m.ofKeys():
		return m.readCounts(g, exprsOf(columns)), nil
	}
	for _, column := range columns {
		if !column.Type.Numeric() && (!m.picksValue() || !column.Type.Ordered()) {
			return nil, wrongType(column, "numbers")
		}
	}
	if m.ofErrors() {
		return m.readError(g, exprsOf(columns), epsilon), nil
	}
	return m.readValues(g, columns[0].Expr()), nil
}

func (m Metric) readCounts(g grouped, key []measure.Expr) measure.Groups {
	rows, present := g.get(measure.Rows()), g.get(measure.CountOf(measure.NotNull(key...)))
	what, form, _ := strings.Cut(m.name, "_")
	var counts measure.Groups
	switch what {
	case "distinct":
		counts = g.get(measure.Of(measure.Distinct, key...))
	case "duplicate":
		counts = g.get(measure.Of(measure.Duplicates, key...))
	}
	return g.each(func(group string) measure.Number {
		count, whole := measure.Int(counts[group].Int64()), present[group]
		if what == "null" {
			count, whole = rows[group].Sub(present[group]), rows[group]
		}
		if form == "rate" {
			return count.Div(whole)
		}
		return count
	})
}

func (m Metric) readValues(g grouped, x measure.Expr) measure.Groups {
	count := g.get(measure.CountOf(measure.NotNull(x)))
	var values, spoiled measure.Groups
	switch {
	case m.name == "sum" || m.name == "avg":
		values = g.get(measure.Of(measure.Sum, x))
	case m.name == "stddev" && x.Type.NaN:
		spoiled = g.get(measure.CountOf(measure.Not(measure.IsFinite(x))))
		values = g.get(measure.Of(measure.Stddev, measure.When(measure.IsFinite(x), measure.AsFloat(x))))
	case m.name == "stddev":
		values = g.get(measure.Of(measure.Stddev, measure.AsFloat(x)))
	case m.fraction.IsNull():
		values = g.get(measure.Of(measure.Kind(m.name), x))
	default:
		values = g.get(measure.Measure{Kind: measure.Quantile, Of: []measure.Expr{x}, P: m.fraction})
	}
	// Engines disagree on where NaN sorts.
	if m.picksValue() && x.Type.NaN {
		spoiled = g.get(measure.CountOf(measure.IsNaN(x)))
	}
	return g.each(func(group string) measure.Number {
		value, n := values[group], count[group]
		switch {
		case spoiled[group].Sign() > 0:
			return measure.NaN()
		case n.Sign() == 0 || (m.name == "stddev" && n.Int64() < 2):
			return measure.Number{}
		case m.name == "avg":
			value = value.Div(n)
		}
		// A 32-bit 0.1 is 0.10000000149 as a double, which is not what was stored.
		if x.Type.Class == measure.Float && x.Type.Bits == 32 && m.name != "sum" && m.name != "stddev" {
			return value.AsFloat32()
		}
		return value
	})
}

// splitOutsideQuotes splits at the separator, except inside double quotes or backticks, which it removes.
func splitOutsideQuotes(text string, separator rune) []string {
	var parts []string
	var part strings.Builder
	var quote rune
	runes := []rune(text)
	for i := 0; i < len(runes); i++ {
		switch c := runes[i]; {
		case quote == 0 && strings.TrimSpace(part.String()) == "" && (c == '"' || c == '`'):
			quote = c
		case quote != 0 && c == quote && i+1 < len(runes) && runes[i+1] == quote:
			part.WriteRune(c)
			i++
		case quote != 0 && c == quote:
			quote = 0
		case c == separator && quote == 0:
			parts = append(parts, part.String())
			part.Reset()
		default:
			part.WriteRune(c)
		}
	}
	return append(parts, part.String())
}

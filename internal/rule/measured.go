package rule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"

	"dqgate/internal/measure"
	"dqgate/internal/partition"
	"dqgate/internal/result"
)

// Measured holds the keys that say which number a metric rule judges.
type Measured struct {
	Metric  Metric             `yaml:"metric" doc:"row_count, avg(amount), p99(latency), rmse(y, y_ref) and the like."`
	SQL     partition.Template `yaml:"sql" doc:"In place of metric: an aggregate expression, or a SELECT of one number from {{ .Partition }}."`
	Epsilon float64            `yaml:"epsilon" doc:"The least divisor in mape. The default is 1e-9."`
	Tau     float64            `yaml:"tau" doc:"The error at which q_score's accuracy is one half, for mae, rmse, mape and chi2."`
	Grouping
}

func (m *Measured) title() string { return cmp.Or(m.Metric.String(), firstWords(m.SQL.String())) }

func (m *Measured) validate(v *Validation) {
	named := len(v.Rule.keys()) > 0
	switch {
	case m.Metric.IsZero() == m.SQL.IsZero():
		v.complain("sql", "write `metric: row_count`, `metric: avg(amount)` or `sql: \"sum(a) - sum(b)\"`",
			"a %s rule needs either `metric` or `sql`", v.Rule.KindName)
	case named && (m.Metric.IsZero() || m.Metric.ofTable() || len(m.Metric.columns) > 0):
		v.complain(v.columnsKey(), "remove it", "the metric already says what to measure")
	case !m.Metric.IsZero() && !m.Metric.ofTable() && len(m.Metric.columns) == 0 && !named:
		v.complain("metric", fmt.Sprintf("write %s(COLUMN)", m.Metric), "%s needs a column", m.Metric)
	case !m.Metric.ofKeys():
		v.refuseComposite()
	}
	if m.By != "" && (isSelect(m.SQL.String()) || m.Metric.name == "table_bytes") {
		v.complain("by", "use an aggregate expression in `sql`", "this metric is one number, and cannot be grouped")
	}
	if m.Tau < 0 || (m.Tau > 0 && !m.Metric.ofErrors()) {
		v.complain("tau", "", "tau is a positive error, for mae, rmse, mape and chi2")
	}
	if m.Epsilon < 0 || (m.Epsilon > 0 && m.Metric.name != "mape") {
		v.complain("epsilon", "", "epsilon is a positive divisor, for mape")
	}
	if _, err := fillPartition(m.SQL.String()); err != nil {
		v.complain("sql", "{{ .Partition }} stands for the filtered table", "%v", err)
	}
}

// columnNames are the columns whose unit the metric has, as typed.
func (m *Measured) columnNames(r *Rule) []string {
	if len(m.Metric.columns) > 0 {
		return m.Metric.columns[:1]
	}
	return slices.Concat(r.keys()...)
}

// gauge is a metric whose columns are settled.
type gauge struct {
	Measured
	// typ is that of the metric's values where they are times, and otherwise the zero Type.
	typ measure.Type
	// identity is all that decides the metric's value, for the history.
	identity string
}

// each makes a check for each column that the metric applies to.
func (m *Measured) each(t *Turn, judge func(c *Check, g gauge) (result.Result, error)) {
	of := func(key []measure.Column) gauge {
		g := gauge{Measured: *m}
		g.Metric.columns = namesOf(key)
		g.identity = fmt.Sprintf("%s %q by %q %v", g.Metric, m.SQL, m.By, m.Epsilon)
		for _, column := range key {
			g.identity += " " + string(column.Type.Class)
		}
		if m.Metric.picksValue() && !key[0].Type.Numeric() {
			g.typ = key[0].Type
		}
		return g
	}
	if m.Metric.IsZero() || m.Metric.ofTable() {
		t.check("", of(nil).label(), func(c *Check) (result.Result, error) { return judge(c, of(nil)) })
		return
	}
	keys := t.Rule.keys()
	if len(keys) == 0 {
		keys = [][]string{m.Metric.columns}
	}
	t.eachKey(keys, func(key []measure.Column) string { return of(key).label() },
		func(c *Check, key []measure.Column) (result.Result, error) {
			c.withheld = m.Metric.picksValue() && c.Table.IsSensitive(key[0].Name)
			if m.Tau > 0 {
				m.scoreAccuracy(c, of(key))
			}
			return judge(c, of(key))
		})
}

func (m *Measured) scoreAccuracy(c *Check, g gauge) {
	g.By = ""
	accuracy := 0.0
	if miss := g.read(c.Scope)[measure.Whole]; miss.Finite() {
		accuracy = 1 / (1 + max(miss.Float64(), 0)/m.Tau)
	}
	c.score(score{dimension: result.Accuracy, field: g.Metric.columns[0], value: &accuracy})
}

func (g gauge) label() string { return cmp.Or(g.Metric.String(), "sql") }

// spell writes one of the metric's values.
func (g gauge) spell(c *Check, n measure.Number) string { return spellAs(n, g.typ, c.Table.Zone) }

// absent is the metric of a group that has no rows.
func (g gauge) absent() measure.Number {
	if g.Metric.additive() {
		return measure.Int(0)
	}
	return measure.Number{}
}

// read measures the scope, and leaves any error in it.
func (g gauge) read(s Scope) measure.Groups {
	scope, err := g.group(s)
	var groups measure.Groups
	if err == nil && g.Metric.IsZero() {
		groups, err = g.readSQL(scope)
	} else if err == nil {
		groups, err = g.Metric.read(scope, cmp.Or(g.Epsilon, 1e-9))
	}
	s.Stop(err)
	return groups
}

func (g gauge) readSQL(s grouped) (measure.Groups, error) {
	sql, err := fillPartition(oneStatement(g.SQL.Expand(s.Scheduled)))
	if err != nil {
		return nil, err
	}
	if isSelect(sql) {
		return s.get(measure.Of(measure.Select, measure.UserSQL(sql))), nil
	}
	return s.get(measure.Of(measure.Aggregate, measure.UserSQL(sql))), nil
}

// isSelect tells a query from an expression by its first word.
func isSelect(sql string) bool {
	for line := range strings.Lines(sql) {
		if words := strings.Fields(strings.ToLower(line)); len(words) > 0 && !strings.HasPrefix(words[0], "--") {
			return words[0] == "select" || words[0] == "with" || words[0] == "from" || strings.Contains(sql, ".Partition")
		}
	}
	return false
}

// fillPartition runs a user's SQL as a template, with no access to the environment or the network.
func fillPartition(sql string) (string, error) {
	if !strings.Contains(sql, "{{") {
		return sql, nil
	}
	parsed, err := template.New("sql").Funcs(sprig.HermeticTxtFuncMap()).Option("missingkey=error").Parse(sql)
	if err != nil {
		return "", err
	}
	var filled strings.Builder
	err = parsed.Execute(&filled, map[string]string{"Partition": measure.PartitionName})
	return filled.String(), err
}

// valued is a result that holds the number.
func valued(status result.Status, n measure.Number, format string, args ...any) result.Result {
	return result.Result{Status: status, Value: n.Pointer(), Exact: n.Beyond64(), Message: fmt.Sprintf(format, args...)}
}

func passIf(ok bool) result.Status {
	if ok {
		return result.Pass
	}
	return result.Fail
}

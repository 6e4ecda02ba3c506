package rule

import (
	"slices"
	"strings"
	"unicode"

	"dqgate/internal/measure"
	"dqgate/internal/partition"
	"dqgate/internal/result"
)

// Condition fails the rows for which a SQL expression is not true.
type Condition struct {
	SQL   partition.Template `yaml:"sql" required:"true" doc:"A SQL condition that must be true of every row."`
	Nulls string             `yaml:"nulls" enum:"fail,ignore" doc:"Whether a row fails where the condition is NULL. The default is fail."`
	RowLimits
}

func (k *Condition) title() string { return firstWords(k.SQL.String()) }

// firstWords tells one piece of SQL from another, in a derived id.
func firstWords(sql string) string {
	words := strings.FieldsFunc(strings.ToLower(sql), func(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	return strings.Join(words[:min(len(words), 4)], " ")
}

// Validate implements Kind.
func (k *Condition) Validate(v *Validation) {
	v.refuseComposite()
	k.validate(v)
	if strings.TrimSpace(k.SQL.String()) == "" {
		v.complain("sql", `write it as "shipped_at >= created_at"`, "the condition is empty")
	}
	if len(v.Rule.keys()) > 1 {
		v.complain(v.columnsKey(), "it only names the field that q_score counts the rule under", "a condition takes at most one column")
	}
}

// Judge implements Kind.
func (k *Condition) Judge(t *Turn) {
	judge := func(c *Check, _ measure.Column) (result.Result, error) {
		condition := c.sql(k.SQL)
		test := rowTest{
			failing: measure.NotTrue(condition), dimension: result.Consistency,
			fault: do("break", strings.Join(strings.Fields(condition.Text), " ")),
		}
		if k.Nulls == "ignore" {
			test.checked, test.failing = measure.NotNull(condition), measure.Not(condition)
		}
		c.finding.Columns = c.mentioned(condition.Text)
		return k.run(c, test)
	}
	if len(t.Rule.keys()) > 0 {
		t.eachColumn(judge)
		return
	}
	t.check("", "", func(c *Check) (result.Result, error) { return judge(c, measure.Column{}) })
}

// mentioned lists the columns whose names stand as words in the SQL.
func (v *View) mentioned(sql string) []measure.Column {
	words := strings.FieldsFunc(strings.ToLower(sql), func(c rune) bool { return strings.ContainsRune(" \t\r\n()[],.+-*/%<>=!:|'\"`", c) })
	return slices.DeleteFunc(slices.Clone(v.Columns), func(column measure.Column) bool {
		name := strings.ToLower(column.Name)
		return !slices.Contains(words, name) && !strings.Contains(strings.ToLower(sql), `"`+name+`"`)
	})
}

package rule

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dqgate/internal/measure"
	"dqgate/internal/result"
)

// Finding is a result, with what the gate needs to follow it up.
type Finding struct {
	Result result.Result
	// Failing holds for the failing rows of Slice. It is absent where a rule fails as a whole.
	Failing measure.Expr
	Slice   measure.Slice
	// Key is set where rows fail by repeating it, among the rows where Among holds. Failing then
	// holds for every row of a repeated key, the first one too.
	Key   []measure.Expr
	Among measure.Expr
	// Columns are those that the rule is about.
	Columns []measure.Column
	// Points are to be kept for later runs.
	Points []Point

	scores []score
}

// Turn is one rule's turn at one partition.
type Turn struct {
	View *View
	Rule *Rule
	// Score is the table's q_score. Only a q_score rule, which is judged last, has it.
	Score *Scorecard

	findings []Finding
	waiting  bool
}

// Judge returns the rule's findings, or reports that it has asked for values and must be called again.
func (r *Rule) Judge(view *View, score *Scorecard) (findings []Finding, done bool) {
	t := &Turn{View: view, Rule: r, Score: score}
	r.Kind.Judge(t)
	return t.findings, !t.waiting
}

// Errored is the rule's result where its table could not be read.
func (r *Rule) Errored(err error) result.Result {
	var names []string
	for _, key := range r.keys() {
		names = append(names, key...)
	}
	return r.label(result.Result{Status: result.Error, Message: err.Error()}, strings.Join(names, ", "), "")
}

func (r *Rule) label(res result.Result, column, metric string) result.Result {
	res.ID, res.Kind, res.Column, res.Metric = r.ID, r.KindName, column, metric
	res.Description, res.Strength, res.Disabled = r.Description, r.Strength, !r.Active()
	return res
}

// Scope is the rows that a rule reads at one scheduled time.
type Scope struct {
	*View
	*measure.Reader
	// Where is the rule's own filter.
	Where measure.Expr
}

func (r *Rule) scope(view *View) Scope {
	if r.Partition.None() {
		view = view.whole()
	}
	return Scope{View: view, Reader: &measure.Reader{Lookup: view.World.Lookup}, Where: view.sql(r.Where)}
}

func (v *View) whole() *View {
	whole := *v
	whole.Slice.Levels = nil
	// A view of files holds only its partition's folders.
	if v.Table.IsFile() {
		if relation, err := v.World.Describe(v.Table.Source, v.Table.Relation(v.Scheduled)); err != nil {
			whole.Slice.From = measure.Unreadable(err)
		} else {
			whole.Slice.From, whole.Columns = relation.From, relation.Columns
		}
	}
	return &whole
}

// Get reads a measure of the scope's rows. Check Err before judging it.
func (s Scope) Get(m measure.Measure) measure.Value {
	m.Where = measure.And(s.Where, m.Where)
	return s.Read(s.Slice, m)
}

// count is the number of the scope's rows where the condition holds.
func (s Scope) count(condition measure.Expr) int64 { return s.Get(measure.CountOf(condition)).Count() }

// masked replaces a sensitive value by a keyed hash of it.
func (s Scope) masked(value string) string {
	if value == measure.NullKey {
		return value
	}
	key, err := s.World.HashKey()
	s.Stop(err)
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(value))
	return fmt.Sprintf("#%x", mac.Sum(nil)[:8])
}

// Check makes one result.
type Check struct {
	Scope
	Rule    *Rule
	finding Finding
	// column and metric name the result.
	column, metric string
	// marks is set by a rule that keeps history.
	marks *marks
	// withheld is set where the value is one of a sensitive column's own.
	withheld bool
	// timeless is set where an old partition cannot tell what the value was then.
	timeless bool
	// recalled is set where the value is the history's, and not the table's.
	recalled bool
}

// judgement fills in a result. What it returns counts only if every value that it read was there.
type judgement func(c *Check) (result.Result, error)

// check adds one result to the turn.
func (t *Turn) check(column, metric string, judge judgement) {
	c := &Check{Scope: t.Rule.scope(t.View), Rule: t.Rule, column: column, metric: metric}
	res, err := judge(c)
	if c.Err() == nil && err == nil {
		c.remember(&res)
	}
	if c.Stop(err); c.recalled {
		res.Message += "; the whole table has moved on, so this is the value recorded then"
	}
	switch err := c.Err(); {
	case errors.Is(err, measure.ErrNotYet):
		t.waiting = true
		return
	case errors.Is(err, errMovedOn):
		res = result.Result{Status: result.Pending, Message: err.Error()}
	case err != nil:
		res = result.Result{Status: result.Error, Message: err.Error()}
		c.finding = Finding{}
	case c.withheld:
		res = c.withhold(res)
	}
	c.finding.Result, c.finding.Slice = t.Rule.label(res, column, metric), c.Slice
	t.findings = append(t.findings, c.finding)
}

// withhold keeps the status alone. The keyed hash lets an approval notice that the value has changed.
func (c *Check) withhold(res result.Result) result.Result {
	return result.Result{
		Status: res.Status, Checked: res.Checked, Limit: res.Limit, Series: res.Series, Hint: res.Hint,
		Message: c.metric + " is not shown, since the column is sensitive",
		Exact:   c.masked(outcomeOf(res)),
	}
}

// eachKey makes a check for each column or composite key that the rule names.
func (t *Turn) eachKey(keys [][]string, metric func(key []measure.Column) string, judge func(c *Check, key []measure.Column) (result.Result, error)) {
	seen := map[string]bool{}
	for _, names := range keys {
		found, err := t.View.expandKey(names)
		if err != nil {
			t.check(strings.Join(names, ", "), "", func(*Check) (result.Result, error) { return result.Result{}, err })
		}
		for _, key := range found {
			label, what := strings.Join(namesOf(key), ", "), ""
			if metric != nil {
				what = metric(key)
			}
			if !seen[label] {
				t.check(label, what, func(c *Check) (result.Result, error) {
					c.finding.Columns = key
					return judge(c, key)
				})
			}
			seen[label] = true
		}
	}
}

// eachColumn makes a check for each column that the rule names.
func (t *Turn) eachColumn(judge func(c *Check, column measure.Column) (result.Result, error)) {
	t.eachKey(t.Rule.keys(), nil, func(c *Check, key []measure.Column) (result.Result, error) { return judge(c, key[0]) })
}

// expandKey gives one key for each column that a lone name matches, and one key for a list of names.
func (v *View) expandKey(names []string) ([][]measure.Column, error) {
	var columns []measure.Column
	for _, name := range names {
		matching, err := v.Expand(name)
		if err != nil {
			return nil, err
		}
		columns = append(columns, matching...)
	}
	if len(names) > 1 {
		return [][]measure.Column{columns}, nil
	}
	return slices.Collect(slices.Chunk(columns, 1)), nil
}

// columns finds each of the names.
func (v *View) columns(names []string) ([]measure.Column, error) {
	columns := make([]measure.Column, len(names))
	for i, name := range names {
		var err error
		if columns[i], err = v.Column(name); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

func namesOf(columns []measure.Column) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return names
}

func exprsOf(columns []measure.Column) []measure.Expr {
	exprs := make([]measure.Expr, len(columns))
	for i, column := range columns {
		exprs[i] = column.Expr()
	}
	return exprs
}

func wrongType(column measure.Column, wanted string) error {
	return fmt.Errorf("%s is of type %s, and the rule needs %s%s", column.Name, column.Type, wanted, column.Remark)
}

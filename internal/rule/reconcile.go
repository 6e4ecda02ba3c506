package rule

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/partition"
	"dqgate/internal/result"
)

// Reconcile compares a metric with that of another table, partition or metric, on any source.
type Reconcile struct {
	Measured
	Against   Counterpart `yaml:"against" required:"true" doc:"The other side. Each key defaults to this rule's own."`
	Tolerance Threshold   `yaml:"tolerance" doc:"The largest gap that does not fail: an amount, or a percentage of the other side. The default is 0."`
	Warn      Threshold   `yaml:"warn" doc:"The largest gap that does not warn. Without tolerance, the rule never fails."`
}

// Counterpart is the other side of a reconciliation.
type Counterpart struct {
	Source    string             `yaml:"source" doc:"One of the project's sources."`
	Table     partition.Template `yaml:"table" doc:"A table, or a path."`
	Partition partition.Spec     `yaml:"partition" doc:"Its partition, or none."`
	Where     partition.Template `yaml:"where" doc:"In place of both the table's and the rule's where."`
	Metric    Metric             `yaml:"metric" doc:"Its metric."`
	SQL       partition.Template `yaml:"sql" doc:"In place of metric."`
	By        string             `yaml:"by" doc:"Its name for the column of groups."`
	Final     *bool              `yaml:"final" doc:"On ClickHouse, reads it with FINAL."`
}

func (a Counterpart) source(own *Table) string {
	if FileFormat(a.Table.String()) != "" {
		return cmp.Or(a.Source, FileSource)
	}
	return cmp.Or(a.Source, own.Source)
}

func (k *Reconcile) levels() Thresholds { return Thresholds{Warn: k.Warn, Fail: k.Tolerance}.orZero() }

// Validate implements Kind.
func (k *Reconcile) Validate(v *Validation) {
	k.validate(v)
	k.levels().validateOrder(v)
	a := k.Against
	if k.Tolerance.sigma || k.Warn.sigma {
		v.complain("tolerance", "write an amount, or a percentage", "only volatility and difference rules take sigma")
	}
	if !a.Metric.IsZero() && !a.SQL.IsZero() {
		v.complain("against.sql", "keep one of them", "`metric` and `sql` are both given")
	}
	if a.By != "" && k.By == "" {
		v.complain("against.by", "add `by` to the rule", "only one side is grouped")
	}
	if !a.Metric.IsZero() && !a.Metric.ofTable() && len(a.Metric.columns) == 0 {
		v.complain("against.metric", fmt.Sprintf("write %s(COLUMN)", a.Metric), "%s needs a column", a.Metric)
	}
	same := func(theirs, ours fmt.Stringer) bool { return theirs.String() == "" || theirs.String() == ours.String() }
	if a.source(v.Table) == v.Table.Source && same(a.Table, v.Table.Table) && same(a.Partition, v.Table.Partition) &&
		same(a.Metric, k.Metric) && same(a.SQL, k.SQL) && a.Where.IsZero() && a.Final == nil && a.By == "" {
		v.complain("against", "name another source, table, partition or metric", "both sides are the same, so the rule could never fail")
	}
}

// Judge implements Kind.
func (k *Reconcile) Judge(t *Turn) {
	k.each(t, func(c *Check, g gauge) (result.Result, error) {
		ours := g.read(c.Scope)
		theirs, name, err := k.readOther(c, g)
		if err != nil {
			return result.Result{}, fmt.Errorf("the other side: %w", err)
		}
		res := k.judgeGroups(func(group string) result.Result {
			a, here := ours[group]
			b, there := theirs[group]
			res := k.judge(a, b)
			switch {
			case !here:
				res.Status, res.Message = result.Fail, "the group is only in "+name
			case !there:
				res.Status, res.Message = result.Fail, "the group is missing from "+name
			default:
				res.Message = fmt.Sprintf("%s is %s, against %s in %s", g.label(), g.spell(c, a), g.spell(c, b), name)
			}
			return res
		}, ours, theirs)
		res.Limit = "gap: " + k.levels().words()
		return res, nil
	})
}

func (k *Reconcile) judge(a, b measure.Number) result.Result {
	status := result.Fail
	switch {
	case a.IsNull() && b.IsNull() && k.By != "":
		status = result.Pass
	case a.IsNull() && b.IsNull():
		status = result.Warn
	case a.Finite() && b.Finite():
		status = k.levels().status(func(level Threshold) bool {
			return a.Compare(b.Add(level.of(b))) > 0 || a.Compare(b.Sub(level.of(b))) < 0
		})
	}
	res := valued(status, a.Sub(b), "")
	res.Observed, res.Baseline = a.Pointer(), b.Pointer()
	res.WarnOutside, res.FailOutside = around(k.levels().Warn.of(b), ""), around(k.levels().Fail.of(b), "")
	return res
}

// readOther measures the other side, and names it.
func (k *Reconcile) readOther(c *Check, g gauge) (values measure.Groups, name string, err error) {
	a, table, r := k.Against, *c.Table, *c.Rule
	table.Source, table.Sensitive, name = a.source(c.Table), nil, table.Label()
	if !a.Table.IsZero() {
		table.Table, table.Query, table.Name, table.Final = a.Table, partition.Template{}, "", false
		name = table.Label()
	}
	if a.Final != nil {
		table.Final = *a.Final
	}
	if !a.Partition.IsZero() {
		table.Partition, r.Partition = a.Partition, partition.Spec{}
	} else if r.Partition.None() {
		table.Partition = r.Partition
	}
	if !a.Where.IsZero() {
		table.Where, r.Where = a.Where, partition.Template{}
	}
	if !a.Metric.IsZero() || !a.SQL.IsZero() {
		g.Metric, g.SQL = a.Metric, a.SQL
		name = g.label() + " of " + name
		c.withheld = c.withheld || (g.Metric.picksValue() && slices.ContainsFunc(g.Metric.columns, c.Table.IsSensitive))
	}
	if table.Source != c.Table.Source && table.Source != FileSource {
		name += " on " + table.Source
	}
	if g.By = cmp.Or(a.By, g.By); k.By != "" && c.Table.IsSensitive(k.By) {
		table.Sensitive = []string{g.By}
	}
	view, err := Open(c.World, &table, c.Scheduled)
	if errors.Is(err, measure.ErrNoFiles) && k.By != "" {
		return nil, name, nil
	} else if errors.Is(err, measure.ErrNoFiles) {
		return measure.Groups{measure.Whole: g.absent()}, name, nil
	} else if err != nil {
		return nil, name, err
	}
	scope := r.scope(view)
	values = g.read(scope)
	if g.typ.Dated() && g.Metric.picksValue() && scope.Err() == nil {
		if column, err := view.Column(g.Metric.columns[0]); err == nil && column.Type.Dated() {
			values = asMoments(values, column.Type, g.typ, table.Zone)
		}
	}
	return values, name, scope.Err()
}

// asMoments converts times to another type. One with a zone counts its seconds in UTC, and one without on the wall clock.
func asMoments(values measure.Groups, from, to measure.Type, zone *time.Location) measure.Groups {
	if (from.Class == measure.Instant) == (to.Class == measure.Instant) {
		return values
	}
	converted := maps.Clone(values)
	for group, n := range values {
		if n.Finite() {
			converted[group] = to.Seconds(from.Moment(n, zone))
		}
	}
	return converted
}

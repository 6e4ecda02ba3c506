package rule

import (
	"fmt"
	"slices"

	"dqgate/internal/measure"
	"dqgate/internal/partition"
	"dqgate/internal/result"
)

// Reference fails the rows whose key is absent from another table of the same source.
type Reference struct {
	To Parent `yaml:"to" required:"true" doc:"The table that must hold each key."`
	RowLimits
}

// Parent is the table that a reference points to.
type Parent struct {
	Table     partition.Template  `yaml:"table" required:"true" doc:"A table of the same source, or a path."`
	Col       [][]string          `yaml:"col" doc:"The parent's column. The default is the same name."`
	Cols      [][]string          `yaml:"cols" doc:"The parent's columns, in the order of the key."`
	Partition partition.Spec      `yaml:"partition" doc:"The parent's partition. The default is the whole table."`
	Where     partition.Template  `yaml:"where" doc:"A SQL condition on the parent's rows."`
	Final     bool                `yaml:"final" doc:"On ClickHouse, reads the parent with FINAL."`
	CSV       map[string][]string `yaml:"csv" doc:"Options for DuckDB's CSV reader. The default is the table's own."`
}

func (p Parent) names() []string { return slices.Concat(slices.Concat(p.Col, p.Cols)...) }

// Validate implements Kind.
func (k *Reference) Validate(v *Validation) {
	v.needKeys()
	k.validate(v)
	v.checkCSV("to.csv", k.To.CSV)
	for _, key := range v.Rule.keys() {
		if parent := k.To.names(); len(parent) > 0 && len(parent) != len(key) {
			v.complain("to", "a composite key is an inner list: cols: [[a, b]]",
				"the parent's key has %d columns, and this one %d", len(parent), len(key))
			return
		}
	}
}

// Judge implements Kind.
func (k *Reference) Judge(t *Turn) {
	own := t.View.Table
	table := &Table{Table: k.To.Table, Source: own.Source, Partition: k.To.Partition, Where: k.To.Where,
		Final: k.To.Final, CSV: k.To.CSV, Zone: own.Zone, Dir: own.Dir}
	if table.CSV == nil {
		table.CSV = own.CSV
	}
	t.eachKey(t.Rule.keys(), nil, func(c *Check, key []measure.Column) (result.Result, error) {
		parent, err := Open(c.World, table, c.Scheduled)
		if err != nil {
			return result.Result{}, fmt.Errorf("the parent %s: %w", table.Label(), err)
		}
		// Inside the subquery, a column that the parent lacks would be taken from this table. Alone, it is an error.
		if !k.To.Where.IsZero() {
			parent.Slice.Past = true
			c.Read(parent.Slice, measure.Rows())
		}
		names := k.To.names()
		if len(names) == 0 {
			names = namesOf(key)
		}
		parentKey, err := parent.columns(names)
		if err != nil {
			return result.Result{}, err
		}
		if len(parentKey) != len(key) {
			return result.Result{}, fmt.Errorf("the parent's key has %d columns, and this one %d", len(parentKey), len(key))
		}
		ours, theirs := make([]measure.Expr, len(key)), make([]measure.Expr, len(key))
		for i := range key {
			if ours[i], theirs[i], err = commonType(key[i], parentKey[i], own.Zone.String()); err != nil {
				return result.Result{}, err
			}
		}
		present := measure.NotNull(exprsOf(key)...)
		return k.run(c, rowTest{
			checked: present, failing: measure.And(present, measure.Absent(ours, parent.Slice, theirs, measure.Expr{})),
			fault: are("not in " + table.Label()), dimension: result.Consistency,
		})
	})
}

// commonType brings two key columns to one type, since engines convert differently or not at all.
func commonType(a, b measure.Column, zone string) (x, y measure.Expr, err error) {
	x, y = a.Expr(), b.Expr()
	switch p, q := a.Type, b.Type; {
	case p.Class == measure.Float && q.Numeric(), q.Class == measure.Float && p.Numeric():
		return measure.AsKey(measure.AsFloat(x)), measure.AsKey(measure.AsFloat(y)), nil
	case p.Dated() && q.Dated() && p.Native != q.Native:
		return measure.Micros(measure.AsInstant(x, zone)), measure.Micros(measure.AsInstant(y, zone)), nil
	case p.Exact() && q.Exact() && (p.Class != q.Class || p.Scale != q.Scale):
		return measure.AsDecimal(x, max(p.Scale, q.Scale)), measure.AsDecimal(y, max(p.Scale, q.Scale)), nil
	case p.Class == q.Class:
		return measure.AsKey(x), measure.AsKey(y), nil
	case (p.Class == measure.Text || q.Class == measure.Text) && needText(a) == nil && needText(b) == nil:
		return measure.AsText(x), measure.AsText(y), nil
	default:
		return x, y, fmt.Errorf("%s is of type %s, which cannot be compared with the parent's %s, of type %s", a.Name, p, b.Name, q)
	}
}

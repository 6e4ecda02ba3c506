package plan

import (
	"dqgate/internal/measure"
)

// sharedScan is the shape in which any number of aggregates share one pass.
const sharedScan = "aggregate"

// aggregateOf is a measure's expression in the shared scan.
func aggregateOf(m measure.Measure) measure.Expr {
	where := m.Where
	if filtersRows(m) {
		where = measure.Expr{}
	}
	switch m.Kind {
	case measure.Count:
		return countOf(where, m.Of)
	case measure.Aggregate:
		return m.Of[0]
	case distinctInScan:
		return measure.Node(string(m.Kind), "", measure.BigInt, measure.List(keysOf(m.Of)...), measure.And(where, measure.NotNull(m.Of...)), where)
	case floatQuantile:
		return measure.Node(string(m.Kind), m.P.String(), measure.Double, measure.When(where, measure.AsFloat(m.Of[0])))
	case measure.Sum:
		if x := m.Of[0]; x.Type.Class == measure.Float {
			return measure.Node("sum", "", measure.Double, measure.When(where, measure.AsFloat(x)))
		}
		return measure.Node("sum", "", m.Of[0].Type, measure.When(where, measure.Widen(m.Of[0])))
	default:
		return measure.Node(string(m.Kind), "", m.Of[0].Type, measure.When(where, m.Of[0]))
	}
}

func countOf(where measure.Expr, conditions []measure.Expr) measure.Expr {
	condition := where
	if len(conditions) > 0 {
		condition = measure.Guarded(where, conditions[0])
	}
	switch condition.Op {
	case "":
		return measure.Node("count_rows", "", measure.BigInt)
	case measure.OpNotNull:
		return measure.Node("count_values", "", measure.BigInt, condition.Args[0])
	default:
		return measure.Node("count_if", "", measure.BigInt, condition)
	}
}

func readAggregate(m measure.Measure, rows answer) (measure.Value, error) {
	var typ measure.Type
	var empty measure.Number
	switch m.Kind {
	case measure.Min, measure.Max:
		typ = m.Of[0].Type
	case measure.Sum, measure.Stddev, measure.Aggregate, measure.Bytes, floatQuantile:
	default:
		empty = measure.Int(0)
	}
	return rows.each(empty, func(row []any) (measure.Number, error) { return typ.Number(row[rows.position]) })
}

// each reads one number from each group's only row. A group without a row, or with NULL, has the empty number.
func (a answer) each(empty measure.Number, read func(row []any) (measure.Number, error)) (measure.Value, error) {
	groups := make(measure.Groups, len(a.groups))
	for group, rows := range a.groups {
		groups[group] = empty
		if len(rows) == 0 {
			continue
		}
		n, err := read(rows[0])
		if err != nil {
			return measure.Value{}, err
		}
		if !n.IsNull() {
			groups[group] = n
		}
	}
	return measure.Value{Groups: groups}, nil
}

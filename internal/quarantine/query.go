package quarantine

import (
	"slices"
	"strconv"

	"dqgate/internal/measure"
)

// marks are the conditions that the statement answers for each row, after its values.
type marks struct {
	conditions []measure.Expr
	// of lists, for each cause, the conditions of which any one means that the row breaks it.
	of [][]int
	// from is the relation, with the lookups that the conditions need.
	from measure.Expr
	// where selects the rows to read.
	where measure.Expr
}

func (p Partition) marks() marks {
	var lookups lookups
	alone := make([]measure.Expr, len(p.Causes))
	var spoiled, suspect []measure.Expr
	for i, cause := range p.Causes {
		alone[i] = lookups.within(replace(cause.Failing, measure.OpRepeated, func(repeated measure.Expr) measure.Expr {
			return p.heldElsewhere(cause, repeated)
		}))
		if cause.Blocks {
			spoiled = append(spoiled, alone[i])
		}
	}
	m := marks{of: make([][]int, len(p.Causes)), where: p.Slice.Filter()}
	order := p.keeperOrder(measure.Or(spoiled...))
	for i, cause := range p.Causes {
		m.add(i, alone[i])
		for _, repeated := range cause.Failing.Find(measure.OpRepeated) {
			key, among := repeated.Args[0].Args, repeated.Args[2]
			rank := measure.Node("rank", "", measure.BigInt, measure.List(append(slices.Clip(key), flag(among))...), order)
			m.add(i, measure.And(among, measure.Compare(rank, ">", measure.IntLiteral(1))))
			if !p.Clean {
				// A rank needs every row of its key.
				suspect = append(suspect, lookups.within(repeated))
			}
		}
	}
	if !p.Clean {
		m.where = measure.And(m.where, measure.Or(append(spoiled, suspect...)...))
	}
	m.from = measure.Node("with_lookups", "", measure.Type{}, append([]measure.Expr{p.Slice.From}, lookups...)...)
	return m
}

func (m *marks) add(cause int, condition measure.Expr) {
	m.of[cause], m.conditions = append(m.of[cause], len(m.conditions)), append(m.conditions, flag(condition))
}

// query lists each row's values, in their forms, and then its marks.
func (m marks) query(columns []column) measure.Query {
	var values []measure.Expr
	for _, c := range columns {
		values = append(values, c.form().sent)
	}
	return measure.Query{Shape: "listing", From: m.from, Where: m.where, Values: append(values, m.conditions...)}
}

func flag(condition measure.Expr) measure.Expr {
	return measure.Case(condition, measure.Literal(measure.Varchar, "1"), measure.Literal(measure.Varchar, ""))
}

// keeperOrder puts first the row of a repeated key that is kept: one that breaks no other blocking rule, and of
// those the least by the values of its columns.
func (p Partition) keeperOrder(spoiled measure.Expr) measure.Expr {
	order := []measure.Expr{flag(spoiled)}
	for _, c := range p.Columns {
		order = append(order, measure.Readable(c.Expr()))
	}
	return measure.List(order...)
}

// heldElsewhere holds for the rows whose key another partition has, under a rule that reads the whole table.
// That partition's row is the one kept, since this export cannot take it back.
func (p Partition) heldElsewhere(cause Cause, repeated measure.Expr) measure.Expr {
	if !cause.WholeTable {
		return measure.Never()
	}
	key, among := repeated.Args[0].Args, repeated.Args[2]
	others := measure.And(among, measure.NotTrue(p.Slice.Partition()))
	return measure.And(among, measure.Not(measure.Absent(key, measure.Slice{From: p.Slice.From}, key, others)))
}

// lookups are the subqueries of a statement's conditions. An engine that would run one again for each row joins it.
type lookups []measure.Expr

func (l *lookups) within(condition measure.Expr) measure.Expr {
	of := func(op string, args ...measure.Expr) measure.Expr {
		return measure.Node(op, "", measure.Type{}, args...)
	}
	condition = replace(condition, measure.OpAbsent, func(e measure.Expr) measure.Expr {
		return l.add("missed", e, e.Args[0], e.Args[1], e.Args[2], e.Args[3], measure.Expr{})
	})
	condition = replace(condition, measure.OpRepeated, func(e measure.Expr) measure.Expr {
		return l.add("found", e, e.Args[0], e.Args[0], e.Args[1], e.Args[2], measure.Compare(of("count_rows"), ">", measure.IntLiteral(1)))
	})
	return replace(condition, measure.OpStraddling, func(e measure.Expr) measure.Expr {
		value, split := measure.List(e.Args[0]), e.Args[1]
		return l.add("found", e, value, value, e.Args[2], e.Args[3], measure.Compare(of("min", split), "<>", of("max", split)))
	})
}

// add looks our key up among their keys, of the rows of from that pass where, in the groups that pass having.
func (l *lookups) add(op string, original, ours, theirs, from, where, having measure.Expr) measure.Expr {
	number := strconv.Itoa(len(*l))
	*l = append(*l, measure.Node("lookup", number, measure.Type{}, ours, theirs, from, where, having))
	return measure.Node(op, number, original.Type, original)
}

// replace changes each outermost part that has the op.
func replace(e measure.Expr, op string, change func(measure.Expr) measure.Expr) measure.Expr {
	if e.Op == op {
		return change(e)
	}
	if !e.Has(op) {
		return e
	}
	args := make([]measure.Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = replace(arg, op, change)
	}
	return measure.Node(e.Op, e.Text, e.Type, args...)
}

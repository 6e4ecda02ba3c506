package plan

import (
	"fmt"
	"slices"

	"dqgate/internal/measure"
)

// Step is one query, and the measures that it answers.
type Step struct {
	Source string
	Query  measure.Query

	shape   shape
	columns []column
	slices  []measure.Slice
	cells   cells
	by      measure.Expr
	// counts is set where the last value is the number of the slice's rows.
	counts bool
	// members are the steps that this one answers together, in place of any measure of its own.
	members []*Step
}

func (p *Planner) step(columns []column) *Step {
	s := &Step{columns: columns, slices: columns[0].slices(), shape: shapeOf(columns[0][0].measure)}
	s.Source, s.cells = s.slices[0].Source, cellsOf(s.slices)

	m := columns[0].fused()
	s.Query = measure.Query{Shape: s.shape.name, From: s.slices[0].From, Where: s.cells.filter, Keys: slices.Clone(s.cells.keys)}
	if s.by = m.By; !s.by.IsZero() {
		s.Query.Keys, s.Query.Limit = append(s.Query.Keys, s.by), measure.MaxGroups*len(s.slices)+1
	}
	if s.shape.name != sharedScan {
		s.Query.Where, s.Query.Weight = measure.And(s.Query.Where, m.Where), m.Weight
		s.shape.build(&s.Query, m, len(s.slices))
		return s
	}
	if filtersRows(m) {
		s.Query.Where = measure.And(s.Query.Where, m.Where)
	}
	for _, c := range columns {
		s.Query.Values = append(s.Query.Values, aggregateOf(c.fused()))
	}
	// This count checks the other queries' view of the table, and proves that a user's expression aggregates.
	s.counts = m.By.IsZero() && (m.Where.IsZero() || !filtersRows(m))
	if last := columns[len(columns)-1][0].measure; len(columns) > 1 || !isRows(last) {
		s.Query.Values = append(s.Query.Values, aggregateOf(measure.Rows()))
	}
	return s
}

// CountsRows reports whether answering the step shows if the table has changed.
func (s *Step) CountsRows() bool { return s.counts }

// Answer takes a step's rows. Its only error is ErrChanged.
func (p *Planner) Answer(s *Step, rows [][]any) error {
	if len(s.members) > 0 {
		return p.answerMembers(s, rows)
	}
	full := s.Query.Limit > 0 && len(rows) >= s.Query.Limit
	if full && !s.by.IsZero() {
		p.Reject(s, fmt.Errorf("`by` gives more than %d groups; group by a column of fewer values", measure.MaxGroups))
		return nil
	}
	groups := make([]map[string][][]any, len(s.slices))
	for i := range groups {
		groups[i] = map[string][][]any{}
		if s.by.IsZero() {
			groups[i][measure.Whole] = nil
		}
	}
	for _, row := range rows {
		if i, asked := s.cells.find(row); asked {
			group, rest := measure.Whole, row[len(s.cells.keys):]
			if !s.by.IsZero() {
				group, rest = s.by.Type.Key(rest[0]), rest[1:]
			}
			groups[i][group] = append(groups[i][group], rest)
		}
	}
	for i, part := range s.slices {
		if s.counts {
			count := measure.Int(0)
			if rows := groups[i][measure.Whole]; len(rows) > 0 {
				count, _ = measure.BigInt.Number(rows[0][len(rows[0])-1])
			}
			if err := p.count(part, count); err != nil {
				return err
			}
		}
		for position, c := range s.columns {
			p.settle(s, c[i], answer{groups: groups[i], position: position, full: full})
		}
	}
	return nil
}

// answer is one slice's share of a step's rows, by group, without their keys.
type answer struct {
	groups map[string][][]any
	// position is that of the measure among the values of a shared scan.
	position int
	// full is set where the query's limit cut the rows short.
	full bool
}

func (p *Planner) settle(s *Step, a *ask, rows answer) {
	if isRows(a.measure) {
		return
	}
	// Only the engine knows what a user's aggregate makes of no rows, and a grouped query has no row for them.
	if whole, ungrouped := rows.groups[measure.Whole]; a.measure.Kind == measure.Aggregate && s.by.IsZero() && ungrouped && whole == nil && len(s.slices) > 1 {
		p.retries = append(p.retries, p.step([]column{{a}}))
		return
	}
	if a.value, a.err = s.shape.read(a.measure, rows); a.err != nil {
		a.value = measure.Value{}
	} else if a.value.Groups == nil {
		a.value.Groups = measure.Groups{}
	}
}

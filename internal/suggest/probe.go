package suggest

import (
	"context"
	"errors"
	"strconv"
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/plan"
	"dqgate/internal/rule"
	"dqgate/internal/scan"
)

// probe measures one table through the planner.
type probe struct {
	// World is nil: rule.Open needs only Describe.
	rule.World
	ctx      context.Context
	pool     *scan.Pool
	scanner  *scan.Scanner
	table    rule.Table
	relation *measure.Relation
}

// Describe implements rule.World.
func (p *probe) Describe(string, measure.Expr) (*measure.Relation, error) { return p.relation, nil }

// reading returns a measure's value, which is the zero Value until the last round.
type reading func(measure.Slice, measure.Measure) measure.Value

// rounds calls ask again after each round of queries, until it has had every value.
func (p *probe) rounds(ask func(read reading)) error {
	planner := plan.New(p.pool.Traits, false)
	for {
		reader := measure.Reader{Lookup: planner.Lookup}
		ask(reader.Read)
		if !errors.Is(reader.Err(), measure.ErrNotYet) {
			return reader.Err()
		}
		steps := planner.Next()
		if len(steps) == 0 {
			return plan.ErrChanged
		}
		for _, step := range steps {
			rows, err := p.scanner.Rows(p.ctx, step.Source, step.Query)
			if err != nil {
				return err
			}
			if errors.Is(planner.Answer(step, rows), plan.ErrChanged) {
				return plan.ErrChanged
			}
		}
	}
}

// measure is rounds, tried again where the rows moved under it.
func (p *probe) measure(ask func(read reading)) (err error) {
	for range 3 {
		if err = p.rounds(ask); !errors.Is(err, plan.ErrChanged) {
			break
		}
	}
	return err
}

func (p *probe) whole() measure.Slice {
	return measure.Slice{Source: p.table.Source, From: p.relation.From}
}

// slice is the partition of the table that the scheduled time selects.
func (p *probe) slice(table *rule.Table, scheduled time.Time) (measure.Slice, error) {
	view, err := rule.Open(p, table, scheduled)
	if err != nil {
		return measure.Slice{}, err
	}
	return view.Slice, nil
}

// firstRows bounds a slice.
func firstRows(s measure.Slice, columns []measure.Column, rows int) measure.Slice {
	from := measure.Node("first_rows", strconv.Itoa(rows), measure.Type{}, s.From, s.Filter(), measure.List(exprsOf(columns)...))
	return measure.Slice{Source: s.Source, From: from}
}

func exprsOf(columns []measure.Column) []measure.Expr {
	exprs := make([]measure.Expr, len(columns))
	for i, column := range columns {
		exprs[i] = column.Expr()
	}
	return exprs
}

// greatest returns the driver's cell for a column's greatest value. It goes round the planner, which would count
// the rows as well, so that an index can answer.
func (p *probe) greatest(x, where measure.Expr) (any, error) {
	rows, err := p.scanner.Rows(p.ctx, p.table.Source, measure.Query{
		Shape: "aggregate", From: p.relation.From, Where: where, Values: []measure.Expr{measure.Node(string(measure.Max), "", x.Type, x)},
	})
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return rows[0][0], nil
}

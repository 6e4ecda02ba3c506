package plan

import (
	"maps"
	"slices"

	"dqgate/internal/measure"
)

// maxShared is the most queries that read one drawing of a sample. Their answers stand side by side in its rows.
const maxShared = 16

// shareSamples joins the steps that read the same sample, so that it is drawn once for all of them.
// Finding its rows takes a pass over the partition, which costs far more than anything done with them.
func (p *Planner) shareSamples(steps []*Step) (shared []*Step) {
	open := map[string]*Step{}
	for _, s := range steps {
		drawn := lotIn(s.Query.Where)
		if drawn.IsZero() || s.width() == 0 || !p.traits(s.Source).SharesSamples {
			shared = append(shared, s)
			continue
		}
		where := measure.And(s.cells.filter, drawn)
		key := s.Source + s.Query.From.Key() + where.Key()
		if open[key] == nil || len(open[key].members) == maxShared {
			open[key] = &Step{Source: s.Source, Query: measure.Query{Shape: "shared_sample", From: s.Query.From, Where: where}}
			shared = append(shared, open[key])
		}
		part := s.Query
		part.From = measure.Node("drawn_rows", "", measure.Type{})
		open[key].members, open[key].Query.Parts = append(open[key].members, s), append(open[key].Query.Parts, part)
	}
	for _, s := range shared {
		if len(s.members) > 0 && !s.Query.FromUser() {
			s.Query.Values = columnsRead(s.Query.Parts)
		}
	}
	return shared
}

// lotIn is the part of a conjunction that draws a sample, if there is one.
func lotIn(where measure.Expr) measure.Expr {
	if !where.Has(measure.OpLot) {
		return measure.Expr{}
	}
	if where.Text != "AND" {
		return where
	}
	return lotIn(where.Args[slices.IndexFunc(where.Args, func(e measure.Expr) bool { return e.Has(measure.OpLot) })])
}

func columnsRead(queries []measure.Query) (columns []measure.Expr) {
	named := map[string]measure.Expr{}
	for _, q := range queries {
		for _, column := range measure.List(slices.Concat(q.Keys, q.Values, q.Params, []measure.Expr{q.Where, q.Weight})...).Find("column") {
			named[column.Text] = column
		}
	}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		columns = append(columns, named[name])
	}
	return columns
}

// width is the number of cells in a row of the step, or 0 for a shape that is not read from samples.
func (s *Step) width() int {
	switch keys := len(s.Query.Keys); s.Query.Shape {
	case sharedScan:
		return keys + len(s.Query.Values)
	case "frequencies":
		return keys + 2
	case "histogram":
		return keys + 3
	default:
		return 0
	}
}

// answerMembers gives each member its rows: those where the cell before its own is not NULL.
func (p *Planner) answerMembers(s *Step, rows [][]any) error {
	marker := 0
	for _, member := range s.members {
		var own [][]any
		for _, row := range rows {
			if row[marker] != nil {
				own = append(own, row[marker+1:marker+1+member.width()])
			}
		}
		if err := p.Answer(member, own); err != nil {
			return err
		}
		marker += 1 + member.width()
	}
	return nil
}

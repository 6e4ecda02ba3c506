package plan

import (
	"fmt"
	"slices"
	"strings"

	"dqgate/internal/measure"
)

// maxSlices is the most partitions in one query, which keeps its text within engines' limits.
const maxSlices = 1000

// column is one measure, or one family of them, over several slices of a table, in order.
type column []*ask

// batch groups asks into steps: first one measure over its slices, then measures that share their slices.
func (p *Planner) batch(asks []*ask) []*Step {
	var order []string
	batches := map[string][]column{}
	for _, c := range columnsOf(asks) {
		key := p.batchKey(c, len(order))
		if batches[key] == nil {
			order = append(order, key)
		}
		if isRows(c[0].measure) {
			batches[key] = slices.Insert(batches[key], 0, c)
		} else {
			batches[key] = append(batches[key], c)
		}
	}
	var steps []*Step
	for _, key := range order {
		first := batches[key][0][0]
		width := p.traits(first.slice.Source).MaxAggregates
		if sorts := len(batches[key]); p.sorts(first) && sorts > 2 {
			width = min(width, (sorts+1)/2) // two statements use two cores
		}
		for columns := range slices.Chunk(batches[key], max(width, 1)) {
			steps = append(steps, p.step(columns))
		}
	}
	// The slowest queries start first, so that the rest can run beside them.
	slices.SortStableFunc(steps, func(a, b *Step) int { return b.shape.cost - a.shape.cost })
	return steps
}

func columnsOf(asks []*ask) []column {
	var order []string
	families := map[string]column{}
	variants := map[string]int{}
	for _, a := range asks {
		family := fmt.Sprint(a.slice.Table(), a.slice.Past, a.measure.Family())
		// One slice may be asked for several members of a family; each needs a column of its own.
		variants[family+a.slice.Key()]++
		key := fmt.Sprint(family, "\x00", variants[family+a.slice.Key()])
		if shapeOf(a.measure).alone {
			key += a.slice.Key()
		}
		if families[key] == nil {
			order = append(order, key)
		}
		families[key] = append(families[key], a)
	}
	var columns []column
	for _, key := range order {
		c := families[key]
		slices.SortFunc(c, func(a, b *ask) int { return compareSlices(a.slice, b.slice) })
		columns = slices.AppendSeq(columns, slices.Chunk(c, maxSlices))
	}
	return columns
}

// batchKey is equal for columns that one query can serve.
func (p *Planner) batchKey(c column, serial int) string {
	m := c[0].measure
	if shapeOf(m).name != sharedScan {
		return fmt.Sprint(serial)
	}
	var key strings.Builder
	for _, a := range c {
		key.WriteString(a.slice.Key())
	}
	key.WriteString(m.By.Key())
	if filtersRows(m) {
		for _, a := range c {
			key.WriteString(a.measure.Where.Key())
		}
	}
	// A sort holds the whole statement to one core, and a user's aggregate may hide one.
	if p.sorts(c[0]) || m.Kind == measure.Aggregate {
		key.WriteString(string(m.Kind))
	}
	return key.String()
}

func (p *Planner) sorts(a *ask) bool {
	return p.traits(a.slice.Source).SortsToCount && (a.measure.Kind == floatQuantile || a.measure.Kind == distinctInScan)
}

// filtersRows reports whether a measure of the shared scan needs its Where in the statement's own.
// A sample is drawn once for each row there, and not once for each aggregate.
func filtersRows(m measure.Measure) bool {
	return !m.By.IsZero() || m.Kind == measure.Aggregate || m.Where.Has(measure.OpLot)
}

// fused is the column's measure for all of its slices at once.
func (c column) fused() measure.Measure {
	m := c[0].measure
	part := func(pick func(measure.Measure) measure.Expr) measure.Expr {
		if !pick(m).Varies() {
			return pick(m)
		}
		variants := make([]measure.Expr, len(c))
		for i, a := range c {
			variants[i] = pick(a.measure)
		}
		return fuse(c.slices(), variants)
	}
	fused := m
	fused.Of = make([]measure.Expr, len(m.Of))
	for i := range m.Of {
		fused.Of[i] = part(func(m measure.Measure) measure.Expr { return m.Of[i] })
	}
	fused.Where = part(func(m measure.Measure) measure.Expr { return m.Where })
	fused.Weight = part(func(m measure.Measure) measure.Expr { return m.Weight })
	fused.By = part(func(m measure.Measure) measure.Expr { return m.By })
	return fused
}

func (c column) slices() []measure.Slice {
	all := make([]measure.Slice, len(c))
	for i, a := range c {
		all[i] = a.slice
	}
	return all
}

// fuse merges expressions of one family, choosing each Varying part by the row's partition.
func fuse(parts []measure.Slice, variants []measure.Expr) measure.Expr {
	first := variants[0]
	if !first.Varies() {
		return first
	}
	argument := func(i int) []measure.Expr {
		args := make([]measure.Expr, len(variants))
		for j, variant := range variants {
			args[j] = variant.Args[i]
		}
		return args
	}
	if first.Op == measure.OpVarying {
		return choose(parts, argument(0))
	}
	args := make([]measure.Expr, len(first.Args))
	for i := range args {
		args[i] = fuse(parts, argument(i))
	}
	return measure.Node(first.Op, first.Text, first.Type, args...)
}

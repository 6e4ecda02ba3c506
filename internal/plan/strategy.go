package plan

import (
	"dqgate/internal/measure"
)

// Kinds that only strategies ask for.
const (
	// distinctInScan counts distinct keys as one aggregate among others.
	distinctInScan measure.Kind = "count_distinct"
	// distinctApart counts them with a query of its own, which engines run in parallel and spill to disk.
	distinctApart measure.Kind = "distinct_apart"
	// distinctDense counts distinct integers as bits.
	distinctDense measure.Kind = "distinct_dense"
	// repeatedHashes gives the hashes that more than one row has, as the keys of its groups.
	repeatedHashes measure.Kind = "repeated_hashes"
	// repeatsApart counts the rows that repeat a key, with a query of its own.
	repeatsApart measure.Kind = "repeats_apart"
	// floatQuantile is the engine's own interpolated quantile.
	floatQuantile measure.Kind = "float_quantile"
	// rankedQuantile interpolates in Go between the two exact neighbours.
	rankedQuantile measure.Kind = "ranked_quantile"
	// countByValue counts the rows where a condition on one column holds, testing each distinct value once.
	countByValue measure.Kind = "count_by_value"
	// variety counts the distinct values among the first rows.
	variety measure.Kind = "variety"
)

// smallRows is the size up to which one more query costs more than any algorithm saves.
const smallRows = 50_000

// strategy derives a measure from others. What it returns counts only if the reader has no error.
type strategy func(r *reader, m measure.Measure) measure.Value

func strategyOf(m measure.Measure) strategy {
	switch {
	case m.Kind == measure.Duplicates:
		return duplicates
	case m.Kind == measure.Distinct:
		return distinct
	case m.Kind == measure.Quantile:
		return quantile
	case m.Kind == measure.Count && len(m.Of) == 1 && m.By.IsZero() && (m.Of[0].Has(measure.OpMatches) || m.Of[0].Op == measure.OpNotIn):
		return countTested
	default:
		return nil
	}
}

// reader reads the measures that queries answer directly, of one slice.
type reader struct {
	measure.Reader
	planner *Planner
	slice   measure.Slice
}

func (r *reader) get(m measure.Measure) measure.Value { return r.Read(r.slice, m) }

// size reads a measure on which the choice of a plan depends.
func (r *reader) size(s measure.Slice, m measure.Measure) measure.Number {
	value, err := r.planner.query(s, m, true)
	r.planner.askFor(s, m).first = true
	r.Stop(err)
	return value.Number()
}

// exceeds reports whether the slice is large enough for a measure to be worth a query of its own. It never is
// where each query is a whole pass. Check Err before acting on it.
func (r *reader) exceeds(rows int64) bool {
	return !r.planner.direct && r.slice.Columnar && r.size(r.slice, measure.Rows()).Int64() > rows
}

// varietyOf counts the distinct values among the first varietyRows rows that meet the condition. One slice stands
// for its whole table, so that a replay asks once.
func (r *reader) varietyOf(value, where measure.Expr) int64 {
	if _, ok := r.planner.probed[r.slice.Table()]; !ok {
		r.planner.probed[r.slice.Table()] = r.slice
	}
	m := measure.Of(variety, value)
	m.Where = where
	return r.size(r.planner.probed[r.slice.Table()], m).Int64()
}

func (r *reader) traits() measure.Traits { return r.planner.traits(r.slice.Source) }

// as is the measure with another kind.
func as(kind measure.Kind, m measure.Measure) measure.Measure {
	m.Kind = kind
	return m
}

func quantile(r *reader, m measure.Measure) measure.Value {
	if m.Of[0].Type.Class == measure.Float {
		return r.get(as(floatQuantile, m))
	}
	return r.get(as(rankedQuantile, m))
}

// byValueRows is the size from which testing each distinct value once saves more than its query costs.
const byValueRows = 250_000

// fewValues is the most distinct values, among varietyRows rows, of a column that is worth grouping by first.
const (
	varietyRows = 4096
	fewValues   = varietyRows / 4
)

// countTested tests each distinct text once, where a column has few and the engine gains by it.
func countTested(r *reader, m measure.Measure) measure.Value {
	test, columns := m.Of[0], m.Of[0].Find("column")
	byValue := r.traits().TestByValue && len(columns) == 1 && columns[0].Type.Class == measure.Text &&
		!test.Has(measure.OpUserSQL) && r.exceeds(byValueRows)
	if byValue && test.Op != measure.OpNotIn {
		byValue = r.varietyOf(measure.AsText(columns[0]), measure.Expr{}) <= fewValues
	}
	switch {
	case r.Err() != nil:
		return measure.Value{}
	case byValue:
		return r.get(as(countByValue, m))
	default:
		return r.get(m)
	}
}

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
	case m.Kind == measure.Count && len(m.Of) == 1 && m.By.IsZero() && m.Of[0].Has(measure.OpMatches):
		return countMatches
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
func (r *reader) size(m measure.Measure) measure.Number {
	value, err := r.planner.query(r.slice, m, true)
	r.Stop(err)
	return value.Number()
}

// large reports whether the slice is worth queries of their own. Check Err before acting on it.
func (r *reader) large() bool {
	return !r.planner.direct && r.size(measure.Rows()).Int64() > smallRows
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

// fewValues is the most distinct values, among varietyRows rows, of a column that is worth grouping by first.
const (
	varietyRows = 4096
	fewValues   = varietyRows / 4
)

// countMatches runs a pattern once for each distinct value, where a column has few and the engine gains by it.
func countMatches(r *reader, m measure.Measure) measure.Value {
	columns := m.Of[0].Find("column")
	if r.planner.direct || !r.traits().MatchByValue || len(columns) != 1 || m.Of[0].Has(measure.OpUserSQL) {
		return r.get(m)
	}
	if large := r.large(); r.Err() != nil {
		return measure.Value{}
	} else if !large {
		return r.get(m)
	}
	if values := r.size(measure.Of(variety, measure.AsText(columns[0]))); r.Err() != nil {
		return measure.Value{}
	} else if values.Int64() > fewValues {
		return r.get(m)
	}
	return r.get(as(countByValue, m))
}

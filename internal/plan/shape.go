package plan

import (
	"cmp"
	"errors"
	"slices"

	"dqgate/internal/measure"
)

// shape is how a kind of measure becomes a query, and how its rows are read.
type shape struct {
	// name is the query's template.
	name string
	// cost ranks the shapes by how long they usually take.
	cost int
	// alone is set where one query cannot serve several partitions.
	alone bool
	// build completes a query whose relation, filter and keys are set.
	build func(q *measure.Query, m measure.Measure, slices int)
	read  func(m measure.Measure, rows answer) (measure.Value, error)
}

func shapeOf(m measure.Measure) shape {
	switch m.Kind {
	case distinctApart:
		return shape{name: "distinct", cost: 3, build: byKey, read: readAggregate}
	case repeatsApart:
		return shape{name: "repeats", cost: 1, build: byKey, read: readAggregate}
	case distinctDense:
		return shape{name: "dense_distinct", cost: 1, build: buildDense, read: readAggregate}
	case repeatedHashes:
		return shape{name: "repeated_hashes", cost: 3, build: buildRepeatedHashes, read: readRepeatedHashes}
	case rankedQuantile:
		return shape{name: "neighbours", cost: 2, build: buildNeighbours, read: readNeighbours}
	case countByValue:
		return shape{name: "count_by_value", build: buildCountByValue, read: readAggregate}
	case variety:
		return shape{name: "variety", build: buildVariety, read: readVariety}
	case measure.Frequencies:
		return shape{name: "frequencies", cost: 1, build: buildFrequencies, read: readFrequencies}
	case measure.Histogram:
		return shape{name: "histogram", cost: 1, build: buildHistogram, read: readHistogram}
	case measure.Straddlers:
		return shape{name: "straddlers", cost: 3, build: byKey, read: readAggregate}
	case measure.Overlaps:
		return shape{name: "overlaps", cost: 3, alone: true, build: buildOverlaps, read: readOverlaps}
	case measure.Select:
		return shape{name: "user_select", cost: 2, alone: true, build: buildSelect, read: readSelect}
	case measure.Bytes:
		return shape{name: "bytes", alone: true, build: func(*measure.Query, measure.Measure, int) {}, read: readAggregate}
	}
	// Engines plan a subquery well only in WHERE.
	if m.Kind == measure.Count && len(m.Of) > 0 && m.Of[0].Has(measure.OpAbsent) {
		return shape{name: "count_where", cost: 2, build: buildCountWhere, read: readAggregate}
	}
	return shape{name: sharedScan, cost: 2, read: readAggregate}
}

func byKey(q *measure.Query, m measure.Measure, _ int) {
	q.Where, q.Values = measure.And(q.Where, measure.NotNull(m.Of...)), keysOf(m.Of)
}

// buildDense takes a key's number, and then its parts. Only the parts are safe to evaluate outside the partition.
func buildDense(q *measure.Query, m measure.Measure, _ int) {
	q.Where, q.Values = measure.And(q.Where, measure.NotNull(m.Of[1:]...)), m.Of[:1]
}

func buildCountWhere(q *measure.Query, m measure.Measure, _ int) {
	q.Shape, q.Where, q.Values = sharedScan, measure.And(q.Where, m.Of[0]), []measure.Expr{aggregateOf(measure.Rows())}
}

func buildRepeatedHashes(q *measure.Query, m measure.Measure, _ int) {
	q.Where, q.Values, q.Limit = measure.And(q.Where, measure.NotNull(m.Of...)), []measure.Expr{hashOf(m.Of)}, fewRepeats+1
}

// readRepeatedHashes gives only measure.NullKey where there are too many to list.
func readRepeatedHashes(_ measure.Measure, rows answer) (measure.Value, error) {
	if rows.full {
		return measure.Value{Groups: measure.Groups{measure.NullKey: {}}}, nil
	}
	hashes := measure.Groups{}
	for _, row := range rows.groups[measure.Whole] {
		hashes[measure.BigInt.Key(row[0])] = measure.Number{}
	}
	return measure.Value{Groups: hashes}, nil
}

func buildNeighbours(q *measure.Query, m measure.Measure, _ int) {
	byKey(q, m, 0)
	fraction := m.P.Rat()
	q.Params = []measure.Expr{measure.IntLiteral(fraction.Num().Int64()), measure.IntLiteral(fraction.Denom().Int64())}
}

func readNeighbours(m measure.Measure, rows answer) (measure.Value, error) {
	return rows.each(measure.Number{}, func(row []any) (measure.Number, error) {
		low, lowErr := m.Of[0].Type.Number(row[0])
		high, highErr := m.Of[0].Type.Number(row[1])
		n, countErr := measure.BigInt.Number(row[2])
		rank := m.P.Mul(n.Sub(measure.Int(1)))
		if weight := rank.Sub(rank.Floor()); weight.Sign() > 0 && high.Defined() && low.Cmp(high) != 0 {
			low = low.Mul(measure.Int(1).Sub(weight)).Add(high.Mul(weight))
		}
		return low, errors.Join(lowErr, highErr, countErr)
	})
}

func buildCountByValue(q *measure.Query, m measure.Measure, _ int) {
	column := m.Of[0].Find("column")[0]
	q.Values, q.Params = []measure.Expr{m.Of[0]}, []measure.Expr{measure.AsText(column), column}
}

// buildVariety looks at the first rows of all the slices together: the answer only picks a plan.
func buildVariety(q *measure.Query, m measure.Measure, _ int) {
	q.Values, q.Params = m.Of, []measure.Expr{measure.IntLiteral(varietyRows)}
}

func readVariety(m measure.Measure, rows answer) (measure.Value, error) {
	return rows.each(measure.Int(fewValues+1), func(row []any) (measure.Number, error) { return measure.BigInt.Number(row[0]) })
}

func buildFrequencies(q *measure.Query, m measure.Measure, _ int) {
	q.Where = measure.And(q.Where, measure.NotNull(m.Of[0]))
	q.Values, q.Params = []measure.Expr{measure.Readable(m.Of[0])}, []measure.Expr{measure.IntLiteral(int64(m.Limit))}
}

func readFrequencies(m measure.Measure, rows answer) (measure.Value, error) {
	counts, typ := measure.Groups{}, measure.Readable(m.Of[0]).Type
	for _, row := range rows.groups[measure.Whole] {
		n, err := measure.BigInt.Number(row[1])
		if err != nil {
			return measure.Value{}, err
		}
		counts[typ.Key(row[0])] = n
	}
	return measure.Value{Groups: counts}, nil
}

func buildHistogram(q *measure.Query, m measure.Measure, _ int) {
	q.Where, q.Values, q.Params = measure.And(q.Where, measure.NotNull(m.Of[0])), m.Of[:1], m.Of[1:]
}

func readHistogram(_ measure.Measure, rows answer) (measure.Value, error) {
	var buckets []measure.Bucket
	for _, row := range rows.groups[measure.Whole] {
		low, isLow := measure.Float64(row[0])
		high, isHigh := measure.Float64(row[1])
		count, err := measure.BigInt.Number(row[2])
		if err != nil || !isLow || !isHigh {
			return measure.Value{}, errors.New("the engine's histogram does not hold floats")
		}
		buckets = append(buckets, measure.Bucket{Min: low, Max: high, Count: count.Int64()})
	}
	slices.SortFunc(buckets, func(a, b measure.Bucket) int { return cmp.Compare(a.Min, b.Min) })
	return measure.Value{Buckets: buckets}, nil
}

// shownOverlaps is the most pairs of splits that are listed.
const shownOverlaps = 1000

func buildOverlaps(q *measure.Query, m measure.Measure, _ int) {
	byKey(q, m, 0)
	q.Limit = shownOverlaps
}

func readOverlaps(m measure.Measure, rows answer) (measure.Value, error) {
	pairs, split := measure.Groups{}, m.Of[1].Type
	for _, row := range rows.groups[measure.Whole] {
		n, err := measure.BigInt.Number(row[2])
		if err != nil {
			return measure.Value{}, err
		}
		pairs[split.Key(row[0])+measure.NullKey+split.Key(row[1])] = n
	}
	return measure.Value{Groups: pairs}, nil
}

func buildSelect(q *measure.Query, m measure.Measure, _ int) { q.Values, q.Limit = m.Of, 2 }

func readSelect(_ measure.Measure, rows answer) (measure.Value, error) {
	if all := rows.groups[measure.Whole]; len(all) > 1 || (len(all) == 1 && len(all[0]) != 1) {
		return measure.Value{}, errors.New("the SELECT must give one number, and gives several rows or columns")
	}
	return rows.each(measure.Number{}, func(row []any) (measure.Number, error) { return measure.Type{}.Number(row[0]) })
}

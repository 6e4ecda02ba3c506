package plan

import (
	"maps"
	"math"
	"slices"

	"dqgate/internal/measure"
)

// denseSpread is the widest mean gap between integer keys at which bits beat hashing.
const denseSpread = 32

// fewRepeats is the most repeated hashes that are looked up one by one.
const fewRepeats = 5000

func distinct(r *reader, m measure.Measure) measure.Value {
	switch large := r.exceeds(smallRows); {
	case r.Err() != nil:
		return measure.Value{}
	case large:
		return r.get(as(distinctApart, m))
	default:
		return r.get(as(distinctInScan, m))
	}
}

// duplicates proves the usual case, in which there are none, more cheaply than a distinct count.
func duplicates(r *reader, m measure.Measure) measure.Value {
	present := m.Like(measure.CountOf(measure.NotNull(m.Of...)))
	integers := !slices.ContainsFunc(m.Of, func(e measure.Expr) bool { return e.Type.Class != measure.Integer || e.Type.Bits > 64 })
	switch large := r.exceeds(smallRows); {
	case r.Err() != nil:
		return measure.Value{}
	case r.traits().SortsToCount && (!integers || len(m.Of) > 1) && m.By.IsZero() && !r.planner.direct:
		return duplicatesBySortedHash(r, m, present)
	case !large:
		return minus(r.get(present), r.get(as(distinctInScan, m)))
	case !m.By.IsZero():
		return minus(r.get(present), r.get(as(distinctApart, m)))
	case !integers:
		return duplicatesByHash(r, m)
	}
	switch number := denseNumber(r, m.Of); {
	case r.Err() != nil:
		return measure.Value{}
	case number.IsZero():
		return duplicatesByHash(r, m)
	default:
		m.Of = append([]measure.Expr{number}, m.Of...)
		return minus(r.get(present), r.get(as(distinctDense, m)))
	}
}

// denseNumber gives each key of integers a number of its own, or is absent if the numbers would lie far apart.
func denseNumber(r *reader, key []measure.Expr) measure.Expr {
	lows, spans := make([]measure.Number, len(key)), make([]measure.Number, len(key))
	room, fits := measure.Int(1), true
	for i, part := range key {
		low, high := r.size(r.slice, measure.Of(measure.Min, part)), r.size(r.slice, measure.Of(measure.Max, part))
		lows[i], spans[i] = low, high.Sub(low).Add(measure.Int(1))
		room, fits = room.Mul(spans[i]), fits && high.Finite() && high.Cmp(measure.Int(math.MaxInt64)) <= 0 && low.Cmp(measure.Int(math.MinInt64)) > 0
	}
	if widest := r.size(r.slice, measure.Rows()).Mul(measure.Int(denseSpread)); r.Err() != nil || !fits || room.Cmp(widest) > 0 {
		return measure.Expr{}
	}
	if len(key) == 1 {
		return key[0]
	}
	var number measure.Expr
	for i, part := range key {
		digit := measure.Arithmetic(measure.Node("as_bigint", "", measure.BigInt, part), "-", measure.IntLiteral(lows[i].Int64()))
		if i > 0 {
			digit = measure.Arithmetic(measure.Arithmetic(number, "*", measure.IntLiteral(spans[i].Int64())), "+", digit)
		}
		number = digit
	}
	return measure.Varying(number)
}

// duplicatesBySortedHash sorts hashes, which are quicker to compare than keys, and the keys only if a hash repeats.
func duplicatesBySortedHash(r *reader, m, present measure.Measure) measure.Value {
	hashed := m
	hashed.Of, hashed.Where = []measure.Expr{hashOf(m.Of)}, measure.And(m.Where, measure.NotNull(m.Of...))
	if repeats := minus(r.get(present), r.get(as(distinctInScan, hashed))); r.Err() != nil || repeats.Count() == 0 {
		return repeats
	}
	if len(m.Of) > 1 {
		return minus(r.get(present), r.get(as(distinctApart, m)))
	}
	return minus(r.get(present), r.get(as(distinctInScan, m)))
}

// duplicatesByHash compares real keys only where their hashes repeat: different hashes prove different keys.
func duplicatesByHash(r *reader, m measure.Measure) measure.Value {
	// A key that repeats among the first rows most likely repeats too often for a lookup.
	many := r.varietyOf(hashOf(m.Of), measure.And(m.Where, measure.NotNull(m.Of...))) < varietyRows
	if r.Err() != nil {
		return measure.Value{}
	}
	var repeated measure.Groups
	if !many {
		repeated = r.get(as(repeatedHashes, m)).Groups
		_, many = repeated[measure.NullKey]
	}
	if many {
		return minus(r.get(m.Like(measure.CountOf(measure.NotNull(m.Of...)))), r.get(as(distinctApart, m)))
	}
	if len(repeated) == 0 {
		return measure.Single(measure.Int(0))
	}
	var hashes []measure.Expr
	for _, hash := range slices.Sorted(maps.Keys(repeated)) {
		hashes = append(hashes, measure.Node("hash_literal", hash, measure.BigInt))
	}
	m.Where = measure.And(m.Where, measure.Varying(measure.In(hashOf(m.Of), hashes...)))
	return r.get(as(repeatsApart, m))
}

func hashOf(key []measure.Expr) measure.Expr {
	return measure.Node("hash", "", measure.BigInt, keysOf(key)...)
}

func keysOf(exprs []measure.Expr) []measure.Expr {
	keys := make([]measure.Expr, len(exprs))
	for i, e := range exprs {
		keys[i] = measure.AsKey(e)
	}
	return keys
}

// minus subtracts group by group. A group that b lacks has 0.
func minus(a, b measure.Value) measure.Value {
	groups := make(measure.Groups, len(a.Groups))
	for key, n := range a.Groups {
		groups[key] = n.Sub(measure.Int(b.Groups[key].Int64()))
	}
	return measure.Value{Groups: groups}
}

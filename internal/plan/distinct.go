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
	if large := r.large(); r.Err() != nil {
		return measure.Value{}
	} else if !large {
		return r.get(as(distinctInScan, m))
	}
	return r.get(as(distinctApart, m))
}

// duplicates proves the usual case, in which there are none, more cheaply than a distinct count.
func duplicates(r *reader, m measure.Measure) measure.Value {
	present := m.Like(measure.CountOf(measure.NotNull(m.Of...)))
	r.get(present)
	var span measure.Number
	if key := m.Of[0]; len(m.Of) == 1 && m.By.IsZero() && !r.planner.direct && key.Type.Class == measure.Integer && key.Type.Bits <= 64 {
		low, high := r.size(measure.Of(measure.Min, key)), r.size(measure.Of(measure.Max, key))
		if high.Finite() && high.Cmp(measure.Int(math.MaxInt64)) <= 0 {
			span = high.Sub(low)
		}
	}
	rows := r.size(measure.Rows())
	switch {
	case r.planner.direct:
		return minus(r.get(present), r.get(as(distinctInScan, m)))
	case !rows.Defined():
		return measure.Value{}
	case !r.large() || !m.By.IsZero():
		return minus(r.get(present), distinct(r, m))
	case span.Defined() && span.Cmp(rows.Mul(measure.Int(denseSpread))) <= 0:
		return minus(r.get(present), r.get(as(distinctDense, m)))
	default:
		return duplicatesByHash(r, m)
	}
}

// duplicatesByHash compares real keys only where their hashes repeat: different hashes prove different keys.
func duplicatesByHash(r *reader, m measure.Measure) measure.Value {
	repeated := r.get(as(repeatedHashes, m)).Groups
	if _, many := repeated[measure.NullKey]; many {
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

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
	key := m.Of[0]
	integer := len(m.Of) == 1 && key.Type.Class == measure.Integer && key.Type.Bits <= 64
	switch large := r.exceeds(smallRows); {
	case r.Err() != nil:
		return measure.Value{}
	case r.traits().SortsToCount && !integer && m.By.IsZero() && !r.planner.direct:
		hashed := m
		hashed.Of = []measure.Expr{hashOf(m.Of)}
		hashed.Where = measure.And(m.Where, measure.NotNull(m.Of...))
		if repeats := minus(r.get(present), r.get(as(distinctInScan, hashed))); r.Err() != nil || repeats.Count() == 0 {
			return repeats
		}
		return minus(r.get(present), r.get(as(distinctInScan, m)))
	case !large:
		return minus(r.get(present), r.get(as(distinctInScan, m)))
	case !m.By.IsZero():
		return minus(r.get(present), r.get(as(distinctApart, m)))
	case integer && isDense(r, key):
		return minus(r.get(present), r.get(as(distinctDense, m)))
	case r.Err() != nil:
		return measure.Value{}
	default:
		return duplicatesByHash(r, m)
	}
}

func isDense(r *reader, key measure.Expr) bool {
	low, high := r.size(r.slice, measure.Of(measure.Min, key)), r.size(r.slice, measure.Of(measure.Max, key))
	widest := r.size(r.slice, measure.Rows()).Mul(measure.Int(denseSpread))
	return r.Err() == nil && high.Finite() && high.Cmp(measure.Int(math.MaxInt64)) <= 0 && high.Sub(low).Cmp(widest) <= 0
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

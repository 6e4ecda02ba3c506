// Package stats is the arithmetic behind drift, dynamic thresholds and sampled rules. It is pure: the engine counts,
// and these functions judge the counts.
package stats

import (
	"cmp"
	"math"
	"slices"
)

// Bucket says that Count values lie between Min and Max, both of which occur.
type Bucket struct {
	Min, Max float64
	Count    int64
}

// exact reports whether the bucket's values are all known.
func (b Bucket) exact() bool { return b.Min == b.Max || b.Count <= 2 }

func (b Bucket) width() float64 { return b.Max - b.Min }

func (b Bucket) joined(o Bucket) Bucket {
	return Bucket{min(b.Min, o.Min), max(b.Max, o.Max), b.Count + o.Count}
}

// Summary stands for the finite values of one column in one partition: disjoint buckets in ascending order.
//
// The engine builds it in rounds. The first groups by the fixed grid of GridSteps, and each later one by the Zones of
// the summary so far, until there are none. No step looks at another partition or at the order of the rows, so a
// partition has the same summary whenever it is measured.
type Summary []Bucket

// The first round groups by sign(x) and floor(GridSteps · ln|x|), with |x| held between GridFloor and GridCeiling so
// that the number of buckets is bounded.
const (
	GridSteps   = 512
	GridFloor   = 1e-9
	GridCeiling = 1e18
)

// ExactValues is the number of distinct values up to which a finished summary is exact.
const ExactValues = 1000

// storedBuckets is the size that Compact aims for.
const storedBuckets = 1000

// NewSummary orders the buckets that an engine returned. It joins any that overlap, as they may where the engine's
// logarithm is not monotonic in its last digit.
func NewSummary(buckets []Bucket) Summary {
	sorted := slices.Clone(buckets)
	slices.SortFunc(sorted, func(a, b Bucket) int { return cmp.Compare(a.Min, b.Min) })
	s := sorted[:0]
	for _, b := range sorted {
		b.Min, b.Max = b.Min+0, b.Max+0 // −0 and 0 are one value
		if last := len(s) - 1; last >= 0 && b.Min <= s[last].Max {
			s[last] = s[last].joined(b)
		} else if b.Count > 0 {
			s = append(s, b)
		}
	}
	return s
}

// Count is the number of values.
func (s Summary) Count() (n int64) {
	for _, b := range s {
		n += b.Count
	}
	return n
}

// Exact reports whether every value is known.
func (s Summary) Exact() bool {
	return !slices.ContainsFunc(s, func(b Bucket) bool { return !b.exact() })
}

// fewValues reports whether the column may have no more than ExactValues distinct values.
func (s Summary) fewValues() bool {
	atLeast := len(s)
	for _, b := range s {
		if b.Min < b.Max {
			atLeast++
		}
	}
	return atLeast <= ExactValues
}

// Compact joins neighbours until the summary is small enough to store. It keeps apart what drift values are sensitive
// to: frequent values, the tails, wide gaps, and the buckets that hold a decile or a quartile.
func (s Summary) Compact() Summary {
	if len(s) <= storedBuckets {
		return s
	}
	n, scale := float64(s.Count()), s.Curve().Scale()
	ends := s.ends(n, scale)
	for blur := 1e-7; ; blur *= 1.5 {
		if compact := s.join(n, blur*n*scale, ends); len(compact) <= storedBuckets || blur > 1e12 {
			return compact
		}
	}
}

// ends are the ranks at which the distribution tails off: its two ends, and a few wide gaps between peaks.
func (s Summary) ends(n, scale float64) []float64 {
	ends := []float64{0}
	var before float64
	for i, b := range s {
		if i > 0 && b.Min-s[i-1].Max > scale/4 && min(before-ends[len(ends)-1], n-before) > n/10 {
			ends = append(ends, before)
		}
		before += float64(b.Count)
	}
	return append(ends, n)
}

// join makes buckets whose count times width stays within area.
func (s Summary) join(n, area float64, ends []float64) Summary {
	var out Summary
	var before float64
	open := false
	for _, b := range s {
		after := before + float64(b.Count)
		alone := float64(b.Count) > n*heavyShare/2 || holdsLandmark(before, after, n, 20)
		if before >= ends[1] {
			ends = ends[1:]
		}
		before = after
		if open && !alone {
			both := out[len(out)-1].joined(b)
			count := float64(both.Count)
			tail := min(after-count-ends[0], ends[1]-after)
			if both.exact() || count <= min(n*heavyShare, tail/8) && count*both.width() <= area {
				out[len(out)-1] = both
				continue
			}
		}
		out, open = append(out, b), !alone
	}
	return out
}

// holdsLandmark reports whether the ranks in (before, after] touch a multiple of n/parts.
func holdsLandmark(before, after, n, parts float64) bool {
	return math.Floor((after+1)*parts/n) > math.Floor((before-1)*parts/n)
}

package stats

import (
	"math"
	"slices"
	"sort"
)

// knot is a point of a distribution function: the mass below x, and the mass up to and including it.
type knot struct{ x, below, upTo float64 }

// Curve is a distribution function in counts. It jumps at its knots and is linear between them, so curves need no
// common grid to be pooled or compared.
type Curve []knot

// Curve puts one value at each end of a bucket, and spreads the others evenly.
func (s Summary) Curve() Curve {
	c := make(Curve, 0, 2*len(s))
	var sum float64
	for _, b := range s {
		next := sum + float64(b.Count)
		if b.Min == b.Max {
			c = append(c, knot{b.Min, sum, next})
		} else {
			c = append(c, knot{b.Min, sum, sum + 1}, knot{b.Max, next - 1, next})
		}
		sum = next
	}
	return c
}

// Total is the mass of the whole curve.
func (c Curve) Total() float64 {
	if len(c) == 0 {
		return 0
	}
	return c[len(c)-1].upTo
}

// Constant reports whether the curve holds a single value.
func (c Curve) Constant() bool { return len(c) == 1 }

// knotAt evaluates the curve at x, given the index i of the first knot that is not below x.
func (c Curve) knotAt(i int, x float64) knot {
	switch {
	case i == len(c):
		return knot{x, c.Total(), c.Total()}
	case c[i].x == x:
		return c[i]
	case i == 0:
		return knot{x: x}
	}
	mass := c[i-1].upTo + (c[i].below-c[i-1].upTo)*((x-c[i-1].x)/(c[i].x-c[i-1].x))
	return knot{x, mass, mass}
}

func (c Curve) at(x float64) knot {
	return c.knotAt(sort.Search(len(c), func(i int) bool { return c[i].x >= x }), x)
}

// together visits both curves at every knot of either, in ascending order.
func together(p, q Curve, visit func(a, b knot)) {
	for i, j := 0, 0; i < len(p) || j < len(q); {
		var x float64
		if j == len(q) || i < len(p) && p[i].x <= q[j].x {
			x = p[i].x
		} else {
			x = q[j].x
		}
		visit(p.knotAt(i, x), q.knotAt(j, x))
		if i < len(p) && p[i].x == x {
			i++
		}
		if j < len(q) && q[j].x == x {
			j++
		}
	}
}

// Pool is the curve of all the curves' values together.
func Pool(curves ...Curve) Curve {
	switch len(curves) {
	case 0:
		return nil
	case 1:
		return curves[0]
	}
	p, q := Pool(curves[:len(curves)/2]...), Pool(curves[len(curves)/2:]...)
	sum := make(Curve, 0, len(p)+len(q))
	together(p, q, func(a, b knot) { sum = append(sum, knot{a.x, a.below + b.below, a.upTo + b.upTo}) })
	return sum
}

// ranked is the smallest value with at least the given mass up to it.
func (c Curve) ranked(mass float64) float64 {
	i := min(sort.Search(len(c), func(i int) bool { return c[i].upTo >= mass*(1-1e-14) }), len(c)-1)
	if i == 0 || c[i].below <= mass {
		return c[i].x
	}
	return c[i-1].x + (c[i].x-c[i-1].x)*max(0, (mass-c[i-1].upTo)/(c[i].below-c[i-1].upTo))
}

// Quantile interpolates between ranks, as percentile_cont does. The curve must not be empty.
func (c Curve) Quantile(level float64) float64 {
	rank, fraction := math.Modf(1 + level*(c.Total()-1))
	low := c.ranked(rank)
	return low + fraction*(c.ranked(rank+1)-low)
}

// Scale is what W1 is divided by: the IQR, or 1.349 standard deviations if that is 0.
func (c Curve) Scale() float64 {
	if iqr := c.Quantile(0.75) - c.Quantile(0.25); iqr > 0 || c.Constant() {
		return iqr
	}
	// Moments about the median, in units of the range, neither cancel nor overflow.
	centre, unit := c.Quantile(0.5), c[len(c)-1].x-c[0].x
	var sum, squares float64
	for _, s := range c.stretches() {
		a, b := (s.from-centre)/unit, (s.to-centre)/unit
		sum += s.mass * (a + b) / 2
		squares += s.mass * (a*a + a*b + b*b) / 3
	}
	n := c.Total()
	return 1.349 * unit * math.Sqrt((squares-sum*sum/n)/(n-1))
}

// stretch is mass spread evenly over a range, which may be a single point.
type stretch struct{ from, to, mass float64 }

func (c Curve) stretches() []stretch {
	out := make([]stretch, 0, 2*len(c))
	for i, k := range c {
		if i > 0 && k.below > c[i-1].upTo {
			out = append(out, stretch{c[i-1].x, k.x, k.below - c[i-1].upTo})
		}
		if k.upTo > k.below {
			out = append(out, stretch{k.x, k.x, k.upTo - k.below})
		}
	}
	return out
}

// curveOf joins stretches that are in ascending order and do not overlap.
func curveOf(stretches []stretch) Curve {
	c := make(Curve, 0, len(stretches)+1)
	for _, s := range stretches {
		sum := c.Total()
		if len(c) == 0 || c[len(c)-1].x < s.from {
			c = append(c, knot{s.from, sum, sum})
		}
		if last := &c[len(c)-1]; s.to <= last.x {
			last.upTo += s.mass
		} else {
			c = append(c, knot{s.to, sum + s.mass, sum + s.mass})
		}
	}
	return c
}

// Edges are the inner edges of bins of equal mass: the values at ranks ceil(i·n/bins), with ties merged.
func (c Curve) Edges(bins int) []float64 {
	edges := make([]float64, 0, bins)
	n := c.Total()
	if whole := math.Round(n); math.Abs(n-whole) < 1e-6 {
		n = whole
	}
	for i := 1; i < bins; i++ {
		edges = append(edges, c.ranked(math.Ceil(float64(i)*n/float64(bins))))
	}
	return slices.Compact(edges)
}

// Counts is the mass in each of the bins that the edges make: closed on the right, and open at both ends.
func (c Curve) Counts(edges []float64) []float64 {
	counts := make([]float64, 0, len(edges)+1)
	var before float64
	for _, edge := range edges {
		upTo := c.at(edge).upTo
		counts, before = append(counts, max(0, upTo-before)), upTo
	}
	return append(counts, max(0, c.Total()-before))
}

// Reweighed multiplies the mass in each bin by its factor.
func (c Curve) Reweighed(edges, factors []float64) Curve {
	cuts := make(Curve, len(edges))
	for i, edge := range edges {
		cuts[i].x = edge
	}
	stretches := Pool(c, cuts).stretches()
	for i, s := range stretches {
		stretches[i].mass *= factors[sort.SearchFloat64s(edges, s.to)]
	}
	return curveOf(slices.DeleteFunc(stretches, func(s stretch) bool { return s.mass == 0 }))
}

package stats

import (
	"fmt"
	"math"
	"slices"

	"dqgate/internal/result"
)

// Recompute gives a drift value from its record alone. Rules take their own value from here too, so the two agree.
func Recompute(d result.Drift) (float64, error) {
	if d.Measure == DeltaMiss {
		if err := checkRecord(d, len(d.Bins) > 0); err != nil {
			return 0, err
		}
		return d.Bins[0].Q - d.Bins[0].P, nil // the first bin is NULL
	}
	if !NeedsOrder(d.Measure) {
		known := d.Measure == PSI || d.Measure == KL || d.Measure == JSD
		return Finite(BinnedOf(d).Value(d.Measure)), checkRecord(d, known && len(d.Bins) > 0)
	}
	p, q := recorded(d.BaselineCurve), recorded(d.Curve)
	if err := checkRecord(d, p.Total() > 0 && q.Total() > 0 && (d.Measure != W1 || d.Scale > 0)); err != nil {
		return 0, err
	}
	return Finite(distance(d.Measure, p, q, d.Scale)), nil
}

func checkRecord(d result.Drift, complete bool) error {
	if !complete {
		return fmt.Errorf("the record does not hold what %q is computed from", d.Measure)
	}
	return nil
}

// Finite holds an infinite value at the largest float, which JSON can carry and which breaches every limit.
func Finite(value float64) float64 { return min(max(value, -math.MaxFloat64), math.MaxFloat64) }

// BinnedOf reads the bins of a record.
func BinnedOf(d result.Drift) Binned {
	b := Binned{AlphaP: d.BaselineSmoothing, AlphaQ: d.Smoothing}
	for _, bin := range d.Bins {
		b.P, b.Q = append(b.P, bin.P), append(b.Q, bin.Q)
	}
	return b
}

func distance(measure string, p, q Curve, scale float64) float64 {
	switch measure {
	case W1:
		return Wasserstein(p, q) / scale
	case KS:
		gap, _ := Kolmogorov(p, q)
		return gap
	}
	return Anderson(p, q)
}

func recorded(buckets [][3]float64) Curve {
	stretches := make([]stretch, len(buckets))
	for i, b := range buckets {
		stretches[i] = stretch{b[0], b[1], b[2]}
	}
	return curveOf(stretches)
}

// shapeCells is how many cells a record keeps to show the shape of a distribution.
const shapeCells = 20

// Record reduces two curves to a few points each, chosen so that w1, ks or ad has the same value on them. The curves
// stand for samples of n and m values.
func Record(measure string, p, q Curve, n, m float64) (baseline, current [][3]float64) {
	if measure == W1 {
		return quantileMeans(p, q, n, m)
	}
	var cuts []float64
	if measure == KS {
		_, at := Kolmogorov(p, q)
		cuts = slices.Concat(p.Edges(shapeCells), q.Edges(shapeCells), []float64{at})
	} else if together(p, q, func(a, _ knot) { cuts = append(cuts, a.x) }); len(cuts) > ExactValues {
		cuts = slices.Concat(p.Edges(ExactValues/4), q.Edges(ExactValues/4), tails(p), tails(q))
	}
	cuts = append(cuts, max(p[len(p)-1].x, q[len(q)-1].x))
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	return points(p, cuts, n), points(q, cuts, m)
}

// tails are values ever closer to both ends, where ad puts its weight.
func tails(c Curve) (cuts []float64) {
	for rank := 1.0; rank < c.Total()/100; rank *= 2 {
		cuts = append(cuts, c.ranked(rank), c.ranked(c.Total()-rank))
	}
	return cuts
}

// points moves the mass between two cuts to the later one.
func points(c Curve, cuts []float64, size float64) (out [][3]float64) {
	for i, count := range c.Counts(cuts)[:len(cuts)] {
		if count > 0 {
			out = append(out, [3]float64{cuts[i], cuts[i], count * (size / c.Total())})
		}
	}
	return out
}

// quantileMeans cuts both curves at the same levels, among them every level at which their quantile functions cross,
// and puts each cell's mass at its mean. W1 is the area between the quantile functions, so that keeps it.
func quantileMeans(p, q Curve, n, m float64) (baseline, current [][3]float64) {
	// Means are taken from a nearby origin, or values such as 1e9 ± 0.01 would lose their digits.
	origin := p.Quantile(0.5)
	var mass, sumP, sumQ, side float64
	flush := func() {
		if mass > 0 {
			a, b := origin+sumP/mass, origin+sumQ/mass
			baseline, current = append(baseline, [3]float64{a, a, mass * n}), append(current, [3]float64{b, b, mass * m})
		}
		mass, sumP, sumQ, side = 0, 0, 0, 0
	}
	add := func(share, meanP, meanQ float64) {
		if (meanP-meanQ)*side < 0 || mass >= 1.0/shapeCells {
			flush()
		}
		if meanP != meanQ {
			side = math.Copysign(1, meanP-meanQ)
		}
		mass, sumP, sumQ = mass+share, sumP+share*meanP, sumQ+share*meanQ
	}
	var level, fromP, fromQ float64
	together(p.inverse(origin), q.inverse(origin), func(a, b knot) {
		if share, before, after := a.x-level, fromP-fromQ, a.below-b.below; before*after < 0 {
			part := before / (before - after)
			crossing := fromP + part*(a.below-fromP)
			add(share*part, (fromP+crossing)/2, (fromQ+crossing)/2)
			add(share*(1-part), (crossing+a.below)/2, (crossing+b.below)/2)
		} else if share > 0 {
			add(share, (fromP+a.below)/2, (fromQ+b.below)/2)
		}
		level, fromP, fromQ = a.x, a.upTo, b.upTo
	})
	flush()
	return baseline, current
}

// inverse is the quantile function less origin, as a curve over the levels from 0 to 1.
func (c Curve) inverse(origin float64) Curve {
	out := make(Curve, 0, 2*len(c))
	for _, k := range c {
		for _, mass := range [2]float64{k.below, k.upTo} {
			if level := min(mass/c.Total(), 1); len(out) > 0 && level <= out[len(out)-1].x {
				out[len(out)-1].upTo = k.x - origin
			} else {
				out = append(out, knot{level, k.x - origin, k.x - origin})
			}
		}
	}
	return out
}

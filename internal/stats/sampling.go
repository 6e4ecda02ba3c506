package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// Tally counts sampled rows that were each drawn with probability 1/w: their number, Σw and Σw².
type Tally struct{ Rows, Weight, Squares float64 }

// Plus is the tally of both sets of rows.
func (t Tally) Plus(o Tally) Tally {
	return Tally{t.Rows + o.Rows, t.Weight + o.Weight, t.Squares + o.Squares}
}

// Minus is the tally of the rows that are not among some of them.
func (t Tally) Minus(some Tally) Tally {
	return Tally{max(0, t.Rows-some.Rows), max(0, t.Weight-some.Weight), max(0, t.Squares-some.Squares)}
}

// variance is the sampling variance of Weight. A row that was certain to be drawn adds none.
func (t Tally) variance() float64 { return max(0, t.Squares-t.Weight) }

// Size is the number of independent, equally weighted rows that the sample is worth as evidence on the process that
// wrote the partition (Kish).
func (t Tally) Size() float64 { return t.Weight * t.Weight / max(t.Squares, 1) }

// Precision is the number of such rows that the sample is worth as evidence on the partition itself. It is infinite
// when every row was drawn.
func (t Tally) Precision() float64 { return t.Weight * t.Weight / t.variance() }

// Share is the estimated share of a partition's rows that have some property, and the Size of the simple random sample
// that would estimate it as well.
type Share struct{ Value, Size float64 }

// EstimateShare estimates the share of all rows that are hits.
func EstimateShare(hits, all Tally) Share {
	p := hits.Weight / all.Weight
	variance := ((1-p)*(1-p)*hits.variance() + p*p*(all.variance()-hits.variance())) / (all.Weight * all.Weight)
	if p == 0 || p == 1 || variance <= 0 {
		return Share{p, all.Precision()}
	}
	return Share{p, p * (1 - p) / variance}
}

// BelowP is the one-sided p-value of the claim that the true share is at least level, by the exact binomial test.
func (s Share) BelowP(level float64) float64 {
	switch {
	case math.IsInf(s.Size, 1) && s.Value < level:
		return 0
	case math.IsInf(s.Size, 1) || s.Value >= 1:
		return 1
	}
	hits := s.Value * s.Size
	return mathext.RegIncBeta(s.Size-hits, hits+1, 1-level)
}

// AboveP is the one-sided p-value of the claim that the true share is at most level.
func (s Share) AboveP(level float64) float64 { return Share{1 - s.Value, s.Size}.BelowP(1 - level) }

// QuantileBounds are the order statistics of a sample that lie below, and above, the true quantile with probability
// 1 − alpha each. A sample too small to give a bound has an infinite one.
func QuantileBounds(c Curve, level, size, alpha float64) (low, high float64) {
	if math.IsInf(size, 1) {
		return c.Quantile(level), c.Quantile(level)
	}
	// rejected counts the numbers of hits that are too few for a share of level.
	rejected := func(level float64) float64 {
		return float64(sort.Search(int(size), func(hits int) bool {
			return Share{float64(hits) / size, size}.BelowP(level) >= alpha
		}))
	}
	low, high = math.Inf(-1), math.Inf(1)
	row := c.Total() / size
	if rank := rejected(level); rank > 0 {
		low = c.ranked((rank - 0.5) * row)
	}
	if rank := rejected(1 - level); rank > 0 {
		high = c.ranked(c.Total() - (rank-0.5)*row)
	}
	return low, high
}

// Plausible are true values that a sampled drift value may stand for, in ascending order (the basic bootstrap).
type Plausible []float64

// Low is the bound that the true value exceeds with probability 1 − alpha.
func (p Plausible) Low(alpha float64) float64 {
	return p[max(0, int(math.Ceil(alpha*float64(len(p)+1)))-2)]
}

// PValue is the one-sided p-value of the claim that the true value is at most limit.
func (p Plausible) PValue(limit float64) float64 {
	return float64(sort.Search(len(p), func(i int) bool { return p[i] > limit })+1) / float64(len(p)+1)
}

const replicates = 399

// bootstrap draws both sides' shares again and again, as samples of the given precisions. For each draw, stray gives
// the measure and what it should have been; value is taken to be off by as much. The seed is fixed, so a rerun gives
// the same interval.
func bootstrap(measure string, value float64, p, q []float64, n, m float64, stray func(p, q []float64) (got, want float64)) Plausible {
	random := rand.New(rand.NewPCG(1, 2))
	values := make(Plausible, replicates)
	for i := range values {
		got, want := stray(redraw(random, p, n), redraw(random, q, m))
		got, want = Finite(got), Finite(want)
		switch measure {
		case PSI, KL, JSD:
			// The error of a divergence grows with its square root.
			root := max(0, math.Sqrt(value)-(math.Sqrt(got)-math.Sqrt(want)))
			values[i] = Finite(root * root)
		case W1, KS:
			values[i] = max(0, value-(got-want))
		default:
			values[i] = value - (got - want)
		}
	}
	slices.Sort(values)
	return values
}

func redraw(random *rand.Rand, shares []float64, size float64) []float64 {
	if math.IsInf(size, 1) {
		return shares
	}
	counts, drawn := make([]float64, len(shares)), false
	for i, share := range shares {
		if mean := share * size; mean > 30 {
			counts[i] = max(0, mean+math.Sqrt(mean)*random.NormFloat64())
		} else if mean > 0 {
			counts[i] = distuv.Poisson{Lambda: mean, Src: random}.Rand()
		}
		drawn = drawn || counts[i] > 0
	}
	if !drawn {
		return shares
	}
	return Shares(counts)
}

// Plausible resamples psi, kl or jsd on fixed bins, or delta_miss on bins whose first is NULL. n and m are the
// precisions of the two samples.
func (b Binned) Plausible(measure string, value, n, m float64) Plausible {
	of := func(p, q []float64) float64 {
		if measure == DeltaMiss {
			return q[0] - p[0]
		}
		return Binned{p, q, b.AlphaP, b.AlphaQ}.Value(measure)
	}
	want := of(b.P, b.Q)
	return bootstrap(measure, value, b.P, b.Q, n, m, func(p, q []float64) (float64, float64) { return of(p, q), want })
}

// PlausibleOf resamples two curves and applies of, which computes the measure, to each draw. The error in the baseline's
// deciles and IQR is thus included. n and m are the precisions of the two samples.
func PlausibleOf(measure string, value float64, p, q Curve, n, m float64, of func(p, q Curve) float64) Plausible {
	cells := 30
	if measure == KS {
		cells = 160
	}
	cellsP, sharesP := p.coarse(cells)
	cellsQ, sharesQ := q.coarse(cells)
	rebuild := func(cells []stretch, shares []float64, total float64) Curve {
		for i := range cells {
			cells[i].mass = shares[i] * total
		}
		return curveOf(cells)
	}
	p, q = rebuild(cellsP, sharesP, p.Total()), rebuild(cellsQ, sharesQ, q.Total())
	want := of(p, q)
	return bootstrap(measure, value, sharesP, sharesQ, n, m, func(a, b []float64) (float64, float64) {
		drawnP, drawnQ := rebuild(cellsP, a, p.Total()), rebuild(cellsQ, b, q.Total())
		if measure == KS {
			// A largest gap is found where the noise is largest, so it is compared with the true gap just there.
			gap, at := Kolmogorov(drawnP, drawnQ)
			return gap, math.Abs(p.at(at).upTo/p.Total() - q.at(at).upTo/q.Total())
		}
		return of(drawnP, drawnQ), want
	})
}

// coarse cuts the curve into few cells, with finer ones in the tails, and gives each cell's share.
func (c Curve) coarse(parts int) (cells []stretch, shares []float64) {
	cuts := slices.Concat(c.Edges(parts), tails(c), []float64{c[0].x, c[len(c)-1].x})
	slices.Sort(cuts)
	var few Curve
	for _, x := range slices.Compact(cuts) {
		few = append(few, c.at(x))
	}
	cells = few.stretches()
	for _, cell := range cells {
		shares = append(shares, cell.mass)
	}
	return cells, Shares(shares)
}

// Distance is w1, ks or ad between curves that stand for samples of n and m values.
func Distance(measure string, p, q Curve, n, m float64) float64 {
	if measure == AD {
		return Anderson(p.Reweighed(nil, []float64{n / p.Total()}), q.Reweighed(nil, []float64{m / q.Total()}))
	}
	return distance(measure, p, q, p.Scale())
}

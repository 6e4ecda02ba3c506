package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// The drift measures.
const (
	PSI       = "psi"
	KL        = "kl"
	JSD       = "jsd"
	W1        = "w1"
	KS        = "ks"
	AD        = "ad"
	DeltaMiss = "delta_miss"
)

// NeedsOrder reports whether a measure compares distribution functions, and so has no meaning for categories.
func NeedsOrder(measure string) bool { return measure == W1 || measure == KS || measure == AD }

// Wasserstein is the area between two distribution functions, in the column's own unit.
func Wasserstein(p, q Curve) float64 {
	n, m := p.Total(), q.Total()
	var area, x, gap float64
	first := true
	together(p, q, func(a, b knot) {
		if next := a.below/n - b.below/m; !first {
			height := math.Abs(gap) + math.Abs(next)
			if gap*next < 0 {
				height = (gap*gap + next*next) / height
			}
			area += height / 2 * (a.x - x)
		}
		x, gap, first = a.x, a.upTo/n-b.upTo/m, false
	})
	return area
}

// Kolmogorov is the largest gap between two distribution functions, and a value at which it occurs.
func Kolmogorov(p, q Curve) (gap, at float64) {
	n, m := p.Total(), q.Total()
	at = p[0].x
	together(p, q, func(a, b knot) {
		if d := math.Abs(a.below/n - b.below/m); d > gap+1e-15 {
			gap, at = d, math.Nextafter(a.x, math.Inf(-1))
		}
		if d := math.Abs(a.upTo/n - b.upTo/m); d > gap {
			gap, at = d, a.x
		}
	})
	return gap, at
}

// KolmogorovP is the asymptotic p-value of a gap between samples of n and m values, with Stephens's correction.
func KolmogorovP(gap, n, m float64) float64 {
	root := math.Sqrt(n * m / (n + m))
	lambda := (root + 0.12 + 0.11/root) * gap
	if lambda < 0.2 {
		return 1
	}
	var p float64
	for k, sign := 1.0, 2.0; k <= 40; k, sign = k+1, -sign {
		p += sign * math.Exp(-2*k*k*lambda*lambda)
	}
	return min(max(p, 0), 1)
}

// Anderson is the standardised two-sample Anderson–Darling statistic with midranks (Scholz and Stephens, 1987). It
// takes the mass between two knots as tied at the later one.
func Anderson(p, q Curve) float64 {
	n, m := p.Total(), q.Total()
	all := n + m
	var sum, beforeP, before float64
	together(p, q, func(a, b knot) {
		upTo := a.upTo + b.upTo
		tied, midrank, midrankP := upTo-before, (before+upTo)/2, (beforeP+a.upTo)/2
		if spread := midrank*(all-midrank) - all*tied/4; spread > 1e-9*all {
			gap := all*midrankP - n*midrank
			sum += tied * gap * gap / spread
		}
		beforeP, before = a.upTo, upTo
	})
	statistic := (all - 1) / (all * all) * (1/n + 1/m) * sum
	return (statistic - 1) / math.Sqrt(andersonVariance(n, m))
}

// andersonLimit is the variance of the statistic for large samples.
const andersonLimit = 2 * (math.Pi*math.Pi - 9) / 3

func andersonVariance(n, m float64) float64 {
	all := math.Round(n + m)
	if all < 4 {
		return andersonLimit
	}
	inverses, h := 1/n+1/m, mathext.Digamma(all)-mathext.Digamma(1)
	// The paper's double sum g equals the sum of 1/i² to N−1, less 2h/N.
	g := math.Pi*math.Pi/6 - mathext.Zeta(2, all) - 2*h/all
	a := 4*g - 6 + (10-6*g)*inverses
	b := 4*(2*g-4) + 16*h + (2*g-14*h-4)*inverses - 8*h + 4*g - 6
	c := 4*(6*h+2*g-2) + 2*(4*h-4*g+6) + (2*h-6)*inverses + 4*h
	d := 4*(2*h+6) - 8*h
	return (((a*all+b)*all+c)*all + d) / ((all - 1) * (all - 2) * (all - 3))
}

// AndersonP is the asymptotic p-value of a standardised statistic, by the approximation of Marsaglia and Marsaglia (2004).
func AndersonP(standardised float64) float64 {
	z := 1 + standardised*math.Sqrt(andersonLimit)
	switch {
	case z <= 0:
		return 1
	case z < 2:
		series := 2.00012 + (0.247105-(0.0649821-(0.0347962-(0.011672-0.00168691*z)*z)*z)*z)*z
		return 1 - math.Exp(-1.2337141/z)/math.Sqrt(z)*series
	}
	return -math.Expm1(-math.Exp(1.0776 - (2.30695-(0.43424-(0.082433-(0.008056-0.0003146*z)*z)*z)*z)*z))
}

package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"dqgate/internal/result"
	"gonum.org/v1/gonum/floats"
)

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestKnownValues(t *testing.T) {
	even := slices.Repeat([]float64{0.1}, 10)
	b := Binned{P: even, Q: slices.Concat([]float64{0.05}, even[:8], []float64{0.15})}
	near(t, "psi", b.Value(PSI), 0.0549306, 1e-7)
	near(t, "jsd", b.Value(JSD), 0.0097590, 1e-7)
	if moved := b.Moved(3); !slices.Equal(moved, []int{0, 9}) {
		t.Errorf("moved %v", moved)
	}
	near(t, "w1", Wasserstein(curve(t, 0, 1, 3), curve(t, 5, 6, 8)), 5, 1e-12)
	span := func(n int, from, to float64) Curve { return curve(t, floats.Span(make([]float64, n), from, to)...) }
	near(t, "ks", fromRecord(t, KS, span(100, 1, 100), span(110, 21.1, 120.1)), 232.0/1100, 1e-12)
	ad := fromRecord(t, AD, span(100, 1, 100), span(100, 7, 106))
	near(t, "ad", ad, 0.63892, 1e-5)
	near(t, "p of ad", AndersonP(ad), 0.18, 0.005)
	near(t, "p of ks", KolmogorovP(1.358*math.Sqrt(2e-6), 1e6, 1e6), 0.05, 0.001)
	near(t, "p of two shares", ProportionsP(0.1, 0.2, 100, 100), 0.0477, 0.0001)
}

func TestCriticalPSI(t *testing.T) {
	for _, c := range []struct{ n, m, psi float64 }{{100, 100, 0.338}, {400, 400, 0.085}, {200, 1000, 0.102}} {
		// Smoothing pulls shares towards 0.1, so it is undone here to reach the critical value after it.
		b := Binned{P: slices.Repeat([]float64{0.1}, 10), AlphaP: Smoothing(c.n), AlphaQ: Smoothing(c.m)}
		for d := 0.0; len(b.Q) == 0 || b.Value(PSI) < c.psi; d += 1e-5 {
			b.Q = slices.Repeat([]float64{0.1 - d, 0.1 + d}, 5)
		}
		near(t, "p", b.PValue(c.n, c.m), 0.05, 0.002)
	}
}

func TestSparseBinsKeepTheTestHonest(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	draw := func(n int) []float64 {
		counts := make([]float64, 101)
		for range n {
			counts[min(int(r.ExpFloat64()*15), 100)]++
		}
		return Shares(counts)
	}
	alarms := 0
	for range 500 {
		if (Binned{P: draw(1000), Q: draw(150)}).PValue(1000, 150) < 0.05 {
			alarms++
		}
	}
	if alarms > 40 {
		t.Errorf("%d of 500 equal distributions differ significantly", alarms)
	}
	if p := (Binned{P: []float64{1, 0}, Q: []float64{0.7, 0.3}}).PValue(1e6, 100); p > 1e-6 {
		t.Errorf("a new category has p = %v", p)
	}
}

func TestRobustFactorsDiscountAnIncident(t *testing.T) {
	counts := [][]float64{{50, 50}, {51, 49}, {49, 51}, {52, 48}, {95, 5}}
	factors := RobustFactors(counts)
	weight := 3.5 / (0.44 / (1.4826 * 0.01))
	var first, all float64
	for k, row := range counts {
		first, all = first+row[0]*factors[k][0], all+floats.Dot(row, factors[k])
	}
	near(t, "total", all, 500, 1e-9)
	near(t, "share", first/all, (2.02+0.95*weight)/(4+weight), 1e-9)

	halved := curve(t, 1, 2, 3, 4).Reweighed([]float64{2}, []float64{1, 0.5})
	if got := halved.Counts([]float64{2}); !slices.Equal(got, []float64{2, 1}) {
		t.Errorf("reweighed counts %v", got)
	}
}

func TestAndersonOfManyValuesIsClose(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	normal := shapes()[0]
	p, q := normal.sample(r, 20000, 0), normal.sample(r, 20000, 0.05)
	raw := func(values []float64) Curve {
		return NewSummary(groupBy(values, func(x float64) ([2]float64, bool) { return [2]float64{x}, true })).Curve()
	}
	want := Anderson(raw(p), raw(q))
	near(t, "ad", fromRecord(t, AD, curve(t, p...), curve(t, q...)), want, 0.02*want)
}

func TestRecompute(t *testing.T) {
	got, err := Recompute(result.Drift{Measure: DeltaMiss, Bins: []result.Bin{{P: 0.01, Q: 0.1}, {P: 0.99, Q: 0.9}}})
	if near(t, "delta_miss", got, 0.09, 1e-12); err != nil {
		t.Error(err)
	}
	for _, measure := range []string{PSI, W1, KS, AD, DeltaMiss, "other"} {
		if _, err := Recompute(result.Drift{Measure: measure}); err == nil {
			t.Errorf("an empty record of %s gave a value", measure)
		}
	}
}

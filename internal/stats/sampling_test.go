package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

// expectRate checks how often a rule exactly at its limit blocked, which is also how often its interval missed.
func expectRate(t *testing.T, what string, blocked, trials int, low, high float64) {
	t.Helper()
	rate := float64(blocked) / float64(trials)
	if t.Logf("%s: %.3f", what, rate); rate < low || rate > high {
		t.Errorf("%s in %.1f%% of trials, want about 5%%", what, 100*rate)
	}
}

func TestSampledQuantileAtItsLimit(t *testing.T) {
	// The slow rows are mostly in the small stratum.
	strata := []struct{ rows, mean float64 }{{36000, 10}, {4000, 40}}
	for name, weights := range map[string][2]int{"random": {16, 16}, "stratified": {30, 4}} {
		r := rand.New(rand.NewPCG(7, 8))
		var rows [2][]float64
		var everything []Bucket
		for h, s := range strata {
			for range int(s.rows) {
				x := s.mean * r.ExpFloat64()
				rows[h], everything = append(rows[h], x), append(everything, Bucket{x, x, 1})
			}
		}
		const level, trials = 0.95, 600
		limit := NewSummary(everything).Curve().Quantile(level)
		var blocked, above, below int
		for range trials {
			var within, all Tally
			var drawn []Bucket
			for h, w := range weights {
				count := func(tally *Tally) {
					*tally = Tally{tally.Rows + 1, tally.Weight + float64(w), tally.Squares + float64(w*w)}
				}
				for _, x := range rows[h] {
					if r.IntN(w) == 0 {
						drawn = append(drawn, Bucket{x, x, int64(w)})
						if count(&all); x <= limit {
							count(&within)
						}
					}
				}
			}
			share := EstimateShare(within, all)
			if share.BelowP(level) < 0.05 {
				blocked++
			}
			if low, high := QuantileBounds(NewSummary(drawn).Curve(), level, share.Size, 0.05); low > limit {
				above++
			} else if high < limit {
				below++
			}
		}
		expectRate(t, name+" blocks", blocked, trials, 0.02, 0.07)
		expectRate(t, name+" lower bound misses", above, trials, 0.02, 0.07)
		expectRate(t, name+" upper bound misses", below, trials, 0.02, 0.07)
	}
}

func TestSampleTooSmallOrWhole(t *testing.T) {
	c := curve(t, 1, 2, 3, 4, 5)
	if _, high := QuantileBounds(c, 0.99, 5, 0.05); !math.IsInf(high, 1) {
		t.Errorf("five values bound p99 at %v", high)
	}
	whole := EstimateShare(Tally{4, 4, 4}, Tally{5, 5, 5})
	if low, high := QuantileBounds(c, 0.5, whole.Size, 0.05); low != 3 || high != 3 || whole.BelowP(0.9) != 0 || whole.AboveP(0.9) != 1 {
		t.Errorf("a sample of every row is uncertain: %v, %v, %v", whole, low, high)
	}
}

func TestSampledDriftAtItsLimit(t *testing.T) {
	const n, trials = 1500, 200
	r := rand.New(rand.NewPCG(9, 10))
	normal := shapes()[0]
	psi := func(p, q Curve) float64 {
		edges := p.Edges(10)
		return Binned{Shares(p.Counts(edges)), Shares(q.Counts(edges)), Smoothing(n), Smoothing(n)}.Value(PSI)
	}
	measures := map[string]func(p, q Curve) float64{
		PSI: psi,
		W1:  func(p, q Curve) float64 { return Distance(W1, p, q, n, n) },
		KS:  func(p, q Curve) float64 { return Distance(KS, p, q, n, n) },
	}
	limits := map[string]float64{PSI: 0.2395, W1: 0.5 / 1.349, KS: 0.1974} // of a shift by half a standard deviation
	missed := map[string]int{}
	for range trials {
		p, q := curve(t, normal.sample(r, n, 0)...), curve(t, normal.sample(r, n, 0.5)...)
		for name, value := range measures {
			if PlausibleOf(name, value(p, q), p, q, n, n, value).Low(0.05) > limits[name] {
				missed[name]++
			}
		}
	}
	for name := range measures {
		expectRate(t, name+" blocks", missed[name], trials, 0.015, 0.085)
	}

	truth := Binned{P: []float64{0.02, 0.58, 0.3, 0.1}, Q: []float64{0.07, 0.38, 0.35, 0.2}}
	for measure, limit := range map[string]float64{PSI: truth.Value(PSI), JSD: truth.Value(JSD), DeltaMiss: 0.05} {
		blocked := 0
		for range 5 * trials {
			b := Binned{redraw(r, truth.P, n), redraw(r, truth.Q, n), Smoothing(n), Smoothing(n)}
			value := b.Q[0] - b.P[0]
			if measure != DeltaMiss {
				value = b.Value(measure)
			}
			if b.Plausible(measure, value, n, n).PValue(limit) < 0.05 {
				blocked++
			}
		}
		expectRate(t, measure+" of categories blocks", blocked, 5*trials, 0.025, 0.07)
	}
}

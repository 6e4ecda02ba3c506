package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"

	"dqgate/internal/result"
	"gonum.org/v1/gonum/stat"
)

// groupBy does what the engine does in one round.
func groupBy(values []float64, key func(x float64) (k [2]float64, wanted bool)) (buckets []Bucket) {
	index := map[[2]float64]int{}
	for _, x := range values {
		if k, wanted := key(x); !wanted {
			continue
		} else if i, ok := index[k]; ok {
			buckets[i] = buckets[i].joined(Bucket{x, x, 1})
		} else {
			index[k], buckets = len(buckets), append(buckets, Bucket{x, x, 1})
		}
	}
	return buckets
}

func summarise(t testing.TB, values []float64) (s Summary, rounds int) {
	s = NewSummary(groupBy(values, func(x float64) ([2]float64, bool) {
		if x == 0 {
			return [2]float64{}, true
		}
		return [2]float64{math.Copysign(1, x), math.Floor(GridSteps * math.Log(min(max(math.Abs(x), GridFloor), GridCeiling)))}, true
	}))
	for rounds = 1; ; rounds++ {
		zones := s.Zones()
		if len(zones) == 0 {
			return s.Compact(), rounds
		}
		if rounds == 20 {
			t.Fatalf("still %d zones after %d rounds", len(zones), rounds)
		}
		s = s.Split(zones, groupBy(values, func(x float64) ([2]float64, bool) {
			for i, z := range zones {
				if z.Low <= x && x <= z.High {
					if z.Log {
						x = math.Log(math.Abs(x))
					}
					return [2]float64{float64(i), math.Floor((x - z.Origin) / z.Span * float64(z.Pieces))}, true
				}
			}
			return [2]float64{}, false
		}))
	}
}

func curve(t testing.TB, values ...float64) Curve {
	s, _ := summarise(t, values)
	return s.Curve()
}

// shape draws a value; shift moves the distribution by about that many of its own spreads.
type shape struct {
	name   string
	rounds int
	draw   func(r *rand.Rand, shift float64) float64
}

func shapes() []shape {
	return []shape{
		{"normal", 1, func(r *rand.Rand, d float64) float64 { return r.NormFloat64() + d }},
		{"exponential", 1, func(r *rand.Rand, d float64) float64 { return 40 * r.ExpFloat64() * (1 + d) }},
		{"skewed", 2, func(r *rand.Rand, d float64) float64 { return math.Exp(2.5*r.NormFloat64() + d) }},
		{"heavy-tailed", 2, func(r *rand.Rand, d float64) float64 { return r.NormFloat64()/r.NormFloat64() + d }},
		{"offset", 3, func(r *rand.Rand, d float64) float64 { return 1e9 + 0.01*(2*r.Float64()-1+d) }},
		{"times", 3, func(r *rand.Rand, d float64) float64 { return 1.8e9 + math.Floor(86400*(r.Float64()+d)) }},
		{"zero-inflated", 2, func(r *rand.Rand, d float64) float64 { return max(0, r.NormFloat64()-0.66+d) }},
		{"mostly zero", 2, func(r *rand.Rand, d float64) float64 { return 100 * max(0, r.NormFloat64()-1.2+d) }},
		{"two-peaked", 3, func(r *rand.Rand, d float64) float64 { return r.NormFloat64() + d + 1000*float64(r.IntN(2)) }},
		{"far peak", 3, func(r *rand.Rand, d float64) float64 { return r.NormFloat64() + d + 1e6*float64(r.IntN(5)/4) }},
		{"spike", 4, func(r *rand.Rand, d float64) float64 { return 5 + (r.NormFloat64()+d)*float64(min(r.IntN(3), 1)) }},
		{"cents", 2, func(r *rand.Rand, d float64) float64 { return math.Round(100*math.Exp(1+r.NormFloat64()+d)) / 100 }},
		{"tiny", 4, func(r *rand.Rand, d float64) float64 { return math.Exp(-200 * r.Float64() * (1 + d)) }},
		{"discrete", 2, func(r *rand.Rand, d float64) float64 { return math.Floor(1000 * math.Pow(r.Float64(), 1+d)) }},
		{"discrete offset", 3, func(r *rand.Rand, d float64) float64 { return 1e12 + math.Floor(900*math.Pow(r.Float64(), 1+d)) }},
		{"rounding twins", 4, func(r *rand.Rand, d float64) float64 {
			return math.Ceil(90*math.Pow(r.Float64(), 1+d)) * (1 + float64(r.IntN(2))*0x1p-52)
		}},
	}
}

func (s shape) sample(r *rand.Rand, n int, shift float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = s.draw(r, shift)
	}
	return values
}

// exactDrift computes from sorted raw values, and shares no code with the curves.
func exactDrift(p, q []float64) map[string]float64 {
	n, m := float64(len(p)), float64(len(q))
	upTo := func(values []float64, x float64) float64 {
		return float64(sort.Search(len(values), func(i int) bool { return values[i] > x }))
	}
	var ks, area float64
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(p, q))))
	for i, x := range all[:len(all)-1] {
		gap := math.Abs(upTo(p, x)/n - upTo(q, x)/m)
		ks, area = max(ks, gap), area+gap*(all[i+1]-x)
	}
	quantile := func(level float64) float64 {
		i, f := math.Modf(level * (n - 1))
		return p[int(i)] + f*(p[int(i)+1]-p[int(i)])
	}
	scale := quantile(0.75) - quantile(0.25)
	if scale == 0 {
		scale = 1.349 * stat.StdDev(p, nil)
	}
	var a, b []float64
	for i, before := 1, math.Inf(-1); i <= 10; i++ {
		edge := math.Inf(1)
		if i < 10 {
			edge = p[(i*len(p)+9)/10-1]
		}
		if x, y := upTo(p, edge)-upTo(p, before), upTo(q, edge)-upTo(q, before); x+y > 0 {
			a, b = append(a, x), append(b, y)
		}
		before = edge
	}
	for i := range a {
		a[i], b[i] = (a[i]+0.5)/(n+0.5*float64(len(a))), (b[i]+0.5)/(m+0.5*float64(len(a)))
	}
	kl := stat.KullbackLeibler(a, b)
	return map[string]float64{KS: ks, W1: area / scale, KL: kl, PSI: kl + stat.KullbackLeibler(b, a), JSD: stat.JensenShannon(a, b) / math.Ln2}
}

// fromRecord computes a value the way a rule does.
func fromRecord(t testing.TB, measure string, p, q Curve) float64 {
	n, m := p.Total(), q.Total()
	d := result.Drift{Measure: measure, Scale: p.Scale(), BaselineSmoothing: Smoothing(n), Smoothing: Smoothing(m)}
	if NeedsOrder(measure) {
		d.BaselineCurve, d.Curve = Record(measure, p, q, n, m)
		if size := len(d.Curve); measure != AD && size > 400 {
			t.Errorf("%s: the record holds %d points", measure, size)
		}
	}
	a, b := Shares(p.Counts(p.Edges(10))), Shares(q.Counts(p.Edges(10)))
	for i := range a {
		d.Bins = append(d.Bins, result.Bin{P: a[i], Q: b[i]})
	}
	value, err := Recompute(d)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestDriftStaysWithinItsErrorBounds(t *testing.T) {
	relative := map[string]float64{W1: 0.01, PSI: 0.03, KL: 0.03, JSD: 0.03}
	for seed, s := range shapes() {
		for _, size := range []struct{ days, rows int }{{1, 40000}, {5, 3000}} {
			t.Run(fmt.Sprint(s.name, size), func(t *testing.T) {
				r := rand.New(rand.NewPCG(uint64(seed), uint64(size.rows)))
				var baseline []float64
				var days []Curve
				for day := range size.days {
					values := s.sample(r, size.rows, 0.02*float64(day))
					summary, rounds := summarise(t, values)
					if size.days == 1 && rounds > s.rounds || len(summary) > 1500 {
						t.Errorf("%d rounds and %d buckets", rounds, len(summary))
					}
					var stored Summary
					if text, _ := summary.MarshalText(); stored.UnmarshalText(text) != nil || !slices.Equal(stored, summary) || len(text) > 40000 {
						t.Errorf("the summary did not come back from its %d bytes", len(text))
					}
					slices.Sort(values)
					if sorted, _ := summarise(t, values); !slices.Equal(sorted, summary) {
						t.Error("the order of the rows changed the summary")
					}
					baseline, days = append(baseline, values...), append(days, summary.Curve())
				}
				slices.Sort(baseline)
				for _, shift := range []float64{0, 0.1, 0.7, 3} {
					today := slices.Sorted(slices.Values(s.sample(r, size.rows, shift)))
					few := len(slices.Compact(slices.Sorted(slices.Values(slices.Concat(baseline, today))))) <= ExactValues
					p, q := Pool(days...), curve(t, today...)
					for measure, want := range exactDrift(baseline, today) {
						bound := max(0.005, relative[measure]*want)
						if few {
							bound = 1e-6 * max(want, 1)
						}
						if got := fromRecord(t, measure, p, q); !(math.Abs(got-want) <= bound) {
							t.Errorf("shift %v: %s = %v, want %v within %v", shift, measure, got, want, bound)
						}
					}
				}
			})
		}
	}
}

func TestConstantAndExtremeColumns(t *testing.T) {
	constant := curve(t, slices.Repeat([]float64{7}, 500)...)
	if !constant.Constant() || constant.Scale() != 0 || fromRecord(t, KS, constant, constant) != 0 || fromRecord(t, PSI, constant, constant) != 0 {
		t.Errorf("constant column: %v", constant)
	}
	if got := fromRecord(t, KS, constant, curve(t, 7, 7, 7, 8)); got != 0.25 {
		t.Errorf("ks = %v", got)
	}
	extremes := []float64{-math.MaxFloat64, -1e300, -1e-300, math.Copysign(0, -1), 0, 5e-324, 1e-323, 1e-300, 1e20, 1e300, math.MaxFloat64}
	if s, _ := summarise(t, slices.Repeat(extremes, 5)); !s.Exact() || len(s) != len(extremes)-1 {
		t.Errorf("extreme values: %v", s)
	}
}

func TestOverlappingBucketsAreJoined(t *testing.T) {
	got := NewSummary([]Bucket{{5, 6, 3}, {1, 3, 4}, {2, 4, 2}})
	if want := (Summary{{1, 4, 6}, {5, 6, 3}}); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

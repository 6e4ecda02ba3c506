package stattest

import (
	"fmt"
	"testing"

	"dqgate/internal/result"
)

// sampledRows are 20,000 a day. x is even on [0, 100], and its top twentieth is the stratum "slow". On day 1, y moves.
func sampledRows() []row {
	return days(2, always(20000), func(day, i int, u float64) row {
		r := row{x: 100 * u, y: u + 0.1*float64(day), c: "fast"}
		if u > 0.95 {
			r.c = "slow"
		}
		if i%10 == 0 && day == 1 {
			r.y = nil
		}
		return r
	})
}

func TestSampledRules(t *testing.T) {
	const rules = `
rules:
  - {id: within, kind: distribution, col: x, rule: "p90 <= 95"}
  - {id: beyond, kind: distribution, col: x, rule: "p90 <= 85"}
  - {id: low, kind: distribution, col: x, rule: "median in [60, 70]"}
  - {id: moved, kind: drift, col: y, fail: 0.1}
  - {id: same, kind: drift, col: c}
  - {id: rows, kind: not_null, col: y}
`
	onEngines(t, engines, sampledRows(), func(w warehouse) {
		for _, sample := range []string{"{rows: 2000, seed: 1}", "{rows: 2000, strategy: stratified, by: c, quotas: {slow: 0.5}, seed: -3}"} {
			table := w.project("sample: " + sample + rules).run(1)
			within := find(w.T, table, "within")
			if expect(w.T, within, result.Pass, "about"); within.Sampling == nil {
				w.Fatalf("%s: not sampled", sample)
			}
			if s := within.Sampling; s.Rows < 1800 || s.Rows > 2200 || *s.Interval.Low > *within.Value || *s.Effect >= 0 || *within.PValue < 0.5 {
				w.Errorf("%s: sampling %+v", sample, s)
			}
			expectValue(w.T, within, 90, 3)
			expect(w.T, find(w.T, table, "beyond"), result.Fail, "")
			expect(w.T, find(w.T, table, "low"), result.Fail, "")
			expect(w.T, find(w.T, table, "moved", "w1"), result.Fail, "")
			expectValue(w.T, find(w.T, table, "moved", "w1"), 0.2, 0.09)
			expectValue(w.T, find(w.T, table, "moved", "delta_miss"), 0.1, 0.04)
			same := find(w.T, table, "same", "psi")
			if expect(w.T, same, result.Pass, ""); same.Drift.Bins[1].Q > 0.07 || same.Drift.Bins[1].Q < 0.03 {
				w.Errorf("%s: the strata are not weighted: %+v", sample, same.Drift.Bins)
			}
			expectValue(w.T, find(w.T, table, "rows"), 2000, 0)
			expectRecomputable(w.T, table)
			expectValue(w.T, find(w.T, w.project("sample: "+sample+rules).run(1), "within"), *within.Value, 0)
		}

		head := w.project("sample: {rows: 500, strategy: head}" + rules).run(1)
		for _, id := range []string{"within", "same"} {
			if s := find(w.T, head, id).Sampling; s == nil || s.Rows != 500 || s.Interval != nil {
				w.Errorf("head of %s: %+v", id, s)
			}
		}
		expectValue(w.T, find(w.T, head, "rows"), 2000, 0)
		w.exec("CREATE VIEW v AS SELECT * FROM t")
		for _, whole := range []string{"table: v\npartition: ds=$[yyyy-mm-dd]\nsample: {rows: 2000}", "sample: {rows: 50000}"} {
			r := find(w.T, w.project(whole+rules).run(1), "within")
			if expectValue(w.T, r, 89.998, 1e-6); r.Sampling != nil {
				w.Errorf("%s: sampled", whole)
			}
		}
	})
}

func TestSampledRulesAtTheirLimit(t *testing.T) {
	onEngines(t, engines, sampledRows(), func(w warehouse) {
		counts, values := map[result.Status]int{}, map[float64]bool{}
		for seed := range 20 {
			r := find(w.T, w.project(fmt.Sprintf(`sample: {rows: 1000, seed: %d}
rules: [{id: edge, kind: distribution, col: x, rule: "p90 <= 90"}]`, seed)).run(1), "edge")
			counts[r.Status]++
			values[*r.Value] = true
			if past := *r.Sampling.Interval.Low > 90; past != (r.Status == result.Fail) {
				w.Errorf("seed %d: %s with the interval from %v", seed, r.Status, *r.Sampling.Interval.Low)
			}
		}
		if counts[result.Fail] > 5 || counts[result.Warn] < 3 || counts[result.Pass] < 3 || len(values) < 16 {
			w.Errorf("20 seeds gave %v, and %d different values", counts, len(values))
		}
	})
}

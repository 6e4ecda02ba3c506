package stattest

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dqgate/internal/gate"
	"dqgate/internal/history"
	"dqgate/internal/result"
	"dqgate/internal/stats"
)

func expectRecomputable(t *testing.T, table result.Table) {
	t.Helper()
	for _, r := range table.Results {
		if r.Drift == nil {
			continue
		}
		var stored result.Drift
		text, err := json.Marshal(r.Drift)
		must(t, err)
		must(t, json.Unmarshal(text, &stored))
		value, err := stats.Recompute(stored)
		must(t, err)
		expectValue(t, r, value, 0)
	}
}

func TestDriftOfKnownDistributions(t *testing.T) {
	rows := days(2, always(100), func(day, i int, _ float64) row {
		category := i / 10
		if day == 1 && i < 5 {
			category = 9
		}
		return row{x: float64(i + 1 + 6*day), y: float64(i + 1 + 6*day), c: fmt.Sprint("it''s ", category)}
	})
	rows = append(rows, row{day: 1, x: math.NaN()}, row{day: 1, x: math.Inf(1)})
	onEngines(t, engines, rows, func(w warehouse) {
		table := w.project(`rules:
  - {id: ad, kind: drift, col: x, measure: ad, fail: 0.5}
  - {id: ks, kind: drift, col: x, measure: ks, fail: 0.5}
  - {id: decimal, kind: drift, col: n, measure: w1, where: y > 0}
  - {id: time, kind: drift, col: ts, measure: w1, where: y > 0}
  - {id: bins, kind: drift, col: c, measure: [psi, jsd], smoothing: 0}
  - {id: edges, kind: drift, col: x, measure: kl, bins: [10, 1000], smoothing: 0, fail: 1}
  - {id: named, kind: drift, col: c, measure: psi, bins: ["it's 0", "never"], smoothing: 0}
  - {id: halves, kind: drift, col: x, measure: psi, bins: 2, smoothing: 0}
  - {id: pair, kind: drift, col: y}
  - {id: text, kind: drift, col: c, measure: w1}
`).run(1)
		expectValue(w.T, find(w.T, table, "ad"), 0.63892, 1e-5)
		expect(w.T, find(w.T, table, "ad"), result.Pass, "without 2 NaN or infinite values, which so few rows could show by chance")
		expectValue(w.T, find(w.T, table, "ks"), 0.06, 1e-12)
		expectValue(w.T, find(w.T, table, "decimal"), 6/49.5, 1e-12)
		expectValue(w.T, find(w.T, table, "time"), 6/49.5, 1e-7)
		expectValue(w.T, find(w.T, table, "bins", "psi"), 0.0549306, 1e-7)
		expectValue(w.T, find(w.T, table, "bins", "jsd"), 0.0097590, 1e-7)
		expectValue(w.T, find(w.T, table, "edges"), 0.1*math.Log(0.1/0.04)+0.9*math.Log(0.9/0.96), 1e-12)
		expectValue(w.T, find(w.T, table, "named"), 0.05*math.Log(2)+0.05*math.Log(0.95/0.9), 1e-12)
		expectValue(w.T, find(w.T, table, "halves"), 0.06*math.Log(0.56/0.44), 1e-12)
		expectValue(w.T, find(w.T, table, "pair", "w1"), 6/49.5, 1e-12)
		expectValue(w.T, find(w.T, table, "pair", "delta_miss"), 2.0/102, 1e-12)
		expect(w.T, find(w.T, table, "text"), result.Error, "use psi or jsd")
		expectRecomputable(w.T, table)
	})
}

func TestDriftOfManyValues(t *testing.T) {
	// x is even on 1e9 ± 0.01, and moves by a tenth of its range. y has a spike, tiny values and a long tail, and doubles.
	rows := days(2, always(12000), func(day, i int, u float64) row {
		y := []float64{5, math.Exp(-100 * u), -math.Log(u), -1 / u}[i%4]
		return row{x: 1e9 + 0.02*(u-0.5) + 0.002*float64(day), y: y * float64(1+day), c: fmt.Sprint((i + 1500*day) % 3000)}
	})
	for i := range 400 {
		rows = append(rows, row{day: 0, c: fmt.Sprint("z", i%100)}, row{day: 0, c: fmt.Sprint("z", i%100)}, row{day: 1, c: fmt.Sprint("z", i%100)})
	}
	var distance float64
	for _, r := range rows[:12000] {
		distance += math.Abs(r.y.(float64)) / 12000
	}
	onEngines(t, engines, rows, func(w warehouse) {
		table := w.project(`rules:
  - {id: offset, kind: drift, col: x, measure: w1}
  - {id: ks, kind: drift, col: x, measure: ks, fail: 0.05}
  - {id: wild, kind: drift, col: y, measure: w1}
  - {id: categories, kind: drift, col: c, measure: psi}
`).run(1)
		expectValue(w.T, find(w.T, table, "offset"), 0.2, 0.005)
		expectValue(w.T, find(w.T, table, "ks"), 0.1, 0.005)
		wild := find(w.T, table, "wild")
		expectValue(w.T, wild, distance/wild.Drift.Scale, 0.01*distance/wild.Drift.Scale)
		// The baseline's 100 most frequent values are not among the new partition's first 1,000.
		p, q := 800.0/12800, 400.0/12400
		expectValue(w.T, find(w.T, table, "categories"), (q-p)*(math.Log(q/p)-math.Log((1-q)/(1-p))), 0.005)
		if !wild.Drift.Approximate || table.Queries > 25 {
			w.Errorf("approximate: %v, in %d queries", wild.Drift.Approximate, table.Queries)
		}
		expectRecomputable(w.T, table)
	})
}

func TestDriftFaultsAndTheirCauses(t *testing.T) {
	rows := days(2, always(400), func(day, i int, u float64) row {
		if day == 1 {
			return row{x: nil, y: 100 * (1 + u), c: []string{"Paid", "open"}[i%2]}
		}
		return row{x: 7.0, y: 1 + u, c: []string{"paid", "open"}[i%2]}
	})
	rows = append(rows, days(3, func(day int) int { return day / 2 * 150 }, func(_, i int, u float64) row {
		return row{x: 7 - float64(i%2), y: 1 + u*u*u, c: fmt.Sprint("new", i%2)}
	})...)
	onEngines(t, engines, rows, func(w warehouse) {
		p := w.project(`rules:
  - {id: x, kind: drift, col: x, strength: strong}
  - {id: y, kind: drift, col: y}
  - {id: c, kind: drift, col: c}
  - {id: few, kind: drift, col: c, min_rows: 1000}
  - {id: below, kind: drift, col: x, measure: psi}
`)
		expect(w.T, find(w.T, p.run(0), "x"), result.Pending, "has 0 values")
		table := p.run(1)
		if expect(w.T, find(w.T, table, "x", "w1"), result.Fail, "collapsed"); table.Verdict != result.Blocked {
			w.Errorf("a column of NULLs is %s", table.Verdict)
		}
		expectValue(w.T, find(w.T, table, "x", "delta_miss"), 1, 0)
		expect(w.T, find(w.T, table, "y"), result.Fail, "100 times as large")
		expect(w.T, find(w.T, table, "c"), result.Fail, `differs from "paid" only in letter case`)
		expect(w.T, find(w.T, table, "few"), result.Pending, "drift needs 1,000")

		table = p.run(2)
		expect(w.T, find(w.T, table, "x", "w1"), result.Fail, "which is constant")
		expect(w.T, find(w.T, table, "below"), result.Fail, "(other) from 0% to 50%")
		if d := find(w.T, table, "y").Drift; d.Cause != "sampling_change" || fmt.Sprint(d.Partitions) != "[ds="+date(0)+"]" {
			w.Errorf("the failed day is in the baseline %v, or the cause is %q", d.Partitions, d.Cause)
		}
		expectRecomputable(w.T, table)
	})
}

func TestJointBinsEnumsAndSensitiveColumns(t *testing.T) {
	// Each column keeps its distribution, while the pairs change completely.
	rows := days(2, always(400), func(day, i int, _ float64) row {
		return row{x: 987654321 + float64((i+day)%2), y: float64(i % 4 * (1 + day*(i%4/2))), c: []string{"alice", "bob"}[i%2]}
	})
	onEngines(t, engines, rows, func(w warehouse) {
		p := w.project(`sensitive: [c, x]
rules:
  - {id: joint, kind: drift, cols: [[c, x]], measure: jsd, smoothing: 0}
  - {id: alone, kind: drift, cols: [c, x]}
  - {id: moved, kind: drift, col: x, measure: ks, fail: 0.5, where: "y = 0"}
  - {id: far, kind: drift, col: x, measure: w1, where: "y < 3"}
  - {id: known, kind: enum, col: y, values: [0, 1], unknown: other}
  - {id: other, kind: drift, col: y}
`)
		table := p.run(1)
		expectValue(w.T, find(w.T, table, "joint"), 1, 1e-12)
		expectValue(w.T, find(w.T, table, "moved"), 1, 1e-12)
		expectValue(w.T, find(w.T, table, "far"), 1.0/6, 1e-6)
		expectValue(w.T, find(w.T, table, "other", "psi"), 0, 0)
		expectValue(w.T, find(w.T, table, "alone", "w1"), 0, 0)
		expectValue(w.T, find(w.T, table, "alone", "psi"), 0, 0)
		expectRecomputable(w.T, table)

		shown, err := json.Marshal(table)
		must(w.T, err)
		files, err := filepath.Glob(filepath.Join(p.dir, "history.db*"))
		must(w.T, err)
		for _, file := range files {
			stored, err := os.ReadFile(file)
			must(w.T, err)
			shown = append(shown, stored...)
		}
		for _, secret := range []string{"alice", "987654", "987,654", "9.87654"} {
			if at := strings.Index(string(shown), secret); at >= 0 {
				w.Errorf("%s is shown or stored: %q", secret, shown[max(0, at-100):at+20])
			}
		}
	})
}

func TestDriftBaselines(t *testing.T) {
	// Saturdays are unlike other days, and day 9 is an incident.
	rows := days(13, always(300), func(day, i int, u float64) row {
		r := row{x: u, y: u + 0.003*float64(day%3)}
		if day%7 == 5 {
			r.x = u + 1
		}
		if day == 9 {
			r.y = u + 5
		}
		return r
	})
	onEngines(t, engines[:1], rows, func(w warehouse) {
		p := w.project(`rules:
  - {id: daily, kind: drift, col: x, measure: w1, baseline: 1d, warn: 0.1}
  - {id: both, kind: drift, col: x, measure: w1, baseline: [7d, previous]}
  - {id: plain, kind: drift, col: y, measure: w1, baseline: last_6d, warn: 0.15}
  - {id: robust, kind: drift, col: y, measure: w1, baseline: last_6d, warn: 0.15, robust: true}
`)
		tables := p.replay(12, 13)
		if d := find(w.T, tables[12], "daily").Drift; d.Cause != "seasonality" {
			w.Errorf("a Saturday's cause is %q", d.Cause)
		}
		expect(w.T, find(w.T, tables[12], "both"), result.Fail, "against previous")
		expect(w.T, find(w.T, tables[10], "plain"), result.Warn, "")
		expect(w.T, find(w.T, tables[10], "robust"), result.Pass, "")

		tagged := w.project("rules: [{id: tag, kind: drift, col: x, measure: w1, baseline: 'tag:v1'}]")
		expect(w.T, find(w.T, tagged.run(4), "tag"), result.Error, "no tag")
		from, to := tagged.run(0), tagged.run(1)
		must(w.T, tagged.History.SaveTag(w.Context(), history.Tag{Table: "t", Name: "v1", FromScheduled: from.Period, ToScheduled: to.Period}))
		if r := find(w.T, tagged.run(12), "tag"); r.Status != result.Fail || r.Drift.BaselineRows != 600 {
			w.Errorf("against a tag: %+v", r)
		}
	})
}

func TestDriftAcceptsALastingShift(t *testing.T) {
	rows := days(20, always(200), func(day, _ int, u float64) row { return row{x: u + float64(min(day/8, 1))} })
	onEngines(t, engines[:1], rows, func(w warehouse) {
		rules := `rules:
  - {id: pooled, kind: drift, col: x, measure: w1}
  - {id: weekly, kind: drift, col: x, measure: w1, baseline: 7d}
`
		for _, id := range []string{"pooled", "weekly"} {
			if got := statuses(w.T, w.project(rules).replay(19, 13), id); got != "pfffffffwpppp" {
				w.Errorf("%s: %s", id, got)
			}
		}
		p := w.project(rules)
		p.run(8)
		_, err := p.History.Approve(w.Context(), "t", "ds="+date(8), result.Approval{By: "me", Reason: "new model", Rebase: true})
		must(w.T, err)
		expect(w.T, find(w.T, p.run(9), "pooled"), result.Pass, "")
		expect(w.T, find(w.T, p.run(10), "weekly"), result.Pass, "")
	})
}

func TestReplayEqualsDailyRuns(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	rows := days(14, func(day int) int { return 1500 + 40*(day%3) }, func(day, _ int, _ float64) row {
		return row{x: 1e6 + r.NormFloat64() + float64(day/11), y: math.Exp(2 * r.NormFloat64()), c: fmt.Sprint(r.IntN(5 + day/9))}
	})
	onEngines(t, engines, rows, func(w warehouse) {
		for _, sample := range []string{"", "sample: {rows: 500, strategy: stratified, by: c, quotas: {'0': 250}}\n"} {
			rules := sample + `rules:
  - {id: drift, kind: drift, cols: [x, y, c]}
  - {id: bins, kind: drift, cols: [x, y], measure: psi, robust: true}
  - {id: volume, kind: dynamic, metric: row_count, min_history: 7d}
`
			replayed, daily := w.project(rules).replay(13, 7), w.project(rules)
			backfilled := w.project(rules).request(gate.Request{From: date(7), To: date(13)}).Tables
			for i := range replayed {
				table := daily.run(7 + i)
				want, _ := json.Marshal(table.Results)
				for _, other := range []result.Table{replayed[i], backfilled[i]} {
					if got, _ := json.Marshal(other.Results); string(got) != string(want) {
						w.Fatalf("day %d differs:\n%.600s\n%.600s", 7+i, got, want)
					}
				}
				for _, s := range table.Statements {
					if i > 0 && strings.Contains(s.SQL, date(6+i)) {
						w.Errorf("a stored baseline was read again: %s", s.SQL)
					}
				}
			}
			if got := statuses(w.T, replayed, "drift"); got != "ppppfff" && sample == "" {
				w.Errorf("statuses %s", got)
			}
			if few, many := w.project(rules).replay(13, 2)[0].Queries, replayed[0].Queries; many > few+4 {
				w.Errorf("2 days take %d queries, and 7 take %d", few, many)
			}
		}
	})
}

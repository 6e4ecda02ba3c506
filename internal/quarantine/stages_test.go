package quarantine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"dqgate/internal/result"
)

const readingsContract = `
columns:
  - {name: ds, type: date}
  - {name: id, type: integer, role: object}
  - {name: ts, type: timestamp, role: time}
  - {name: updated_at, type: timestamp}
  - {name: fold, type: string, role: split}
  - {name: site, type: string, role: stratum}
  - {name: status, type: string}
  - {name: power_w, type: float, unit: W}
  - {name: latency_ms, type: integer, unit: ms}
  - {name: feature_a, type: integer}
  - {name: feature_b, type: integer}
`

const singleStage = `
stage:
  name: inspect
  type: validate.dq
  impl: inspector
  inputs: [readings]
  outputs: [clean_rows, report]
  partition: ds=$[yyyy-mm-dd-1]
  schema_ref: readings@v1.3
  dq:
    sample: {rows: 500, strategy: random}
    significance: {alpha: 0.05}
    gates:
      - {id: present, kind: not_null, cols: [id, ts], level: block}
      - {id: once, kind: unique, cols: [[id, ts]], level: block}
      - {id: power, kind: range, col: power_w, rule: "[0,2]", unit: kW, level: block}
      - {id: status, kind: enum, col: status, values: [up, slow, down], level: block}
      - {id: latency, kind: distribution, col: latency_ms, rule: "p99<=200", level: warn}
      - {id: fresh, kind: freshness, col: updated_at, max_lag: PT30M, level: warn}
      - {id: shift, kind: drift, col: "feature_*", metric: "psi<=0.2", level: warn}
      - {id: splits, kind: leakage, policy: [per-object, per-timewindow], level: block}
  on_fail: quarantine
  retries: {max: 2, backoff: expo}
  timeout_s: 1800
`

const layeredStage = `
layers:
  - name: checks
    stages:
      - name: inspect
        type: validate.dq
        impl: inspector
        inputs: [readings]
        outputs: [report]
        partition: ds=$[yyyy-mm-dd-1]
        schema_ref: readings@v1.3
        dq:
          sample: {rows: 500, strategy: stratified}
          significance: {alpha: 0.05}
          gates:
            - {id: present, kind: not_null, cols: [id, ts], level: block}
            - {id: power, kind: range, col: power_w, rule: "[0,2e3]", unit: W, level: block}
            - {id: latency, kind: distribution, col: latency_ms, rule: "p99<=150", level: warn}
            - {id: shift, kind: drift, col: "feature_*", metric: "psi<=0.2", level: warn}
            - {id: splits, kind: leakage, policy: [per-object, per-timewindow], level: block}
        on_fail: quarantine
        retries: {max: 2, backoff: expo}
        timeout_s: 1800
`

type reading struct {
	id, ts, updated, fold, status string
	power, latency, feature       int
}

// createReadings loads eight days of 1,000 rows. The last day, which is the test split, goes through plant.
func (p project) createReadings(plant func(i int, r *reading)) {
	var rows []string
	for day := range 8 {
		ds := time.Date(2026, 12, 26+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		for i := range 1000 {
			r := reading{fmt.Sprint(day*1000 + i), ds + " 12:00:00", ds + " 23:45:00", "train", "up", 2000 - i, i % 100, i % 50}
			if day == 7 {
				r.fold = "test"
				plant(i, &r)
			}
			rows = append(rows, fmt.Sprintf("('%s', %s, '%s', '%s', '%s', 's%d', '%s', %d, %d, %d, %d)",
				ds, r.id, r.ts, r.updated, r.fold, i%3, r.status, r.power, r.latency, r.feature, i%7))
		}
	}
	p.create("readings", "ds DATE, id BIGINT, ts TIMESTAMP, updated_at TIMESTAMP, fold VARCHAR, site VARCHAR, status VARCHAR, "+
		"power_w DOUBLE PRECISION, latency_ms INTEGER, feature_a INTEGER, feature_b INTEGER", strings.Join(rows, ","))
}

func inOneRow(change func(*reading)) func(int, *reading) {
	return func(i int, r *reading) {
		if i == 5 {
			change(r)
		}
	}
}

func TestEachGatePassesAndCatchesItsFault(t *testing.T) {
	faults := []struct {
		// gate is the only one that must fail, and quarantined the rules of the one row that it blames.
		gate, quarantined string
		plant             func(int, *reading)
	}{
		{"", "", func(int, *reading) {}},
		{"present", "present(id)", inOneRow(func(r *reading) { r.id = "NULL" })},
		{"once", "once", inOneRow(func(r *reading) { r.id = "7006" })},
		{"power", "power", inOneRow(func(r *reading) { r.power = 2001 })},
		{"status", "status", inOneRow(func(r *reading) { r.status = "lost" })},
		{"splits", "splits(per-object id)", inOneRow(func(r *reading) { r.id = "5" })},
		{"splits", "splits(per-timewindow ts)", inOneRow(func(r *reading) { r.ts = "2027-01-01 23:59:59" })},
		{"latency", "", func(_ int, r *reading) { r.latency *= 3 }},
		{"fresh", "", func(_ int, r *reading) { r.updated = "2027-01-02 23:29:59" }},
		{"shift", "", func(_ int, r *reading) { r.feature += 25 }},
	}
	onEachEngine(t, func(p project) {
		p.write("readings@v1.3.yml", readingsContract)
		for _, fault := range faults {
			p.createReadings(fault.plant)
			for _, stage := range []string{singleStage, layeredStage} {
				if !strings.Contains(stage, "{id: "+fault.gate) {
					continue
				}
				p.write("rules.yml", stage)
				table := p.check(min(len(fault.quarantined), 1), "test", "--out", p.path("out"))
				var failed []string
				for _, r := range table.Results {
					if r.Status != result.Pass {
						failed = append(failed, r.ID)
						p.equal(r.Status, result.Fail)
					}
					if fault.gate == "" && (r.ID == "latency" || r.ID == "shift") && (r.Sampling == nil || r.Sampling.Rows > 700) {
						p.Errorf("%s was not sampled: %+v", r.ID, r.Sampling)
					}
				}
				p.equal(strings.Join(slices.Compact(failed), " "), fault.gate)
				if fault.quarantined != "" {
					p.equal(p.read(table, "quarantine", "SELECT dq_rules FROM file"), fault.quarantined)
				}
				if stage == singleStage {
					p.equal(p.read(table, "clean", "SELECT count(*) FROM file"), 1000-min(len(fault.quarantined), 1))
				}
			}
		}
	})
}

package conformance

import (
	"strings"
	"testing"
)

func TestHourlyBaselineKeepsItsHourWhenTheClocksChange(t *testing.T) {
	// x is the hour plus 1. New York skips 02:00 on 8 March 2026.
	hours := table{columns: "dt int, hh int, x int", count: 11 * 4, rows: "20260301 + i % 11, i % 4, i % 4 + 1"}
	on(t, everyFamily, func(t *testing.T, w *warehouse) {
		w.create(t, hours)
		p := newProject(t, w)
		p.rules(t, "timezone: America/New_York\npartition: dt=$[yyyymmdd-1/24]/hh=$[hh24-1/24]",
			"difference, metric: sum(x), baseline: [1d, 7d, last_7d], fail: 0")
		for _, at := range []string{"2026-03-08 03:00", "2026-03-08 04:00", "2026-03-09 02:00", "2026-03-09 03:00"} {
			run, _ := p.check(t, "test", "--at", at)
			expect(t, nil, at, run.Tables[0].Results[0], "pass 0")
		}
	})
}

func TestTableAndFilterOfDifferentCyclesNeedACycle(t *testing.T) {
	p := newProject(t, newWarehouse(t, "duckdb"))
	const keys = "table: events_$[yyyymm-1]\nwhere: ds = '$[yyyy-mm-dd-1]'\n"
	p.rules(t, keys, "not_null, col: x")
	if said := p.exits(t, 2, "lint"); !strings.Contains(said, "cycle: day") {
		t.Errorf("the message does not ask for a cycle: %s", said)
	}
	p.rules(t, keys+"cycle: day", "not_null, col: x")
	p.exits(t, 0, "lint")
}

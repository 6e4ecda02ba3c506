package conformance

import "testing"

func TestApprovalLapsesWhenAFailureChanges(t *testing.T) {
	groups := func(rows string) table { return table{columns: "ds date, g text, x int", rows: rows} }
	const before = "'2027-01-01', 'a', 0 | '2027-01-01', 'b', 0 | "
	on(t, everyFamily, func(t *testing.T, w *warehouse) {
		for _, c := range []struct {
			keys, rule             string
			first, approved, later table
		}{
			{rule: "volatility, metric: sum(x), fail: 10%", first: days("0"), approved: days("0 5"), later: days("0 5000")},
			{rule: "volatility, metric: sum(x), by: g, fail: 10%", first: groups(before),
				approved: groups(before + "'2027-01-02', 'a', 1 | '2027-01-02', 'b', 1"), later: groups(before + "'2027-01-02', 'a', 1 | '2027-01-02', 'b', 900")},
			{keys: "sensitive: [x]", rule: `fixed, metric: max(x), by: g, expect: "= 0"`, first: groups(before),
				approved: groups("'2027-01-02', 'a', 1 | '2027-01-02', 'b', 1"), later: groups("'2027-01-02', 'a', 1 | '2027-01-02', 'b', 900")},
			{rule: "schema", first: days("1"),
				approved: table{columns: "ds date, x double", rows: "'2027-01-02', 1"}, later: table{columns: "ds date", rows: "'2027-01-02'"}},
		} {
			p := newProject(t, w)
			p.rules(t, daily+c.keys, c.rule)
			w.create(t, c.first)
			p.exits(t, 0, "run", "--at", day(0))
			w.create(t, c.approved)
			p.exits(t, 1, "run", "--at", day(1))
			p.approve(t, 1)
			p.exits(t, 0, "run", "--at", day(1))
			w.create(t, c.later)
			p.exits(t, 1, "run", "--at", day(1))
			p.exits(t, 1, "status", "--table", "t", "--at", day(1))
		}
	})
}

func TestApprovalHoldsWhileTheSameRulesBlock(t *testing.T) {
	on(t, everyFamily, func(t *testing.T, w *warehouse) {
		// A new column warns once, and a rebased change of type passes: neither is there on a rerun.
		for _, columns := range []string{"ds date, x decimal, y int, z int", "ds date, x decimal, y double, z int"} {
			p := newProject(t, w)
			p.rules(t, daily, "not_null, col: x", "schema", "not_null, col: y, strength: weak")
			w.create(t, table{columns: "ds date, x decimal, y int", rows: "'2027-01-01', 1, 1"})
			p.exits(t, 0, "run", "--at", day(0))
			w.create(t, table{columns: columns, rows: "'2027-01-02', NULL, NULL, 1"})
			p.exits(t, 1, "run", "--at", day(1))
			p.approve(t, 1, "--rebase")
			p.exits(t, 0, "run", "--at", day(1), "--rule", "r0")
			p.exits(t, 0, "run", "--at", day(1))
			p.exits(t, 0, "run", "--at", day(1))
			p.exits(t, 0, "status", "--table", "t", "--at", day(1))
			w.create(t, table{columns: columns, rows: "'2027-01-02', NULL, 1, 1 | '2027-01-02', NULL, 1, 1"})
			p.exits(t, 1, "run", "--at", day(1))
		}
	})
}

func TestLateRerunKeepsEachPartitionsScheduledTime(t *testing.T) {
	on(t, everyFamily, func(t *testing.T, w *warehouse) {
		w.create(t, table{columns: "ds date, seen timestamp", rows: "'2027-01-01', '2027-01-01 01:30:00' | '2027-01-02', '2027-01-02 08:30:00'"})
		p := newProject(t, w)
		p.rules(t, daily, "freshness, col: seen, max_lag: 1h")
		p.exits(t, 0, "run", "--at", day(0)+" 02:00")
		p.exits(t, 0, "run", "--at", day(1)+" 09:00", "--last", "2")
	})
}

func TestReconcileComparesMoments(t *testing.T) {
	runScenarios(t, scenario{
		name: "with and without a zone", keys: "timezone: Asia/Shanghai",
		tables: []table{{columns: "wall timestamp, same timestamptz, later timestamptz", rows: "'2027-01-02 08:00:00', '2027-01-02 00:00:00', '2027-01-02 08:00:00'"}},
		checks: `
reconcile, metric: max(wall), against: {metric: max(same)}  => pass 0
reconcile, metric: max(same), against: {metric: max(wall)}  => pass 0
reconcile, metric: max(wall), against: {metric: max(later)} => fail -28800`,
	})
}

package conformance

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"dqgate/internal/result"
)

const daily = "partition: ds=$[yyyy-mm-dd]\n"

// day counts from Friday, 1 January 2027.
func day(n int) string { return time.Date(2027, 1, 1+n, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }

// days has a row for each day's value of x. A day whose value is "-" has no rows.
func days(values string) table {
	var rows []string
	for n, x := range strings.Fields(values) {
		if x != "-" {
			rows = append(rows, fmt.Sprintf("'%s', %s", day(n), x))
		}
	}
	return table{columns: "ds date, x decimal", rows: strings.Join(rows, " | ")}
}

func TestBaselines(t *testing.T) {
	// The last day is 4 February, and x on day n is 100 + n.
	growing := table{columns: "ds date, x int", count: 35, rows: "DATE '2027-01-01' + CAST(i AS INTEGER), 100 + i"}
	runScenarios(t, scenario{
		name: "every form", tables: []table{growing}, keys: daily, at: day(34),
		checks: `
difference, metric: sum(x), fail: 1                            => pass 1
difference, metric: sum(x), baseline: 24h, fail: 1             => pass 1
difference, metric: sum(x), baseline: 7d, fail: 6              => fail 7
difference, metric: sum(x), baseline: 7d, fail: 6, direction: fall => pass 7
difference, metric: sum(x), baseline: [1d, 30d, 7d], warn: 9   => warn 30
difference, metric: sum(x), baseline: month_start, fail: 3     => pass 3
difference, metric: sum(x), baseline: last_7d, fail: 3         => fail 4
difference, metric: sum(x), baseline: 60d, fail: 3             => pending
difference, metric: sum(x), expect: unchanged                  => fail 1
difference, metric: row_count, expect: changed                 => fail 0
difference, metric: max(ds), expect: changed                   => pass 86400
difference, metric: sum(x), baseline: "tag:none", fail: 3      => error
volatility, metric: sum(x), baseline: last_7d, warn: 1.8sigma, fail: 3sigma => warn
volatility, metric: sum(x), baseline: last_7d, fail: 1.9sigma  => pass
volatility, sql: sum(x) - 33, fail: 1%                         => pass 0.01
volatility, metric: null_count(x), fail: 1%                    => pass 0`,
	}, scenario{
		name: "groups", keys: daily, at: day(1),
		tables: []table{{columns: "ds date, g text", rows: `'2027-01-01', 'stays' | '2027-01-01', 'goes' | '2027-01-02', 'stays' | '2027-01-02', 'comes'`}},
		checks: `
volatility, metric: row_count, by: g, fail: 10% => fail -1 ~g=goes
volatility, metric: row_count, by: g, fail: 10%, direction: rise => warn ~g=comes`,
	})
}

func TestDayAfterDay(t *testing.T) {
	const change = "volatility, metric: sum(x), baseline: 1d, warn: 5%, fail: 10%"
	on(t, everyFamily, func(t *testing.T, w *warehouse) {
		for _, c := range []struct{ keys, rule, values, want string }{
			{"", change, "100 105", "pending pass"},
			{"", change, "100 110", "pending warn"},
			{"", change, "100 111", "pending fail"},
			{"", change, "1.0 1.1", "pending warn"},
			{"", change + ", direction: rise", "-100 -80", "pending fail"},
			{"", change, "0 0 1", "pending pass fail"},
			{"", change, "100 10 100", "pending fail pass"},
			{"", change, "100 NULL 100", "pending fail pass"},
			{"", change, "100 - 50", "pending fail fail"},
			{"", change, "100 50 50 50 50 50 50 50 50 50", "pending fail fail fail fail fail fail fail warn pass"},
			{"allow_empty: [sat, sun]", "volatility, metric: sum(x), fail: 10%", "100 - - 50 -", "pending pass pass fail fail"},
			{"", `range, col: x, rule: "> 0", warn: 0, escalate_after: 3`, "0 0 1 0 0 0 0 1", "warn warn pass warn warn fail fail pass"},
			{"", change + ", escalate_after: 2", "100 107 114 107", "pending warn fail pass"},
		} {
			w.create(t, days(c.values))
			p := newProject(t, w)
			p.rules(t, daily+c.keys, c.rule)
			var got []string
			for n := range strings.Fields(c.values) {
				run, code := p.check(t, "run", "--at", day(n))
				status := run.Tables[0].Results[0].Status
				if got = append(got, string(status)); (code == 1) != (status == result.Fail) {
					t.Errorf("%s on %s: %s exits %d", c.rule, c.values, status, code)
				}
			}
			// An old day keeps its verdict after newer ones.
			again, _ := p.check(t, "run", "--at", day(1))
			if strings.Join(got, " ") != c.want || string(again.Tables[0].Results[0].Status) != got[1] {
				t.Errorf("%s on %s: got %v and then %s for the second day, want %s", c.rule, c.values, got, again.Tables[0].Results[0].Status, c.want)
			}
		}
	})
}

func (p project) exits(t *testing.T, want int, args ...string) string {
	t.Helper()
	code, stdout, stderr := p.dqgate(args...)
	if code != want {
		t.Errorf("%v: exit %d, want %d\n%s%s", args, code, want, stdout, stderr)
	}
	return stdout + stderr
}

func TestApprovals(t *testing.T) {
	on(t, everyFamily, func(t *testing.T, w *warehouse) {
		w.create(t, days("100 50 50"))
		p := newProject(t, w)
		p.rules(t, daily, "volatility, metric: sum(x), baseline: 1d, fail: 10%", "not_null, col: x")
		p.exits(t, 1, "run", "--at", day(1))
		p.exits(t, 0, "run", "--at", day(1), "--rule", "r1")
		p.exits(t, 1, "status", "--table", "t", "--at", day(1))
		p.exits(t, 0, "approve", "--table", "t", "--at", day(1), "--reason", "a shop closed", "--rebase")
		p.exits(t, 0, "run", "--at", day(1))
		p.exits(t, 0, "run", "--at", day(2))
		w.create(t, days("100 40 50"))
		p.exits(t, 1, "run", "--at", day(1))
	})
}

func TestSchemaWithoutContract(t *testing.T) {
	on(t, everyFamily, func(t *testing.T, w *warehouse) {
		p := newProject(t, w)
		p.rules(t, "", "schema")
		for n, c := range [][3]string{
			{"a int, b text", "1, 'x'", "pending"}, {"a int, b text", "1, 'x'", "pass"}, {"a int", "1", "fail ~b was dropped"},
			{"a text, b text", "'1', 'x'", "fail ~a changed"}, {"a int, b text, c int", "1, 'x', 1", "warn ~c is new"}, {"a int, b text, c int", "1, 'x', 1", "pass"},
		} {
			w.create(t, table{columns: c[0], rows: c[1]})
			run, _ := p.check(t, "run", "--at", day(n))
			expect(t, w, c[0], run.Tables[0].Results[0], c[2])
		}
	})
}

// incidents is 30 days of two groups, with empty days, brief incidents and a lasting change of level.
func incidents(seed uint64) table {
	random, level := rand.New(rand.NewPCG(seed, 0)), 100
	var rows []string
	for n, shift := 0, 8+random.IntN(10); n < 30; n++ {
		if n == shift {
			level = 60
		}
		if random.IntN(8) == 0 {
			continue
		}
		for _, group := range []string{"a", "b"} {
			x := fmt.Sprint(level + random.IntN(9))
			if x = []string{"NULL", "5", "", x}[min(random.IntN(20), 3)]; x != "" {
				rows = append(rows, fmt.Sprintf("'%s', '%s', %s, '%[1]s 00:00:00'", day(n), group, x))
			}
		}
	}
	return table{columns: "ds date, g text, x int, seen timestamp", rows: strings.Join(rows, " | ")}
}

var rulesWithHistory = []string{
	"volatility, metric: avg(x), baseline: [1d, 7d], warn: 5%, fail: 20%",
	"volatility, metric: max(x), baseline: last_7d, warn: 2sigma, fail: 3sigma",
	"difference, metric: sum(x), by: g, warn: 3, fail: 20, escalate_after: 2",
	"difference, metric: median(x), baseline: month_start, fail: 20",
	`range, col: x, rule: "> 62", warn: 0, escalate_after: 3`,
	"primary_key, col: x", "timely, col: seen, sla: 1h", "freshness, col: seen, max_lag: 1h", "q_score",
}

func outcomes(tables []result.Table) (lines []string) {
	for _, table := range tables {
		for _, r := range table.Results {
			lines = append(lines, fmt.Sprintln(table.Partition, table.Verdict, r.ID, describe(r)))
		}
	}
	return lines
}

func TestReplayAndBackfillAgreeWithDailyRuns(t *testing.T) {
	on(t, everyFamily, func(t *testing.T, w *warehouse) {
		for seed := 2 * w.family; seed < 2*w.family+2; seed++ {
			w.create(t, incidents(uint64(seed)))
			fresh := func() project {
				p := newProject(t, w)
				p.rules(t, daily+"allow_empty: [sat, sun]", rulesWithHistory...)
				return p
			}
			var inTurn []result.Table
			for p, n := fresh(), 5; n < 30; n++ {
				run, _ := p.check(t, "run", "--at", day(n))
				inTurn = append(inTurn, run.Tables...)
			}
			for _, args := range [][]string{{"test", "--at", day(29), "--last", "25"}, {"backfill", "--from", day(5), "--to", day(29)}} {
				run, _ := fresh().check(t, args...)
				got, want := outcomes(run.Tables), outcomes(inTurn)
				if i := slices.IndexFunc(want, func(line string) bool { return !slices.Contains(got, line) }); i >= 0 || len(got) != len(want) {
					t.Errorf("seed %d: %s gives\n%swhere daily runs give\n%s", seed, args[0], got[max(i, 0)], want[max(i, 0)])
				}
			}
		}
	})
}

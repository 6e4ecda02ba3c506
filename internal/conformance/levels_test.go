package conformance

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// statuses runs the days in turn, and lists the first result of each.
func (p project) statuses(t *testing.T, from, to int) string {
	t.Helper()
	var got []string
	for n := from; n <= to; n++ {
		run, _ := p.check(t, "run", "--at", day(n))
		got = append(got, string(run.Tables[0].Results[0].Status))
	}
	return strings.Join(got, " ")
}

// replay lists the first result of each of the days.
func (p project) replay(t *testing.T, from, to int) string {
	t.Helper()
	run, _ := p.check(t, "test", "--at", day(to), "--last", fmt.Sprint(to-from+1))
	var got []string
	for _, table := range run.Tables {
		got = append(got, string(table.Results[0].Status))
	}
	return strings.Join(got, " ")
}

func same(t *testing.T, what, got, want string) {
	t.Helper()
	if got != strings.TrimSpace(want) {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func (p project) approve(t *testing.T, n int, flags ...string) {
	t.Helper()
	p.exits(t, 0, append([]string{"approve", "--table", "t", "--at", day(n), "--reason", "it is meant"}, flags...)...)
}

func times(count int, words string) string { return strings.Repeat(words+" ", count) }

func TestSeveralRebasesOfOneShiftCountOnce(t *testing.T) {
	on(t, everyFamily, func(t *testing.T, w *warehouse) {
		w.create(t, days(times(7, "100")+times(11, "50")+"25"))
		for _, baseline := range []string{"7d", "last_7d"} {
			p := newProject(t, w)
			p.rules(t, daily, "volatility, metric: sum(x), fail: 10%, baseline: "+baseline)
			same(t, baseline, p.statuses(t, 7, 9), "fail fail fail")
			for n := 7; n <= 9; n++ {
				p.approve(t, n, "--rebase")
			}
			same(t, baseline, p.replay(t, 10, 18), times(8, "pass")+"fail")
		}
	})
}

func TestRebaseOfNullLeavesTheBaseline(t *testing.T) {
	on(t, everyFamily, func(t *testing.T, w *warehouse) {
		w.create(t, days("100 NULL 5"))
		p := newProject(t, w)
		p.rules(t, daily, "volatility, metric: sum(x), fail: 10%")
		same(t, "NULL", p.statuses(t, 1, 1), "fail")
		p.approve(t, 1, "--rebase")
		same(t, "the day after", p.statuses(t, 2, 2), "fail")

		w.create(t, table{columns: "ds date, x int", count: 600,
			rows: "DATE '2027-01-01' + CAST(i % 3 AS INTEGER), CASE WHEN i % 3 <> 1 THEN i % 10 + i % 3 * 50 END"})
		p = newProject(t, w)
		p.rules(t, daily, "drift, col: x, measure: w1")
		same(t, "a collapsed column", p.statuses(t, 1, 1), "fail")
		p.approve(t, 1, "--rebase")
		same(t, "the day after", p.statuses(t, 2, 2), "fail")
	})
}

func TestShiftOfOneWeekdayLeavesTheOthers(t *testing.T) {
	on(t, everyFamily, func(t *testing.T, w *warehouse) {
		want := times(2, "fail "+strings.TrimSpace(times(6, "pass"))) + "warn " + times(13, "pass")
		w.create(t, table{columns: "ds date, x int", count: 35 * 200,
			rows: "DATE '2027-01-01' + CAST(i % 35 AS INTEGER), i % 11 + CASE WHEN i % 7 = 0 AND i % 35 > 0 THEN 20 ELSE 0 END"})
		for _, rule := range []string{"volatility, metric: sum(x), baseline: 7d, fail: 10%", "drift, col: x, measure: w1, baseline: 7d"} {
			p := newProject(t, w)
			p.rules(t, daily, rule)
			same(t, rule, p.replay(t, 7, 34), want)
		}
	})
}

func TestEscalation(t *testing.T) {
	on(t, everyFamily, func(t *testing.T, w *warehouse) {
		w.create(t, days("100 107 "+times(10, "114")))
		p := newProject(t, w)
		p.rules(t, daily, "volatility, metric: sum(x), warn: 5%, fail: 10%, escalate_after: 2")
		same(t, "an escalated level is accepted in the end", p.replay(t, 1, 11), "warn "+times(7, "fail")+"warn pass pass")

		for _, pair := range [][2]string{
			{`condition, sql: "x < 0", warn: 0`, `condition, sql: "x > 0", warn: 0`},
			{`range, col: x, rule: "< 0", warn: 0`, `range, col: x, rule: "> 0", warn: 0`},
			{`fixed, sql: sum(x), expect: "> 0", warn: "< 50"`, `fixed, sql: count(x), expect: "> 0", warn: "< 50"`},
		} {
			p.rules(t, daily, pair[0]+", escalate_after: 2", pair[1]+", escalate_after: 2")
			same(t, "each rule has its own streak: "+pair[0], p.replay(t, 0, 2), "warn fail fail")
		}
	})
}

func TestNewGroupIsNotComparedWithTheDaysBeforeIt(t *testing.T) {
	on(t, everyFamily, func(t *testing.T, w *warehouse) {
		var rows []string
		for n := range 18 {
			if rows = append(rows, fmt.Sprintf("'%s', 'old'", day(n))); n >= 8 && n < 17 {
				rows = append(rows, fmt.Sprintf("'%s', 'new'", day(n)))
			}
		}
		w.create(t, table{columns: "ds date, g text", rows: strings.Join(rows, " | ")})
		p := newProject(t, w)
		p.rules(t, daily, "volatility, metric: row_count, by: g, baseline: last_7d, fail: 10%")
		same(t, "last_7d", p.replay(t, 7, 17), "pass warn "+times(8, "pass")+"fail")
	})
}

func TestWholeTableKeepsItsPast(t *testing.T) {
	on(t, everyFamily, func(t *testing.T, w *warehouse) {
		// The days lie before any wall clock that the test may meet.
		on := func(n int) string { return time.Date(2020, 1, 1+n, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }
		var rows []string
		p := newProject(t, w)
		p.rules(t, daily, "volatility, metric: sum(x), partition: none, fail: 10%")
		load := func(n, x int) {
			rows = append(rows, fmt.Sprintf("'%s', %d", on(n), x))
			w.create(t, table{columns: "ds date, x int", rows: strings.Join(rows, " | ")})
		}
		for n, x := range []int{100, 8, 8} {
			load(n, x)
			p.exits(t, 0, "run", "--at", on(n))
		}
		p.exits(t, 0, "run", "--at", on(1))
		load(3, 500)
		run, _ := p.check(t, "run", "--at", on(3), "--last", "4")
		for i, want := range []string{"pending", "pass 0.08 ~recorded then", "pass", "fail"} {
			expect(t, nil, on(i), run.Tables[i].Results[0], want)
		}

		p = newProject(t, w)
		p.rules(t, daily, "volatility, metric: sum(x), partition: none, fail: 10%")
		run, _ = p.check(t, "backfill", "--from", on(0), "--to", on(3))
		for i, table := range run.Tables {
			expect(t, nil, on(i), table.Results[0], "pending")
		}
	})
}

func TestRemeasureFindsAPartitionThatWasEmpty(t *testing.T) {
	on(t, everyFamily, func(t *testing.T, w *warehouse) {
		w.create(t, days("100 -"))
		p := newProject(t, w)
		p.rules(t, daily, "volatility, metric: sum(x), fail: 10%")
		p.exits(t, 1, "run", "--at", day(1))
		w.create(t, days("100 109 118"))
		p.exits(t, 0, "run", "--at", day(2), "--remeasure")
		p.exits(t, 0, "run", "--at", day(2))
	})
}

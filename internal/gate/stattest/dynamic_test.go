package stattest

import (
	"math"
	"strings"
	"testing"

	"dqgate/internal/result"
)

func TestDynamicOnAConstantHistory(t *testing.T) {
	rows := days(27, always(1), func(day, _ int, _ float64) row {
		return row{x: []float64{1e6, 1e6 + 1, 0, 1e6}[max(0, day-23)]}
	})
	onEngines(t, engines, rows, func(w warehouse) {
		p := w.project("rules: [{id: sum, kind: dynamic, metric: sum(x)}, {id: rise, kind: dynamic, metric: sum(x), direction: rise}]")
		tables := p.replay(26, 8)
		if got := statuses(w.T, tables, "sum") + " " + statuses(w.T, tables, "rise"); got != "??ppppfp ??pppppp" {
			w.Errorf("statuses %s", got)
		}
		r := find(w.T, p.run(25), "sum")
		if expect(w.T, r, result.Fail, "sum(x) is 0, below the band 850,000 to 1,150,000"); r.Strength != result.Weak || math.Abs(*r.Expected-1e6) > 1 {
			w.Errorf("result %+v", r)
		}
	})
}

func TestDynamicAcceptsLastingChanges(t *testing.T) {
	week := []float64{100, 100, 100, 100, 100, 60, 40}
	rows := days(70, always(1), func(day, _ int, _ float64) row {
		level := week[day%7] * (1 + 0.01*math.Sin(float64(day*day)))
		r := row{x: level, y: level}
		if day >= 35 {
			r.x = level / 2
		}
		if day >= 35 && day%7 == 6 {
			r.y = 0.0
		}
		return r
	})
	onEngines(t, engines[:1], rows, func(w warehouse) {
		rules := "rules: [{id: level, kind: dynamic, metric: sum(x)}, {id: sunday, kind: dynamic, metric: sum(y)}]"
		tables := w.project(rules).replay(69, 35)
		if got := statuses(w.T, tables, "level"); got != "fffffffw"+strings.Repeat("p", 27) {
			w.Errorf("a halved level: %s", got)
		}
		if got := statuses(w.T, tables, "sunday"); got != "ppppppfppppppfppppppwpppppppppppppp" {
			w.Errorf("closed on Sundays: %s", got)
		}
		p := w.project(rules)
		p.run(35)
		_, err := p.History.Approve(w.Context(), "t", "ds="+date(35), result.Approval{By: "me", Reason: "split", Rebase: true})
		must(w.T, err)
		expect(w.T, find(w.T, p.run(36), "level"), result.Pass, "")
	})
}

func TestDynamicByGroupWithGaps(t *testing.T) {
	rows := days(45, func(day int) int { return 60 * min((day+1)%13, 1) }, func(day, i int, _ float64) row {
		switch {
		case i < 30:
			return row{c: "steady"}
		case day < 33:
			return row{c: "old"}
		case day < 40:
			return row{c: nil}
		}
		return row{c: "new"}
	})
	onEngines(t, engines, rows, func(w warehouse) {
		p := w.project("rules: [{id: by, kind: dynamic, metric: row_count, by: c}, {id: gaps, kind: dynamic, metric: row_count, window: 20d}]")
		expect(w.T, find(w.T, p.run(32), "by"), result.Pass, "2 groups")
		table := p.run(33)
		r := find(w.T, table, "by")
		if expect(w.T, r, result.Fail, "c=old: the group has vanished"); r.Groups[1].Key != "NULL" || r.Groups[1].Status != result.Warn {
			w.Errorf("groups %+v", r.Groups)
		}
		expect(w.T, find(w.T, table, "gaps"), result.Pass, "")
		expect(w.T, find(w.T, p.run(39), "gaps"), result.Pending, "few gaps")
		if last := find(w.T, p.replay(44, 12)[11], "by"); last.Status != result.Pending {
			w.Errorf("a group that vanished long ago still counts: %+v", last.Groups)
		}
	})
}

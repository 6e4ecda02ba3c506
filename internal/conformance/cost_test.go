package conformance

import (
	"database/sql"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"dqgate/internal/result"
)

// dayRows fills one of DuckDB's row groups, the least that it can skip.
const dayRows = 122_880

// rowsRead asks the engine how many rows of storage a statement reads.
func (w *warehouse) rowsRead(t *testing.T, statement string) (total int) {
	explain := spelling{"EXPLAIN (ANALYZE, FORMAT JSON) ", "EXPLAIN ANALYZE ", "EXPLAIN ESTIMATE "}[w.family]
	counter := regexp.MustCompile(spelling{`(?i)"(?:operator_)?row.groups.scanned": "?(\d+)`, ` on t_(\d)`, `\bt \d+ (\d+) `}[w.family])
	var plan strings.Builder
	w.connect(t, 0, func(db *sql.DB) {
		rows, err := db.Query(explain + statement)
		must(t, err)
		columns, err := rows.Columns()
		must(t, err)
		for rows.Next() {
			cells := make([]any, len(columns))
			for i := range cells {
				cells[i] = new(string)
			}
			must(t, rows.Scan(cells...))
			for _, cell := range cells {
				plan.WriteString(*cell.(*string) + " ")
			}
		}
		must(t, rows.Err())
	})
	for _, match := range counter.FindAllStringSubmatch(plan.String(), -1) {
		n, _ := strconv.Atoi(match[1])
		total += [3]int{n * dayRows, dayRows, n}[w.family]
	}
	return total
}

func TestOnlyTheChosenPartitionsAreRead(t *testing.T) {
	const n = "CAST(floor(i / 122880) AS INTEGER)"
	on(t, everyFamily, func(t *testing.T, w *warehouse) {
		for _, c := range []struct{ columns, values, key, partition, at, bound string }{
			{"ds date", "DATE '2027-01-01' + " + n, "ds", "ds=$[yyyymmdd]", day(2), "'2027-01-0%d'"},
			{"ds timestamp", "CAST(DATE '2027-01-01' + " + n + " AS TIMESTAMP) + INTERVAL '5' HOUR", "ds", "ds=$[yyyymmdd]", day(2), "'2027-01-0%d'"},
			{"ds text", "'2027010' || CAST(1 + " + n + " AS VARCHAR)", "ds", "ds=$[yyyymmdd]", day(2), "'2027010%d'"},
			{"ds text, hh int", "'20270101', 1 + " + n, "ds, hh", "ds=$[yyyymmdd]/hh=$[hh24]", "2027-01-01 03:00", "'20270101', %d"},
		} {
			four := table{columns: c.columns + ", k int", rows: c.values + ", i", count: 4 * dayRows,
				storage: "ENGINE = MergeTree PARTITION BY (" + c.key + ") ORDER BY tuple() SETTINGS allow_nullable_key = 1"}
			statements := w.statements(four, 0)
			if w.family == postgres {
				// Its plan names the partitions, however few their rows.
				statements[1] += "PARTITION BY RANGE (" + c.key + ")"
				for i := 1; i <= 4; i++ {
					statements[1] += fmt.Sprintf("; CREATE TABLE t_%d PARTITION OF t FOR VALUES FROM (%s) TO (%s)", i, fmt.Sprintf(c.bound, i), fmt.Sprintf(c.bound, i+1))
				}
				statements[2] += " AND i % 1000 = 0"
			}
			w.exec(t, statements...)
			p := newProject(t, w)
			p.rules(t, "partition: "+c.partition, "unique, col: k", `fixed, metric: median(k), expect: "> 0"`)
			for last := 1; last <= 2; last++ {
				run, _ := p.check(t, "test", "--at", c.at, "--last", fmt.Sprint(last))
				var most int
				for _, statement := range run.Tables[last-1].Statements {
					most = max(most, w.rowsRead(t, statement.SQL))
				}
				if most != last*dayRows {
					t.Errorf("%s, the last %d: up to %d rows are read by %v", c.columns, last, most, run.Tables[last-1].Statements[0].SQL)
				}
			}
		}
	})
}

var everyShape = []string{
	"primary_key, col: k", "unique, col: s", `range, col: k, rule: "< 0"`, "pattern, col: s, regex: x", "enum, col: s, values: [x]",
	"reference, col: k, to: {table: t, cols: [g]}", `fixed, metric: p99(k), by: g, expect: "< 0"`, `fixed, metric: distinct_count(s), expect: "< 0"`,
	`distribution, col: k, rule: "p50 < 0"`, "leakage, policy: per-object, split: g, object: s",
	"volatility, metric: avg(k), baseline: [1d, 7d, 30d], fail: 500%", "timely, col: ds, sla: 1h",
}

func spread(rows, days int) table {
	return table{columns: "ds date, k bigint, s text, g int", count: rows,
		rows: fmt.Sprintf("DATE '2027-01-01' + CAST(i %% %d AS INTEGER), i + 1, CAST(i AS VARCHAR), i %% 7", days)}
}

func TestRowsReturnedDoNotGrow(t *testing.T) {
	on(t, everyFamily, func(t *testing.T, w *warehouse) {
		var returned [2]int
		for i, rows := range []int{60_000, 180_000} {
			w.create(t, spread(rows, 1))
			p := newProject(t, w)
			p.rules(t, daily, everyShape...)
			run, _ := p.check(t, "test", "--at", day(0))
			for _, statement := range run.Tables[0].Statements {
				returned[i] += statement.Rows
			}
		}
		if returned[0] == 0 || returned[1] > returned[0] || returned[1] > 100 {
			t.Errorf("the rows returned are %v", returned)
		}
	})
}

func TestHistorySparesQueries(t *testing.T) {
	on(t, everyFamily, func(t *testing.T, w *warehouse) {
		w.create(t, spread(3900, 130))
		p := newProject(t, w)
		p.rules(t, daily, everyShape...)
		ten, _ := p.check(t, "test", "--at", day(129), "--last", "10")
		ninety, _ := p.check(t, "test", "--at", day(129), "--last", "90")
		if few, many := ten.Tables[0].Queries, ninety.Tables[0].Queries; many > few || len(ninety.Tables) != 90 {
			t.Errorf("10 partitions take %d queries, and %d take %d", few, len(ninety.Tables), many)
		}

		p.rules(t, daily, everyShape[10])
		p.exits(t, 0, "backfill", "--from", day(95), "--to", day(128))
		run, _ := p.check(t, "run", "--at", day(129))
		if r := run.Tables[0].Results[0]; r.Status != result.Pass || r.Baseline == nil {
			t.Errorf("got %s", describe(r))
		}
		for _, statement := range run.Tables[0].Statements {
			if dates := regexp.MustCompile(`\d{4}-\d\d-\d\d`).FindAllString(statement.SQL, -1); len(dates) != 1 || dates[0] != day(129) {
				t.Errorf("this reads more than the day itself: %s", statement.SQL)
			}
		}
	})
}

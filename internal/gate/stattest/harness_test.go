// Package stattest tests drift, dynamic and sampled rules through the gate, on every engine.
package stattest

import (
	"database/sql"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"dqgate/internal/config"
	"dqgate/internal/gate"
	"dqgate/internal/history"
	"dqgate/internal/result"
	"dqgate/internal/testengine"
)

// row is one row of the table t. A nil cell is NULL.
type row struct {
	day  int
	x, y any // floats
	c    any // text
}

func date(day int) string {
	return time.Date(2027, 1, 4+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) // day 0 is a Monday
}

type engine struct {
	name, columns string
	open          func(t *testing.T) (dsn string, exec func(statements ...string))
}

func server(database func(testing.TB) string) func(*testing.T) (string, func(...string)) {
	return func(t *testing.T) (string, func(...string)) {
		dsn := database(t)
		return dsn, func(statements ...string) { testengine.Exec(t, dsn, statements...) }
	}
}

const standardColumns = "(ds DATE, x DOUBLE PRECISION, y DOUBLE PRECISION, c TEXT, n DECIMAL(12, 2), ts TIMESTAMP)"

var engines = []engine{
	{"duckdb", standardColumns, func(t *testing.T) (string, func(...string)) {
		path := filepath.Join(t.TempDir(), "warehouse.duckdb")
		return "duckdb:" + path, func(statements ...string) {
			db, err := sql.Open("duckdb", path)
			must(t, err)
			_, err = db.Exec(strings.Join(statements, ";"))
			must(t, err)
			must(t, db.Close())
		}
	}},
	{"postgres", standardColumns, server(testengine.Postgres)},
	{"clickhouse", "(ds Date, x Nullable(Float64), y Nullable(Float64), c Nullable(String), n Nullable(Decimal(12, 2)), ts DateTime)" +
		" ENGINE = MergeTree ORDER BY ds", server(testengine.ClickHouse)},
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// warehouse holds the table t. Its column n is y to two decimals, and ts is y seconds into the year 2000.
type warehouse struct {
	*testing.T
	dsn  string
	exec func(statements ...string)
}

func onEngines(t *testing.T, on []engine, rows []row, test func(w warehouse)) {
	for _, e := range on {
		t.Run(e.name, func(t *testing.T) {
			dsn, exec := e.open(t)
			statements := []string{"CREATE TABLE t " + e.columns}
			for chunk := range slices.Chunk(rows, 20000) {
				values := make([]string, len(chunk))
				for i, r := range chunk {
					y, _ := r.y.(float64)
					values[i] = fmt.Sprintf("('%s', %s, %s, %s, %.2f, '%s')", date(r.day), literal(r.x), literal(r.y), literal(r.c),
						y, time.Unix(946684800+int64(y), 0).UTC().Format(time.DateTime))
				}
				statements = append(statements, "INSERT INTO t VALUES "+strings.Join(values, ","))
			}
			exec(statements...)
			test(warehouse{t, dsn, exec})
		})
	}
}

func literal(cell any) string {
	switch v := cell.(type) {
	case nil:
		return "NULL"
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return fmt.Sprintf("CAST('%v' AS DOUBLE PRECISION)", v)
		}
		return strconv.FormatFloat(v, 'e', -1, 64)
	default:
		return fmt.Sprintf("'%v'", v)
	}
}

// project is a rule file on t, with a history of its own.
type project struct {
	*testing.T
	gate.Gate
	dir string
}

func (w warehouse) project(yaml string) *project {
	w.Helper()
	dir := w.TempDir()
	if !strings.HasPrefix(yaml, "table:") {
		yaml = "table: t\npartition: ds=$[yyyy-mm-dd]\n" + yaml
	}
	must(w.T, os.WriteFile(filepath.Join(dir, "t.yml"), []byte(yaml), 0o600))
	loaded, err := config.Load(config.Options{Files: []string{filepath.Join(dir, "t.yml")}, Source: w.dsn})
	must(w.T, err)
	store, err := history.Open(w.Context(), filepath.Join(dir, "history.db"))
	must(w.T, err)
	w.Cleanup(func() { _ = store.Close() })
	return &project{w.T, gate.Gate{Project: loaded, History: store}, dir}
}

func (p *project) request(request gate.Request) *result.Run {
	p.Helper()
	request.Trigger = "manual"
	run, err := p.Gate.Run(p.Context(), request)
	must(p.T, err)
	if run.Error != "" {
		p.Fatal(run.Error)
	}
	return run
}

func (p *project) run(day int) result.Table {
	p.Helper()
	return p.request(gate.Request{At: date(day)}).Tables[0]
}

func (p *project) replay(last, days int) []result.Table {
	p.Helper()
	return p.request(gate.Request{At: date(last), Last: days, Test: true}).Tables
}

// find returns the result of a rule; of several, the one of the metric.
func find(t *testing.T, table result.Table, id string, metric ...string) result.Result {
	t.Helper()
	for _, r := range table.Results {
		if r.ID == id && (len(metric) == 0 || r.Metric == metric[0]) {
			return r
		}
	}
	t.Fatalf("no result %s %v among %+v", id, metric, table.Results)
	return result.Result{}
}

func expect(t *testing.T, r result.Result, status result.Status, words string) {
	t.Helper()
	if r.Status != status || !strings.Contains(r.Message+" "+r.Hint, words) {
		t.Errorf("%s %s: got %s, %q, %q; want %s with %q", r.ID, r.Metric, r.Status, r.Message, r.Hint, status, words)
	}
}

func expectValue(t *testing.T, r result.Result, want, within float64) {
	t.Helper()
	if r.Value == nil {
		t.Errorf("%s %s has no value: %s", r.ID, r.Metric, r.Message)
	} else if !(math.Abs(*r.Value-want) <= within) {
		t.Errorf("%s %s = %v, want %v within %v", r.ID, r.Metric, *r.Value, want, within)
	}
}

// statuses spells a rule's results by their first letters, with ? for pending.
func statuses(t *testing.T, tables []result.Table, id string) (letters string) {
	t.Helper()
	for _, table := range tables {
		if status := find(t, table, id).Status; status == result.Pending {
			letters += "?"
		} else {
			letters += string(status[0])
		}
	}
	return letters
}

// days builds a table of n(day) rows on each of the days; u runs evenly from 0 to 1 within a day.
func days(count int, n func(day int) int, build func(day, i int, u float64) row) (rows []row) {
	for day := range count {
		for i := range n(day) {
			r := build(day, i, (float64(i)+0.5)/float64(n(day)))
			r.day = day
			rows = append(rows, r)
		}
	}
	return rows
}

func always(n int) func(int) int { return func(int) int { return n } }

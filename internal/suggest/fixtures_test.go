package suggest

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dqgate/internal/config"
	"dqgate/internal/gate"
	"dqgate/internal/history"
	"dqgate/internal/result"
	"dqgate/internal/testengine"
)

// engine makes tables from SELECTs over the numbers n, in SQL that all three engines read.
type engine struct {
	name string
	open func(t *testing.T) string
	// create takes a name, the SELECT's columns, and a row count; day and second take an offset from 2026-01-01.
	create, day, second string
}

var (
	duck = engine{
		"duckdb", func(t *testing.T) string { return "duckdb:" + filepath.Join(t.TempDir(), "test.duckdb") },
		"CREATE TABLE %s AS SELECT %s FROM range(%d) AS r (n)",
		"DATE '2026-01-01' + CAST(floor(%s) AS INTEGER)", "TIMESTAMP '2026-01-01' + to_seconds(floor(%s))",
	}
	allEngines = []engine{duck, {
		"postgres", func(t *testing.T) string { return testengine.Postgres(t) },
		"CREATE TABLE %s AS SELECT %s FROM generate_series(0::BIGINT, %d - 1) AS n",
		"DATE '2026-01-01' + CAST(floor(%s) AS INTEGER)", "TIMESTAMP '2026-01-01' + floor(%s) * INTERVAL '1 second'",
	}, {
		"clickhouse", func(t *testing.T) string { return testengine.ClickHouse(t) },
		"CREATE TABLE %s ENGINE = MergeTree ORDER BY tuple() AS SELECT %s FROM (SELECT toInt64(number) AS n FROM numbers(%d))",
		"toDate('2026-01-01') + toInt32(floor(%s))", "toDateTime('2026-01-01 00:00:00', 'UTC') + toInt32(floor(%s))",
	}}
)

func onEachEngine(t *testing.T, test func(t *testing.T, e engine, dsn string)) {
	for _, e := range allEngines {
		t.Run(e.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			test(t, e, e.open(t))
		})
	}
}

func (e engine) table(name string, rows int, columns ...string) string {
	return fmt.Sprintf(e.create, name, strings.Join(columns, ", "), rows)
}

func (e engine) date(offset string) string { return fmt.Sprintf(e.day, offset) }
func (e engine) time(offset string) string { return fmt.Sprintf(e.second, offset) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func exec(t *testing.T, dsn string, statements ...string) {
	t.Helper()
	path, embedded := strings.CutPrefix(dsn, "duckdb:")
	if !embedded {
		testengine.Exec(t, dsn, statements...)
		return
	}
	db := must(sql.Open("duckdb", path))
	defer func() { _ = db.Close() }()
	for _, statement := range statements {
		if _, err := db.Exec(statement); err != nil {
			t.Fatal(err)
		}
	}
}

// suggestFor returns a table's suggestion, and the text of its file.
func suggestFor(t *testing.T, options Options, table string) (*Suggestion, string) {
	t.Helper()
	w := must(Open(options))
	s, err := w.Suggest(t.Context(), w.Targets([]string{table})[0])
	if err != nil {
		t.Fatalf("%s: %v", table, err)
	}
	if len(s.Notes) > 0 {
		t.Logf("%s: %v", table, s.Notes)
	}
	return s, string(must(os.ReadFile(s.File)))
}

// replay runs the project as it was saved.
func replay(t *testing.T, request gate.Request) []result.Table {
	t.Helper()
	g := gate.Gate{Project: must(config.Load(config.Options{})), History: must(history.OpenEmpty(t.Context()))}
	defer func() { _ = g.History.Close() }()
	request.Test = true
	return must(g.Run(t.Context(), request)).Tables
}

func wantText(t *testing.T, text string, present bool, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) != present {
			t.Errorf("holds %q: %t, want %t\n%s", part, !present, present, text)
		}
	}
}

package conformance

import (
	"cmp"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"dqgate/internal/testengine"
)

// The families of engines, which index the spellings below.
const (
	duckdb = iota
	postgres
	clickhouse
)

// spelling is one thing in the SQL of DuckDB, PostgreSQL and ClickHouse.
type spelling [3]string

// types are the words that tables are declared with. Any other word is taken as it is.
var types = map[string]spelling{
	"int":         {"INTEGER", "integer", "Nullable(Int32)"},
	"smallint":    {"SMALLINT", "smallint", "Nullable(Int16)"},
	"bigint":      {"BIGINT", "bigint", "Nullable(Int64)"},
	"uint64":      {"UBIGINT", "numeric(20,0)", "Nullable(UInt64)"},
	"int128":      {"HUGEINT", "numeric(38,0)", "Nullable(Int128)"},
	"decimal":     {"DECIMAL(12,2)", "numeric(12,2)", "Nullable(Decimal(12,2))"},
	"numeric":     {"DECIMAL(38,20)", "numeric", "Nullable(Decimal(38,20))"},
	"real":        {"FLOAT", "real", "Nullable(Float32)"},
	"double":      {"DOUBLE", "float8", "Nullable(Float64)"},
	"text":        {"VARCHAR", "text", "Nullable(String)"},
	"category":    {"VARCHAR", "varchar(20)", "LowCardinality(Nullable(String))"},
	"char4":       {"VARCHAR", "char(4)", "Nullable(FixedString(4))"},
	"enum":        {"ENUM('sad','ok','glad')", "mood", "Nullable(Enum8('sad'=1,'ok'=2,'glad'=3))"},
	"bool":        {"BOOLEAN", "boolean", "Nullable(Bool)"},
	"uuid":        {"UUID", "uuid", "Nullable(UUID)"},
	"date":        {"DATE", "date", "Nullable(Date)"},
	"date32":      {"DATE", "date", "Nullable(Date32)"},
	"time":        {"TIME", "time", "Nullable(Time64(6))"},
	"timestamp":   {"TIMESTAMP", "timestamp", "Nullable(DateTime)"},
	"timestamp6":  {"TIMESTAMP", "timestamp", "Nullable(DateTime64(6))"},
	"timestamptz": {"TIMESTAMPTZ", "timestamptz", "Nullable(DateTime64(6,'UTC'))"},
}

// numbers is a relation of i from 0 up to a count.
var numbers = spelling{
	"range(%d) AS n(i)", "generate_series(0::bigint, %d - 1) AS n(i)", "(SELECT toInt64(number) AS i FROM numbers(%d))",
}

// warehouse is an empty database on one engine.
type warehouse struct {
	name   string
	family int
	// dsn is what dqgate reads, and shards are where the rows are written.
	dsn    string
	shards []string
}

var everyEngine = []string{"duckdb", "postgres", "clickhouse", "clickhouse_http", "two_shards"}

// everyFamily leaves out the other ways to reach ClickHouse, for tests of what happens in Go.
var everyFamily = everyEngine[:3]

func newWarehouse(t *testing.T, name string) *warehouse {
	w := &warehouse{name: name, family: clickhouse}
	switch name {
	case "duckdb":
		w.family, w.dsn = duckdb, "duckdb:"+filepath.Join(t.TempDir(), "test.duckdb")
	case "postgres":
		w.family, w.dsn = postgres, testengine.Postgres(t)
		testengine.Exec(t, w.dsn, "CREATE TYPE mood AS ENUM ('sad', 'ok', 'glad')")
	case "two_shards":
		shards := testengine.TwoShards(t)
		w.dsn, w.shards = shards[0], shards[:]
		return w
	default:
		w.dsn = testengine.ClickHouse(t)
	}
	if w.shards = []string{w.dsn}; name == "clickhouse_http" {
		w.dsn = testengine.ClickHouseHTTP(t, w.dsn)
	}
	return w
}

func on(t *testing.T, engines []string, test func(t *testing.T, w *warehouse)) {
	t.Parallel()
	for _, name := range engines {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newWarehouse(t, name))
		})
	}
}

// failer is the part of testing.T that rapid's T has too.
type failer interface {
	Helper()
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// connect lends a connection. DuckDB's file is free again afterwards.
func (w *warehouse) connect(t failer, shard int, use func(*sql.DB)) {
	open := testengine.Open
	if w.family == duckdb {
		open = func(dsn string) (*sql.DB, error) { return sql.Open("duckdb", strings.TrimPrefix(dsn, "duckdb:")) }
	}
	db, err := open(w.shards[shard])
	must(t, err)
	defer func() { must(t, db.Close()) }()
	db.SetMaxOpenConns(1)
	use(db)
}

func (w *warehouse) exec(t failer, statements ...string) { w.execOn(t, 0, statements...) }

func (w *warehouse) execOn(t failer, shard int, statements ...string) {
	t.Helper()
	w.connect(t, shard, func(db *sql.DB) {
		for _, statement := range statements {
			if _, err := db.Exec(statement); err != nil {
				t.Fatalf("%.300s: %v", statement, err)
			}
		}
	})
}

// count is the number of a query's rows.
func (w *warehouse) count(t failer, query string) (n int64) {
	t.Helper()
	w.connect(t, 0, func(db *sql.DB) {
		if err := db.QueryRow("SELECT count(*) FROM (" + query + "\n) AS listed").Scan(&n); err != nil {
			t.Errorf("%s: %v", query, err)
		}
	})
	return n
}

// table is the same rows on every engine. Neighbouring rows lie on different shards.
type table struct {
	// name is t by default. columns are as in "id int, name text".
	name, columns string
	// rows are SQL values, separated by " | ". Timestamps with a zone are in UTC.
	rows string
	// With a count, rows is instead a select list over i, which runs from 0.
	count int
	// storage follows the columns of a ClickHouse table.
	storage string
}

// create replaces the tables.
func (w *warehouse) create(t failer, tables ...table) {
	t.Helper()
	for shard := range w.shards {
		statements := []string{spelling{"SET TimeZone = 'UTC'", "SET TimeZone = 'UTC'", "SELECT 1"}[w.family]}
		for _, table := range tables {
			statements = append(statements, w.statements(table, shard)...)
		}
		w.execOn(t, shard, statements...)
	}
}

func (w *warehouse) statements(table table, shard int) []string {
	columns := strings.Split(table.columns, ", ")
	for i, column := range columns {
		at := strings.LastIndex(column, " ") + 1
		columns[i] = column[:at] + cmp.Or(types[column[at:]][w.family], column[at:])
	}
	name, storage := cmp.Or(table.name, "t"), ""
	if w.family == clickhouse {
		storage = cmp.Or(table.storage, "ENGINE = MergeTree ORDER BY tuple()")
		table.rows = strings.ReplaceAll(table.rows, `\`, `\\`)
	}
	local := name
	if len(w.shards) > 1 {
		local += "_local"
	}
	all := []string{"DROP TABLE IF EXISTS " + local, fmt.Sprintf("CREATE TABLE %s (%s) %s", local, strings.Join(columns, ", "), storage)}
	if local != name {
		all = append(all, fmt.Sprintf("CREATE OR REPLACE TABLE %s AS %s ENGINE = Distributed(%s, currentDatabase(), %[2]s)", name, local, testengine.Cluster))
	}
	if table.count > 0 {
		from := fmt.Sprintf(numbers[w.family], table.count)
		return append(all, fmt.Sprintf("INSERT INTO %s SELECT %s FROM %s WHERE i %% %d = %d", local, table.rows, from, len(w.shards), shard))
	}
	var own []string
	for i, row := range strings.Split(table.rows, " | ") {
		if i%len(w.shards) == shard && row != "" {
			own = append(own, "("+row+")")
		}
	}
	if len(own) > 0 {
		all = append(all, "INSERT INTO "+local+" VALUES "+strings.Join(own, ", "))
	}
	return all
}

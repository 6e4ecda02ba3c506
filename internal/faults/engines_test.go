package faults

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dqgate/internal/testengine"
)

func TestUsersSQLChangesNothingAndErrorsQuoteNoRow(t *testing.T) {
	t.Parallel()
	target := filepath.Join(t.TempDir(), "out.csv")
	pg, native := postgres(t, testengine.Postgres(t)), testengine.ClickHouse(t)
	ch := clickHouse(t, native, native)
	execute(t, pg.db, "CREATE SEQUENCE s", "CREATE FUNCTION wipe() RETURNS int AS 'DELETE FROM t RETURNING 1' LANGUAGE sql",
		"CREATE FUNCTION shout(w text) RETURNS int AS $$BEGIN RAISE check_violation USING MESSAGE = w; END$$ LANGUAGE plpgsql")
	onClickHouse := []string{"sum(toInt64(word))", "uniq(toUUID(word))", "uniq(toDate(word))", "uniq(toIPv4(word))", "uniq(CAST(word AS Bool))",
		"sum(toDecimal64(word, 2))", "sum(toFloat64(word))", "uniq(parseDateTimeBestEffort(word))", "uniq(parseDateTime(word, '%Y'))",
		"uniq(CAST(word AS Enum('a' = 1)))", "uniq(toIPv6(word))", "uniq(toDateTime(word))",
		"sum(match(word, concat(word, '(')))", "sum(throwIf(id = 1, (SELECT assumeNotNull(max(word)) FROM t)))",
		"SELECT count() FROM file('" + target + "', 'CSV', 'a Int8')",
		"SELECT 1 INTO OUTFILE '" + target + "'"}
	for dsn, statements := range map[string][]string{
		duckDB(t, "CREATE TABLE t AS SELECT 1 AS id, 'hunter' AS word FROM range(2)", "CREATE SEQUENCE s"): {
			"sum(word::INT)", "count(word::DATE)", "count(strptime(word, '%Y'))", "count(word::JSON)", "SELECT nextval('s')",
			"count(error(word))", "count(regexp_matches(word, word || '('))", "count(json_extract('{}', '$' || word))",
			"sum((word || chr(10) || chr(10))::INT)", "count(strptime('O' || chr(39) || word, '%Y'))"},
		pg.dsn: {"sum(word::INT)", "count(word::JSON)", "count(word::UUID)", "count(to_date(word, 'YYYY'))", "SELECT nextval('s')", "SELECT wipe()",
			"count(word::regclass)", "count(('a.b.c.' || word)::regclass)", "count(('1 ' || word)::regtype)", "count((word || ' x ' || word)::regtype)",
			"count(current_setting(word))", "count(shout(word))",
			"WITH gone AS (DELETE FROM t RETURNING 1) SELECT count(*) FROM gone"},
		ch.dsn:                               onClickHouse,
		testengine.ClickHouseHTTP(t, native): onClickHouse,
	} {
		rules := "table: t\nrules:\n  - {kind: fixed, metric: row_count, expect: '= 2'}\n"
		for i, statement := range append(statements, "SELECT 1) AS x; DELETE FROM t; SELECT (1", "SELECT 1; COPY t TO '"+target+"'") {
			rules += fmt.Sprintf("  - {id: r%d, kind: fixed, sql: %q, expect: '< 0'}\n", i, statement)
		}
		// A rule that ran would fail, which outranks an error. The second run counts what the first has left.
		p := newProject(t, dsn, rules)
		p.start().expect(3).hides("hunter")
		p.start().expect(3).values(2)
	}
	if _, err := os.Stat(target); err == nil || count(t, pg.db, "SELECT nextval('s')") != 1 {
		t.Fatal("a rule wrote a file or moved a sequence")
	}
}

func TestAMistakeInSQLIsNamed(t *testing.T) {
	t.Parallel()
	for _, dsn := range []string{duckDB(t, "CREATE TABLE t AS SELECT 1 AS id"), postgres(t, testengine.Postgres(t)).dsn} {
		newProject(t, dsn, "table: t\nrules: [{kind: condition, sql: 'abs(idd) > 0'}]").start().expect(3, `\"idd\"`)
	}
}

func TestARefusedConnectionIsReportedOnce(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, listener.Close())
	dsn := "postgres://u@" + listener.Addr().String() + "/db"
	p := newProject(t, dsn, uniqueRules+"retries: 0")
	for _, args := range [][]string{{"run"}, {"history", "--history", dsn}} {
		if output := p.command(args...).begin().expect(3).output(); strings.Count(output, "dial error") != 1 {
			t.Error(output)
		}
	}
}

func TestAChosenWorkMemStands(t *testing.T) {
	t.Parallel()
	dsn := postgres(t, testengine.Postgres(t)).dsn
	const rules = `table: t
rules: [{kind: fixed, sql: "SELECT setting::int / 1024 FROM pg_settings WHERE name = 'work_mem'", expect: "> 0"}]`
	for setting, want := range map[string]float64{"jit=off": 128, "work_mem=8MB": 8, "options=-c%20work_mem%3D2MB": 2} {
		newProject(t, with(dsn, setting), rules).start().expect(0).values(want)
	}
}

func TestUniquenessLargerThanMemory(t *testing.T) {
	t.Parallel()
	const rows = 3_000_000
	selected := fmt.Sprintf("SELECT concat('a key of some length ', n %% %d) AS few, concat('a key of some length ', n %% %d) AS many FROM ", rows-3, rows*2/3)
	ch := testengine.ClickHouse(t)
	testengine.Exec(t, ch, fmt.Sprintf("CREATE TABLE t ENGINE = MergeTree ORDER BY tuple() AS %s (SELECT number AS n FROM numbers(%d))", selected, rows))
	duck := duckDB(t, fmt.Sprintf("CREATE TABLE t AS %s range(%d) AS r(n)", selected, rows))
	const rules = "table: t\nrules: [{kind: unique, cols: [few, many]}]"
	for name, dsn := range map[string]string{"duckdb": with(duck, "memory_limit=100MB&threads=2"), "clickhouse": with(ch, "max_memory_usage=150000000&max_threads=2")} {
		t.Run(name, func(t *testing.T) { newProject(t, dsn, rules).start().expect(1).values(3, rows/3) })
	}
	t.Run("postgres", func(t *testing.T) {
		// The keys take 200 MB, which is more than the work_mem that a run sets.
		dsn := testengine.Postgres(t)
		testengine.Exec(t, dsn, "CREATE VIEW t AS SELECT repeat('k', 1000) || n % 199997 AS few, repeat('k', 1000) || n % 190000 AS many FROM generate_series(1, 200000) AS n")
		newProject(t, with(dsn, "hash_mem_multiplier=1"), rules).start().expect(1).values(3, 10_000)
	})
	t.Run("no room at all", func(t *testing.T) {
		newProject(t, with(duck, "memory_limit=2MB"), rules).start().expect(3, "Memory")
		newProject(t, with(ch, "max_memory_usage=1000000"), rules).start().expect(3, "emory limit")
	})
}

func TestDuckDBHeldByAWriter(t *testing.T) {
	t.Parallel()
	dsn := duckDB(t, "CREATE TABLE t AS SELECT 1 AS id", "CREATE VIEW slow AS SELECT hash(range) AS id FROM range(1000000000000)")
	writer := open(t, dsn)
	execute(t, writer, "INSERT INTO t VALUES (1)")
	patient := newProject(t, dsn, uniqueRules+"retries: 0").start()
	newProject(t, dsn, uniqueRules+"timeout: 1s").start().expect(3, "lock")
	check(t, writer.Close())
	patient.expect(1).values(1)
	newProject(t, dsn, slowRules+"timeout: 1s").start().expect(3, "timed out")
}

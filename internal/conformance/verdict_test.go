package conformance

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dqgate/internal/result"
)

// The shards are left out: chDB may abort when a distributed query fails in mid-flight.
func TestVerdicts(t *testing.T) {
	on(t, everyEngine[:4], func(t *testing.T, w *warehouse) {
		w.create(t, table{columns: "ds date, x int, s text", rows: `'2027-01-01', 1, 'private' | '2027-01-01', NULL, '2'`})
		const passes, fails = "not_null, col: s", "not_null, col: x"
		errs := "condition, sql: " + spelling{"CAST(s AS INTEGER)", "CAST(s AS INTEGER)", "toInt32(assumeNotNull(s))"}[w.family] + " > 0"
		for _, c := range []struct {
			keys  string
			rules []string
			code  int
			want  string
		}{
			{daily, []string{passes}, 0, "passed: pass"},
			{daily, []string{fails + ", strength: weak"}, 0, "warned: fail"},
			{daily, []string{errs + ", strength: weak", passes}, 0, "warned: error pass"},
			{daily, []string{passes, errs, "unique, col: s", "not_null, col: gone"}, 3, "errored: pass error pass error"},
			{daily, []string{errs, fails}, 1, "blocked: error fail"},
			{daily + "on_fail: skip", []string{fails}, 99, "blocked: fail"},
			{"partition: ds=$[yyyymmdd-1]", []string{passes, passes}, 1, "blocked: fail"},
			{"table: gone", []string{passes + ", strength: weak"}, 3, "errored: error error"},
		} {
			p := newProject(t, w)
			p.rules(t, c.keys, c.rules...)
			run, code := p.check(t, "run", "--at", day(0))
			got := string(run.Verdict) + ":"
			for _, r := range run.Tables[0].Results {
				if got += " " + string(r.Status); strings.Contains(r.Message, "private") {
					t.Errorf("a message shows a row's value: %s", r.Message)
				}
			}
			if got != c.want || code != c.code {
				t.Errorf("%s %q: exit %d, %s; want %d, %s\n%s", c.keys, c.rules, code, got, c.code, c.want, outcomes(run.Tables))
			}
		}
	})
}

func TestUsersSQLOnlyReads(t *testing.T) {
	on(t, everyEngine, func(t *testing.T, w *warehouse) {
		w.create(t, table{columns: "x int", rows: "1 | 2"})
		p := newProject(t, w)
		file := filepath.Join(p.dir, "copy.csv")
		for _, rule := range []string{
			`condition, sql: "1=1); DROP TABLE t; --"`,
			`not_null, col: x, where: "1=1) OR (1=1"`,
			`fixed, sql: "DELETE FROM t", expect: ">= 0"`,
			`fixed, sql: "WITH gone AS (DELETE FROM t RETURNING 1) SELECT count(*) FROM gone", expect: ">= 0"`,
			`fixed, sql: "SELECT 1; COPY t TO '` + file + `'", expect: ">= 0"`,
			`fixed, sql: "COPY t TO '` + file + `'", expect: ">= 0"`,
		} {
			p.rules(t, "", rule)
			if code, stdout, _ := p.dqgate("run"); code != result.ExitErrored && code != result.ExitUsage {
				t.Errorf("%s: exit %d\n%s", rule, code, stdout)
			}
		}
		if _, err := os.Stat(file); err == nil || w.count(t, "SELECT x FROM t") != 2 {
			t.Error("a rule wrote a file or changed the table")
		}
	})
}

func TestSensitiveColumns(t *testing.T) {
	on(t, everyFamily, func(t *testing.T, w *warehouse) {
		w.create(t, table{columns: "id int, name text, pay int", rows: `1, 'hidden-name', 987654 | 1, 'hidden-name', 987654`})
		p := newProject(t, w)
		p.rules(t, "sensitive: [name, 'pa*']", "unique, cols: [id, name]", `range, col: pay, rule: "< 5"`, `fixed, metric: max(pay), expect: "< 5"`,
			`fixed, metric: row_count, by: name, expect: "= 1"`, `distribution, col: pay, rule: "p50 < 5"`,
			`fixed, metric: avg(pay), by: id, expect: "< 5", where: id = 2`, "condition, sql: CAST(name AS INTEGER) > 0",
			"reconcile, metric: min(id), against: {metric: max(pay)}")
		for _, format := range []string{"text", "json", "junit", "markdown"} {
			if out := p.exits(t, 1, "test", "--format", format); strings.Contains(out, "hidden-name") || strings.Contains(strings.ReplaceAll(out, ",", ""), "98765") {
				t.Errorf("%s shows a sensitive value:\n%s", format, out)
			}
		}
	})
}

func TestServerThatHangsUp(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer func() { _ = listener.Close() }()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	for _, scheme := range []string{"postgres", "clickhouse", "http"} {
		p := newProject(t, &warehouse{dsn: fmt.Sprintf("%s://checker:hidden-word@%s/shop", scheme, listener.Addr())})
		p.rules(t, "retries: 0", "not_null, col: x")
		if out := p.exits(t, 3, "run"); strings.Contains(out, "hidden-word") {
			t.Errorf("the password is shown:\n%s", out)
		}
	}
}

func TestReconcileAcrossEngines(t *testing.T) {
	t.Parallel()
	rows := table{columns: "day date, flag bool, seen timestamptz, price decimal, f real",
		rows: `'2027-01-01', true, '2027-01-01 01:00:00', 0.10, 0.1 | '2027-01-02', NULL, '2027-01-01 01:00:00.5', 2.00, 0.2`}
	own := newWarehouse(t, "duckdb")
	own.create(t, rows)
	for _, name := range everyEngine[1:] {
		other, p := newWarehouse(t, name), newProject(t, own)
		other.create(t, rows)
		p.write(t, "dqgate.yml", fmt.Sprintf("sources: {main: %q, other: %q}\nrules: rules.yml", own.dsn, other.dsn))
		scenario{keys: "source: main", checks: `
reconcile, metric: sum(price), by: day, against: {source: other}  => pass 0 ~2 groups
reconcile, metric: sum(f), by: flag, against: {source: other}     => pass 0 ~2 groups
reconcile, metric: row_count, by: seen, against: {source: other}  => pass 0 ~2 groups
reconcile, metric: row_count, by: price, against: {source: other} => pass 0 ~2 groups
reconcile, metric: max(seen), by: f, against: {source: other}     => pass 0 ~2 groups
reconcile, metric: sum(price), against: {source: other, where: flag} => fail 2`}.run(t, own, p)
	}
}

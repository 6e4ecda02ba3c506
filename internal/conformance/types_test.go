package conformance

import (
	"fmt"
	"strings"
	"testing"
)

// Each type holds low, low, high and NULL.
func TestColumnTypes(t *testing.T) {
	var scenarios []scenario
	for _, c := range []struct {
		typ, low, high string
		ordered        bool
	}{
		{"smallint", "-32768", "32767", true},
		{"bigint", "-9223372036854775808", "9223372036854775807", true},
		{"uint64", "18446744073709551614", "18446744073709551615", true},
		{"int128", "10000000000000000000000000000000000001", "10000000000000000000000000000000000002", true},
		{"decimal", "-0.01", "9999999999.99", true},
		{"numeric", "1.00000000000000000001", "1.00000000000000000002", true},
		{"real", "0.1", "0.7", true},
		{"double", "0.1", "1e300", true},
		{"date", "2027-01-01", "2027-01-02", true},
		{"date32", "1925-01-01", "2200-01-02", true},
		{"time", "09:00:00", "23:59:59.5", true},
		{"timestamp", "2027-01-01 00:00:00", "2027-01-01 00:00:01", true},
		{"timestamp6", "1960-01-01 00:00:00.000001", "1960-01-01 00:00:00.000002", true},
		{"timestamptz", "2027-01-01 00:00:00.000001", "2027-01-01 00:00:00.000002", true},
		{"category", "a", "A", false},
		{"char4", "ab", "abcd", false},
		{"enum", "ok", "glad", false},
		{"bool", "false", "true", false},
		{"uuid", "123e4567-e89b-12d3-a456-426614174000", "123e4567-e89b-12d3-a456-426614174001", false},
	} {
		checks := `
primary_key, col: x                       => fail 2/4 lists 3
unique, cols: [[x, n]]                    => pass 0/3
enum, col: x, values: ["LOW"]             => fail 1/3
enum, col: x, values: ["LOW", "HIGH"]     => pass 0/3
reference, col: x, to: {table: t, where: n = 1} => fail 1/3
fixed, metric: row_count, by: x, expect: "= 1" => fail 2 ~1 of 3 groups
leakage, policy: per-object, split: n, object: x => fail 1/2 lists 2
leakage, policy: per-object, split: x, object: n => pass 0/3`
		if c.ordered {
			checks += `
range, col: x, rule: "[LOW, HIGH)"        => fail 1/3
range, col: x, rule: "(LOW, HIGH]"        => fail 2/3
fixed, metric: min(x), expect: "= LOW"    => pass
fixed, metric: max(x), expect: "<= LOW"   => fail
fixed, metric: median(x), expect: "= LOW" => pass
distribution, col: x, rule: "p75 <= LOW"  => fail
distribution, col: x, rule: "p75 < HIGH"  => pass`
		} else {
			checks += fmt.Sprintf(`
pattern, col: x, regex: "LOW"             => fail 1/3
length, col: x, rule: "= %d", where: n < 3 => pass 0/2`, len(c.low))
		}
		values := strings.NewReplacer("LOW", c.low, "HIGH", c.high)
		scenarios = append(scenarios, scenario{name: c.typ, checks: values.Replace(checks),
			tables: []table{{columns: "n int, x " + c.typ, rows: values.Replace("1, 'LOW' | 2, 'LOW' | 3, 'HIGH' | 4, NULL")}}})
	}
	runScenarios(t, append(scenarios, scenario{
		name: "sums do not wrap",
		tables: []table{{columns: "a bigint, b uint64, c smallint, r real",
			rows: `9223372036854775807, 18446744073709551615, 32767, 0.1 | 9223372036854775806, 18446744073709551615, 32767, 0.2`}},
		checks: `
fixed, metric: sum(a), expect: "= 18446744073709551613"   => pass 18446744073709551613
fixed, metric: avg(a), expect: "= 9223372036854775806.5"  => pass 9223372036854775806.5
fixed, metric: sum(b), expect: "= 36893488147419103230"   => pass 36893488147419103230
fixed, metric: sum(c), expect: "= 65534"                  => pass 65534
fixed, metric: avg(r), expect: "= 0.15"                   => pass`,
	})...)
}

func TestPartitionColumns(t *testing.T) {
	of := func(name, columns, keys, at, rows string, count int) scenario {
		return scenario{name: name, tables: []table{{columns: columns, rows: rows}}, keys: "partition: " + keys, at: at, checks: fmt.Sprintf(`
fixed, metric: row_count, expect: "> 0"              => pass %d
difference, metric: row_count, baseline: previous, fail: 99 => pass %d`, count, count-1)}
	}
	const day = "ds=$[yyyymmdd-1]"
	days := `'2027-01-01' | '2027-01-02' | '2027-01-02' | '2027-01-03' | NULL`
	moments := `'2027-01-01 23:59:59' | '2027-01-02 00:00:00' | '2027-01-02 23:59:59' | '2027-01-03 00:00:00'`
	scenarios := []scenario{
		of("int", "ds int", day, "", strings.NewReplacer("-", "", "'", "").Replace(days), 2),
		of("decimal", "ds decimal", day, "", strings.NewReplacer("-", "", "'", "").Replace(days), 2),
		of("text", "ds text", day, "", strings.ReplaceAll(days, "-", ""), 2),
		of("category", "ds category", "ds=${yyyy-mm-dd}", "", days, 2),
		of("date", "ds date", day, "", days, 2),
		of("date32", "ds date32", day, "", days, 2),
		of("timestamp", "ds timestamp", day+"\ntimezone: Asia/Shanghai", "", moments, 2),
		of("timestamp6", "ds timestamp6", day, "", moments, 2),
		of("timestamptz", "ds timestamptz", day, "", moments, 2),
		of("a month of dates", "ds date", "ds=$[yyyymm]", "", `'2026-12-31' | '2027-01-01' | '2027-01-31' | '2027-02-01'`, 2),
		of("two levels", "dt text, hh int", "dt=$[yyyymmdd-1/24]/hh=$[hh24-1/24]", "2027-01-03 01:00",
			`'20270102', 23 | '20270103', 0 | '20270103', 0 | '20270103', 23 | '20270102', 0`, 2),
		of("a constant level", "region enum, ds date", "region=ok/"+day, "", `'ok', '2027-01-01' | 'ok', '2027-01-02' | 'ok', '2027-01-02' | 'sad', '2027-01-02'`, 2),
		of("three levels", "y int, m text, d smallint", "y=$[yyyy-1]/m=$[mm-1]/d=$[dd-1]", "2027-01-02",
			`2026, '12', 31 | 2027, '01', 1 | 2027, '01', 1 | 2026, '01', 1 | 2027, '12', 31`, 2),
		of("a day of 25 hours", "ds timestamptz", day+"\ntimezone: America/New_York", "2026-11-02",
			`'2026-11-01 03:59:59' | '2026-11-01 04:00:00' | '2026-11-02 04:59:59' | '2026-11-02 05:00:00'`, 2),
	}
	runScenarios(t, scenarios...)
}

func TestRelations(t *testing.T) {
	on(t, everyEngine[:4], func(t *testing.T, w *warehouse) {
		w.create(t, table{columns: "k int", rows: "1 | 1 | 2"})
		w.exec(t, "CREATE VIEW v AS SELECT k FROM t", `CREATE VIEW "Odd.Name" AS SELECT k FROM t`)
		schema := spelling{"main", "public", w.dsn[strings.LastIndex(w.dsn, "/")+1:]}[w.family]
		for _, keys := range []string{"table: v", "table: T", "table: " + schema + ".t", `table: '"Odd.Name"'`, "query: SELECT k FROM t WHERE k < 9;\nname: q"} {
			scenario{keys: keys, checks: `
unique, col: k => fail 1/3 lists 2
fixed, sql: "SELECT sum(k) FROM {{ .Partition }}", expect: "= 4" => pass 4`}.run(t, w, newProject(t, w))
		}
		scenario{checks: `fixed, metric: table_bytes, expect: "> 0" => pass`}.run(t, w, newProject(t, w))
		// Views have no size, which is not a size of 0.
		scenario{keys: "table: v", checks: `fixed, metric: table_bytes, expect: "< 1e9" => error`}.run(t, w, newProject(t, w))
		if w.family != duckdb { // DuckDB has no two names that differ only in case
			scenario{tables: []table{{name: "cased", columns: `"Ab" int, "aB" int`, rows: "1, NULL"}}, keys: "table: cased",
				checks: "not_null, cols: [Ab, aB, ab] => pass; fail 1/1; error ~exact name"}.run(t, w, newProject(t, w))
		}
	})
}

func TestFinal(t *testing.T) {
	on(t, everyEngine[2:4], func(t *testing.T, w *warehouse) {
		w.create(t, table{columns: "k UInt8, x Int8", rows: "1, -1 | 2, 2", storage: "ENGINE = ReplacingMergeTree ORDER BY k"})
		w.exec(t, "SYSTEM STOP MERGES t", "INSERT INTO t VALUES (1, 1)")
		scenario{checks: "unique, col: k => fail 1/3"}.run(t, w, newProject(t, w))
		scenario{keys: "final: true", checks: `
unique, col: k => pass 0/2
range, col: x, rule: "> 1" => fail 1/2
fixed, sql: "SELECT sum(x) FROM {{ .Partition }}", expect: "= 3" => pass 3`}.run(t, w, newProject(t, w))
	})
}

func TestADistributedTableHasNoSize(t *testing.T) {
	on(t, everyEngine[4:], func(t *testing.T, w *warehouse) {
		scenario{tables: []table{{columns: "k int", rows: "1 | 2"}},
			checks: `fixed, metric: table_bytes, expect: "< 1e9" => error ~no table_bytes`}.run(t, w, newProject(t, w))
	})
}

func TestACaseBlindCollationIsIgnored(t *testing.T) {
	on(t, everyEngine[:1], func(t *testing.T, w *warehouse) {
		w.exec(t, "CREATE TABLE t (x VARCHAR COLLATE NOCASE)", "INSERT INTO t VALUES ('a'), ('A')")
		scenario{checks: `
unique, col: x => pass 0/2
enum, col: x, values: [a] => fail 1/2`}.run(t, w, newProject(t, w))
	})
}

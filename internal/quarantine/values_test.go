package quarantine_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"dqgate/internal/testengine"
)

// exactValues are an engine's expressions, with the type and value that DuckDB must read from the file.
var exactValues = map[string][][2]string{
	"all": {
		{"CAST('-9223372036854775808' AS BIGINT)", "BIGINT -9223372036854775808"},
		{"CAST('-0.05' AS DECIMAL(4, 2))", "DECIMAL(4,2) -0.05"},
		{"CAST('1234567890123456.7' AS DECIMAL(18, 2))", "DECIMAL(18,2) 1234567890123456.70"},
		{"CAST('-1234567890123456789012345678.0123456789' AS DECIMAL(38, 10))", "DECIMAL(38,10) -1234567890123456789012345678.0123456789"},
		{"CAST('0.30000000000000004' AS DOUBLE PRECISION)", "DOUBLE 0.30000000000000004"},
		{"CAST('NaN' AS DOUBLE PRECISION)", "DOUBLE nan"},
		{"CAST('-Infinity' AS DOUBLE PRECISION)", "DOUBLE -inf"},
		{"CAST('0.1' AS REAL)", "FLOAT 0.1"},
		{"CAST('61f0c404-5cb3-11e7-907b-a6006ad3dba0' AS UUID)", "UUID 61f0c404-5cb3-11e7-907b-a6006ad3dba0"},
		{"CAST('' AS VARCHAR)", "VARCHAR "},
		{"nullif(CAST('a' AS VARCHAR), 'a')", "∅"},
		{"CAST('=cmd() 数' AS VARCHAR)", "VARCHAR =cmd() 数"},
		{"CAST('true' AS BOOLEAN)", "BOOLEAN true"},
	},
	"duckdb": {
		{"18446744073709551615::UBIGINT", "UBIGINT 18446744073709551615"},
		{"4294967295::UINTEGER", "UINTEGER 4294967295"},
		{"170141183460469231731687303715884105727::HUGEINT", "VARCHAR 170141183460469231731687303715884105727"},
		{"TIMESTAMP_NS '2027-01-02 03:04:05.123456789'", "TIMESTAMP_NS 2027-01-02 03:04:05.123456789"},
		{"TIMESTAMPTZ '2027-01-02 03:04:05.5+08'", "TIMESTAMP WITH TIME ZONE 2027-01-01 19:04:05.5+00"},
		{"DATE '1969-12-31'", "DATE 1969-12-31"},
		{"DATE 'infinity'", "VARCHAR infinity"},
		{`'\x00\xFF'::BLOB`, `BLOB \x00\xFF`},
		{"[0.1, NULL, 'nan'::DOUBLE]", "DOUBLE[] [0.1, NULL, nan]"},
		{"[]::INTEGER[]", "INTEGER[] []"},
		{"[1, 2]::FLOAT[2]", "FLOAT[] [1.0, 2.0]"},
		{"{'a': [1]}", "VARCHAR {'a': [1]}"},
	},
	"postgres": {
		{"'NaN'::NUMERIC(5, 2)", "VARCHAR NaN"},
		{"1.50::NUMERIC", "VARCHAR 1.50"},
		{"'a'::CHAR(3)", "VARCHAR a  "},
		{"TIMESTAMP '1600-01-02 03:04:05.123456'", "TIMESTAMP 1600-01-02 03:04:05.123456"},
		{"TIMESTAMPTZ '2027-01-02 03:04:05.5+08'", "TIMESTAMP WITH TIME ZONE 2027-01-01 19:04:05.5+00"},
		{"TIMESTAMPTZ 'infinity'", "VARCHAR infinity"},
		{"TIME '03:04:05.25'", "TIME 03:04:05.25"},
		{`'\x00ff'::BYTEA`, `BLOB \x00\xFF`},
		{"ARRAY['a,b', NULL, 'NULL']", "VARCHAR[] ['a,b', NULL, 'NULL']"},
		{"ARRAY[1.5]::NUMERIC(4, 2)[]", "DECIMAL(4,2)[] [1.50]"},
		{"ARRAY[[1], [2]]", "VARCHAR {{1},{2}}"},
		{"'[0:1]={1,2}'::INTEGER[]", "VARCHAR [0:1]={1,2}"},
		{`'{"a": 1e-30}'::JSON`, `VARCHAR {"a": 1e-30}`},
	},
	"clickhouse": {
		{"toUInt64(18446744073709551615)", "UBIGINT 18446744073709551615"},
		{"toDecimal256('1.5', 40)", "VARCHAR 1.5"},
		{"toDateTime64('2027-01-02 03:04:05.123456789', 9)", "TIMESTAMP_NS 2027-01-02 03:04:05.123456789"},
		{"toDateTime64('2027-01-02 03:04:05.5', 3, 'Asia/Shanghai')", "TIMESTAMP WITH TIME ZONE 2027-01-01 19:04:05.5+00"},
		{"unhex('00FF')", `BLOB \x00\xFF`},
		{"toFixedString('a', 2)", "VARCHAR a\x00"},
		{"CAST('b' AS Enum8('a' = 1, 'b' = 2))", "VARCHAR b"},
		{"CAST('a' AS LowCardinality(Nullable(String)))", "VARCHAR a"},
		{"CAST(NULL AS LowCardinality(Nullable(String)))", "∅"},
		{"[toUInt64(18446744073709551615), NULL]", "UBIGINT[] [18446744073709551615, NULL]"},
		{"map('a', 1)", "VARCHAR {'a':1}"},
	},
}

func TestValuesStayExact(t *testing.T) {
	onEachEngine(t, func(p project) {
		selected, shown, want := []string{"1 AS id"}, []string{}, []string{}
		for i, c := range append(exactValues["all"], exactValues[p.engine]...) {
			selected, want = append(selected, fmt.Sprintf("%s AS c%d", c[0], i)), append(want, c[1])
			shown = append(shown, fmt.Sprintf("typeof(c%d) || ' ' || c%[1]d::VARCHAR AS c%[1]d", i))
		}
		p.exec("CREATE VIEW wide AS SELECT " + strings.Join(selected, ", ") + " UNION ALL SELECT " + strings.Join(selected, ", "))
		p.write("rules.yml", "table: wide\ntimezone: America/New_York\non_fail: quarantine\nrules: [{kind: unique, col: id}]")
		dsns := []string{p.dsn}
		if p.engine == "clickhouse" {
			dsns = append(dsns, testengine.ClickHouseHTTP(p, p.dsn))
		}
		for _, p.dsn = range dsns {
			table := p.check(1, "run", "--clean")
			for _, kind := range []string{"quarantine", "clean"} {
				p.equal(p.read(table, kind, "SELECT "+strings.Join(shown, ", ")+" FROM file"), strings.Join(want, "|"))
			}
		}
	})
}

func TestCSVKeepsValues(t *testing.T) {
	onEachEngine(t, func(p project) {
		p.create("t", "n BIGINT, a VARCHAR, b VARCHAR, c VARCHAR, dq_rules VARCHAR", "(-9007199254740993, '', NULL, '=cmd()', 'x\"y,\nz')")
		p.write("rules.yml", "table: t\non_fail: quarantine\nrules: [{id: set, kind: not_null, cols: [a, b]}]")
		table := p.check(1, "run", "--export-format", "csv")
		text, err := os.ReadFile(table.Exports[0].Path)
		p.must(err)
		p.equal(string(text), `"n","a","b","c","dq_rules","dq_rules_"`+"\n"+`-9007199254740993,"",,"=cmd()","x""y,`+"\n"+`z","set(b)"`+"\n")
		p.equal(len(table.Notes) == 1 && strings.Contains(table.Notes[0], "formula"), true)
	})
}

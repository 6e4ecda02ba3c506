package conformance

import "testing"

// Large partitions have plans of their own. There are two days of 101,000 rows, and j counts a day's rows.
func TestLargePartitions(t *testing.T) {
	const j = "(i % 101000)"
	large := table{count: 202_000,
		columns: "ds date, dense int, few bigint, sparse bigint, many bigint, name text, code text, part smallint, f double, d decimal",
		rows: "CASE WHEN i < 101000 THEN DATE '2027-01-01' ELSE DATE '2027-01-02' END, " + j + " - 50000, " +
			"CASE WHEN i = 101001 THEN NULL ELSE i % 100997 - 64 END, (i % 100993 - 50000) * 1000003, i % 70001 * 1000003, " +
			"'n' || CAST(i % 100999 AS VARCHAR), CASE WHEN i % 1000 = 0 THEN 'x!' WHEN i % 1000 > 1 THEN 'ok' END, i % 2, " + j + ", i % 100995"}
	s := scenario{keys: "partition: ds=$[yyyymmdd-1]", checks: `
primary_key, col: dense                  => pass 0/101000
primary_key, col: few                    => fail 3/101000 lists 5
unique, col: sparse                      => fail 7/101000 lists 14
unique, col: many                        => fail 30999/101000
unique, col: name                        => fail 1/101000 lists 2
unique, col: code                        => fail 100897
unique, col: f                           => pass 0/101000
unique, col: d                           => fail 5/101000
unique, cols: [[name, part]]             => pass 0/101000
unique, cols: [[ds, sparse, many]]       => pass 0/101000
unique, cols: [[ds, name]]               => fail 1/101000
unique, col: sparse, where: part = 0     => pass 0/50500
unique, col: dense, partition: none      => fail 101000/202000
pattern, col: code, regex: '[a-z]+'      => fail 101/100899
pattern, col: code, regex: '[a-z]+', where: part = 1 => pass 0/50399
pattern, col: name, regex: 'n\d{1,5}', where: dense <> 0 AND name <> 'n1' => fail 999
fixed, metric: distinct_count(many), expect: "> 0" => pass 70001
fixed, metric: duplicate_count(code), by: part, expect: "< 50400" => fail 50498
distribution, col: f, rule: "p99 <= 99990"    => pass 0.99000990099
distribution, col: f, rule: "p99 <= 99989"    => fail 99989.01
distribution, col: dense, rule: "median = 499.5" => pass
distribution, col: dense, rule: "median > 499.5" => fail 499.5`}
	on(t, everyEngine, func(t *testing.T, w *warehouse) {
		w.create(t, large)
		s.run(t, w, newProject(t, w))
		if w.name == "clickhouse_http" {
			return
		}
		replay := s.run(t, w, newProject(t, w), "--last", "3")
		for rule, want := range []string{"pass 0", "fail 3", "fail 7", "fail 30999", "fail 1", "fail 100897", "pass 0", "fail 5"} {
			expect(t, w, "the day before", resultsOf(replay.Tables[1], rule)[0], want)
		}
	})
}

package conformance

import "testing"

func TestMetricRules(t *testing.T) {
	numbers := table{columns: "g text, n int, f double, d decimal, ref double, w int, none int, bad double",
		rows: `'a', 1, 1, 0.10, 2, 1, NULL, 1 | 'a', 2, 2, 0.20, 2, 2, NULL, 'NaN' | 'b', 2, 2, NULL, 4, 3, NULL, 2 | NULL, 11, 11, NULL, 10, 4, NULL, 3 | 'b', NULL, NULL, NULL, 1, 5, NULL, 4`}
	runScenarios(t, scenario{
		name: "every metric", tables: []table{numbers},
		checks: `
fixed, metric: row_count, expect: "= 5"            => pass 5
fixed, metric: row_count, expect: "> 5"            => fail 5
fixed, metric: row_count, expect: "> 0", warn: "> 9" => warn 5
fixed, metric: row_count, where: n > 99, expect: "= 0" => pass 0
fixed, metric: null_count(n), expect: "= 0"        => fail 1
fixed, metric: null_rate(n), expect: "<= 20%"      => pass 0.2
fixed, metric: distinct_count(n), expect: "= 3"    => pass 3
fixed, metric: "distinct_count(g, n)", expect: "= 3" => pass 3
fixed, metric: distinct_rate(n), expect: "= 1"     => fail 0.75
fixed, metric: duplicate_count(n), expect: "= 0"   => fail 1
fixed, metric: duplicate_rate(n), expect: "< 0.25" => fail 0.25
fixed, metric: min, cols: [n, f], expect: "= 1"    => pass 1; pass 1
fixed, metric: max, cols: [n, f], expect: "< 11"   => fail 11; fail 11
fixed, metric: avg, cols: [n, f], expect: "= 4"    => pass 4; pass 4
fixed, metric: sum, cols: [n, f], expect: "= 16"   => pass 16; pass 16
fixed, metric: stddev, cols: [n, f], expect: "< 4" => fail 4.69041575982; fail 4.69041575982
fixed, metric: median, cols: [n, f, d], expect: "= 2" => pass 2; pass 2; fail 0.15
fixed, metric: p90, cols: [n, f], expect: "= 8.3"  => pass 8.3; pass 8.3
fixed, metric: p99.9, cols: [n, f], expect: "< 9"  => fail 10.973; fail 10.973
fixed, metric: p1(n), where: w = 4, expect: "= 11" => pass 11
fixed, metric: sum(d), expect: "= 0.3"             => pass 0.3
fixed, metric: "mae(n, ref)", expect: "<= 1"       => pass 1
fixed, metric: "mae(n, w)", expect: "<= 1"         => fail 2
fixed, metric: "rmse(f, ref)", expect: "<= 1"      => fail 1.22474487139
fixed, metric: "mape(f, ref)", expect: "<= 30"     => pass 27.5
fixed, metric: "chi2(f, ref)", expect: "= 6"       => pass 6
fixed, metric: "chi2(f, ref, w)", expect: "= 6"    => fail 17
fixed, metric: sum(g), expect: "> 0"               => error`,
	}, scenario{
		name: "NULL and NaN fail",
		checks: `
fixed, metric: avg(none), expect: ">= 0"           => fail ~NULL
fixed, metric: min(none), expect: ">= 0"           => fail ~NULL
fixed, metric: sum(none), expect: ">= 0"           => fail ~NULL
fixed, metric: median(none), expect: ">= 0"        => fail ~NULL
fixed, metric: median(f), where: w = 5, expect: ">= 0" => fail ~NULL
fixed, metric: stddev(n), where: w = 1, expect: ">= 0" => fail ~NULL
fixed, metric: min(bad), expect: ">= 0"            => fail ~NaN
fixed, metric: max(bad), expect: ">= 0"            => fail ~NaN
fixed, metric: avg(bad), expect: ">= 0"            => fail ~NaN
fixed, metric: stddev(bad), expect: ">= 0"         => fail ~NaN
fixed, metric: p1(bad), expect: ">= 0"             => fail ~NaN
fixed, metric: "mape(bad, f)", expect: ">= 0"      => fail ~NaN
fixed, sql: sum(none), expect: ">= 0"              => fail ~NULL
distribution, col: none, rule: "p99 <= 5"          => fail
distribution, col: bad, rule: "p1 <= 5"            => fail`,
	}, scenario{
		name: "groups",
		checks: `
fixed, metric: row_count, by: g, expect: ">= 1"         => pass ~3 groups
fixed, metric: row_count, by: g, expect: "= 2"          => fail 1 ~g=NULL
fixed, metric: sum(n), by: g, expect: "> 2"             => fail 2 ~g=b
fixed, metric: avg(d), by: g, expect: "> 0"             => fail ~2 of 3 groups
fixed, metric: median(n), by: g, expect: ">= 2"         => fail 1.5 ~g=a
fixed, metric: median(f), by: g, expect: ">= 2"         => fail 1.5 ~g=a
fixed, metric: distinct_count(n), by: g, expect: "= 1"  => fail 2 ~g=a
fixed, metric: duplicate_count(ref), by: g, expect: "= 0" => fail 1 ~g=a
fixed, metric: row_count, by: g, where: w < 3, expect: "= 2" => pass 2
fixed, sql: sum(w) - count(*), by: g, expect: "< 6"     => fail 6 ~g=b
distribution, col: n, by: g, rule: "median <= 2"        => fail 11 ~g=NULL`,
	}, scenario{
		name: "custom SQL and quantiles",
		checks: `
fixed, sql: sum(n) - sum(w), expect: "= 1"                              => pass 1
fixed, sql: "SELECT max(n) FROM {{ .Partition }} WHERE w < 4;", expect: "> 2" => fail 2
fixed, sql: "SELECT n FROM {{ .Partition }} WHERE w > 9", expect: ">= 0" => fail ~NULL
fixed, sql: "SELECT n FROM {{ .Partition }}", expect: ">= 0"            => error
fixed, sql: n, expect: ">= 0"                                           => error
fixed, sql: max(g), expect: ">= 0"                                      => error
distribution, cols: [n, f], rule: "p90 <= 8.3"                          => pass 8.3; pass 8.3
distribution, cols: [n, f], rule: "p90 < 8.3"                           => fail 8.3; fail 8.3
distribution, col: n, rule: "p90 >= 8.31"                               => fail 8.3
distribution, col: d, rule: "median in [0.15, 1]"                       => pass 0.15
distribution, col: n, rule: "median = 2"                                => pass 2`,
	}, scenario{
		name: "reconcile", keys: "partition: ds=$[yyyymmdd-1]",
		tables: []table{
			{columns: "ds int, country text, amount decimal", rows: `20270102, 'cn', 1.10 | 20270102, 'fr', 0 | 20270101, 'cn', 1.10`},
			{name: "other", columns: "ds date, country text, total double", rows: `'2027-01-02', 'cn', 1 | '2027-01-01', 'de', 5`},
		},
		checks: `
reconcile, metric: row_count, against: {table: other}                     => fail 1
reconcile, metric: row_count, against: {table: other}, tolerance: 1       => pass 1
reconcile, metric: row_count, against: {table: other, partition: none}    => pass 0
reconcile, metric: sum(amount), against: {table: other, metric: sum(total)}, tolerance: 10% => pass 0.1
reconcile, metric: sum(amount), against: {table: other, metric: sum(total)}, tolerance: 9%  => fail 0.1
reconcile, metric: sum(amount), by: country, against: {table: other, metric: sum(total)}, tolerance: 10% => fail ~country=fr
reconcile, metric: sum(amount), against: {partition: "ds=$[yyyymmdd-2]"}  => pass 0
reconcile, metric: sum(amount), against: {partition: "ds=$[yyyymmdd-9]"}  => fail
reconcile, metric: row_count, against: {table: gone}                      => error`,
	})
}

func TestTableRules(t *testing.T) {
	samples := table{columns: "ds date, split text, object int, scene text, seen timestamptz",
		rows: `'2027-01-02', 'train', 1, 'x', '2027-01-01 15:00:00' | '2027-01-01', 'test', 1, 'y', '2027-01-01 17:00:00'` +
			` | '2027-01-02', 'train', 2, 'x', '2027-01-01 01:00:00' | '2027-01-02', NULL, 2, 'y', NULL | '2027-01-02', 'test', NULL, 'y', NULL`}
	runScenarios(t, scenario{
		name: "leakage", tables: []table{samples}, keys: "partition: ds=$[yyyymmdd-1]\ntimezone: Asia/Shanghai",
		checks: `
leakage, policy: per-object, split: split, object: object                   => fail 1/2 lists 2
leakage, policy: per-object, split: split, object: object, scope: partition => pass 0/2
leakage, policy: per-scene, split: split, scene: scene                      => pass 0/2
leakage, policy: per-timewindow, split: split, time: seen                   => pass 0/2
leakage, policy: per-timewindow, split: split, time: seen, window: 7d       => fail 1/1 lists 3`,
	}, scenario{
		name: "a contract that holds", keys: "schema_ref: contract",
		contract: `columns: [{name: ds, type: date, nullable: false}, {name: split, type: string, role: split},
  {name: object, type: integer, role: object}, {name: scene, type: string, role: scene}, {name: seen, type: timestamptz}]`,
		checks: `
schema => pass 0
leakage, policy: [per-object, per-scene] => fail 1/2; pass 0/2`,
	}, scenario{
		name: "a contract that is broken", keys: "schema_ref: contract",
		contract: `keys: [[ds, scene]]
columns: [{name: ds, type: date}, {name: split, type: string, nullable: false}, {name: object, type: string}, {name: scene, type: string}, {name: gone, type: any}]`,
		checks: `schema => fail 5 lists 4`,
	}, scenario{
		name:   "q_score counts a row that fails two tests once",
		tables: []table{{columns: "a int, b int", count: 10, rows: "CASE WHEN i > 1 THEN i END, i % 9"}},
		checks: `
not_null, col: a                        => fail 2/10
range, col: a, rule: "> 3"              => fail 2/8
enum, col: a, values: [2, 5, 6, 7, 8, 9] => fail 2/8
unique, col: b                          => fail 1/10
q_score                                 => fail 0.80625
q_score, warn: 0.9, fail: 0.8           => warn 0.80625
q_score, warn: 0.80625, fail: 0.5       => pass 0.80625`,
	})
}

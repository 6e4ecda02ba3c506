package conformance

import "testing"

func TestRowRules(t *testing.T) {
	runScenarios(t, scenario{
		name: "nulls",
		tables: []table{{columns: "a int, b int, none int", count: 100,
			rows: "CASE WHEN i >= 5 THEN i END, i, NULL"}},
		checks: `
not_null, col: a                        => fail 5/100
not_null, col: a, warn: 1%, fail: 5%    => warn 5/100
not_null, col: a, warn: 5, fail: 6      => pass 5/100
not_null, col: a, warn: 0               => warn 5/100
not_null, col: a, fail: 4               => fail 5/100
not_null, col: "*"                      => fail 5/100; pass 0/100; fail 100/100
not_null, cols: [[a, b]]                => fail 5/100
not_null, col: a, where: b >= 3         => fail 2/97
not_null, col: "z*"                     => error
range, col: none, rule: ">= 0"          => warn 0/0
unique, col: none                       => warn 0/0
primary_key, col: none                  => fail 100/100 lists 100`,
	}, scenario{
		name: "a million rows",
		tables: []table{{columns: "a int, s text", count: 1_000_000,
			rows: "CASE WHEN i <> 77 THEN 1 END, CASE WHEN i % 1000 = 0 THEN 'x!' WHEN i % 1000 > 1 THEN 'ok' END"}},
		checks: `
not_null, col: a, fail: 0%                      => fail 1/1000000
pattern, col: s, regex: '[a-z]+'                => fail 1000/999000
pattern, col: s, regex: '[a-z]+', where: a = 1  => fail 1000/998999
enum, col: s, values: [ok]                      => fail 1000/999000`,
	}, scenario{
		name: "keys",
		tables: []table{{columns: "k int, a text, b text, big bigint, f double", rows: `1, 'a', 'bc', 9007199254740992, 0` +
			` | 1, 'ab', 'c', 9007199254740993, '-0.0' | 1, 'A', 'bc', 1, 'NaN' | 2, 'a ', 'bc', 2, 'NaN' | NULL, NULL, 'c', 3, 1 | NULL, NULL, 'c', 4, 2`}},
		checks: `
unique, col: k                          => fail 2/4 lists 3
primary_key, col: k                     => fail 4/6 lists 5
unique, cols: [[a, b]]                  => pass 0/4
primary_key, cols: [[a, b]]             => fail 2/6 lists 2
unique, cols: [[k, b]]                  => fail 1/4 lists 2
unique, cols: [a, b]                    => pass 0/4; fail 4/6 lists 6
primary_key, col: big                   => pass 0/6
unique, col: f                          => fail 2/6 lists 4
unique, col: k, where: big > 5          => fail 1/2 lists 2
unique, col: k, where: big < 5          => pass 0/2`,
	}, scenario{
		name:   "ranges",
		tables: []table{{columns: "x double, r real, n int, d decimal", rows: `1, 0.1, 0, 0.10 | NULL, NULL, 1, 0.20 | 'NaN', 0.1, 10, 10.00 | 'Infinity', 0, -1, NULL`}},
		checks: `
range, col: x, rule: "[0, 10]"          => fail 2/3
range, col: x, rule: ">= 0"             => fail 1/3
range, col: x, rule: "[0, inf)"         => fail 2/3
range, col: x, rule: "!= 1"             => fail 2/3
range, col: r, rule: "[0, 0.1]"         => pass 0/3
range, col: r, rule: "[0, 0.1)"         => fail 2/3
range, col: n, rule: "(0, 10)"          => fail 3/4
range, col: n, rule: "[-0.5, 9.5]"      => fail 2/4
range, col: n, rule: "[-1e30, 1e30]"    => pass 0/4
range, col: n, rule: "> 1e30"           => fail 4/4
range, col: d, rule: "[0.1, 10]"        => pass 0/3
range, col: d, rule: "[0.101, 9.999]"   => fail 2/3`,
	}, scenario{
		name:   "enum values stay text",
		tables: []table{{columns: "s text", rows: `'it''s' | 'a\b' | '?' | '$1' | '{x:String}' | 'no' | 'on' | '007' | '7' | 'NO' | NULL`}},
		checks: `
enum, col: s, values: ["it's", 'a\b', "?", $1, "{x:String}", no, on, 007] => fail 2/10
enum, col: s, values: ["it's", 'a\b', "?", $1, "{x:String}", no, on, 007, 7, NO] => pass 0/10
enum, col: s, values: [no], unknown: warn   => warn 9/10
enum, col: s, values: [no], unknown: other  => pass 9/10`,
	}, scenario{
		name:   "patterns and lengths",
		tables: []table{{columns: "a text, b text", rows: "'123', 'a\nb' | '1234', '金额' | 'abc', 'a金b' | '123\n', '' | NULL, NULL"}},
		checks: `
pattern, col: a, regex: '\d{3}'         => fail 3/4
pattern, col: a, regex: '123|abc'       => fail 2/4
pattern, col: a, regex: '(?i)ABC|\d+\s?' => pass 0/4
pattern, col: a, regex: '(?m)^123$'     => fail 3/4
pattern, col: b, regex: 'a.b'           => fail 3/4
pattern, col: b, regex: '(?s)a.b'       => fail 2/4
pattern, col: b, regex: '\p{Han}*'      => fail 2/4
pattern, col: b, regex: '\w*'           => fail 3/4
length, col: b, rule: "[1, 2]"          => fail 3/4
length, col: b, rule: "<= 3"            => pass 0/4`,
	}, scenario{
		name: "formats",
		tables: []table{{columns: "email text, id text, day text, url text, ip text, mobile text, citizen text",
			rows: `'a@b.co', '123e4567-e89b-12d3-a456-426614174000', '2028-02-29', 'https://a.b/c?d', '10.0.0.255', '13812345678', '11010519491231002X'` +
				` | 'a@b', '123e4567', '2027-02-29', 'a.b/c', '10.0.0.256', '12812345678', '11010519491331002X'`}},
		checks: `
pattern, col: email, format: email      => fail 1/2
pattern, col: id, format: uuid          => fail 1/2
pattern, col: day, format: date         => fail 1/2
pattern, col: url, format: url          => fail 1/2
pattern, col: ip, format: ipv4          => fail 1/2
pattern, col: mobile, format: cn_mobile => fail 1/2
pattern, col: citizen, format: cn_id    => fail 1/2`,
	}, scenario{
		name:   "conditions",
		tables: []table{{columns: "a int, b int, s text", rows: `1, 2, '1' | 2, 1, 'x' | 1, NULL, '3'`}},
		checks: `
condition, sql: a < b                   => fail 2/3
condition, sql: a < b, nulls: ignore    => fail 1/2
condition, sql: "a > 0 -- note"         => pass 0/3
condition, sql: "s <> ';?)'"            => pass 0/3
condition, sql: a = 2 OR b = 2, where: a = 1 => fail 1/2
condition, sql: CAST(s AS INTEGER) > 0, where: a = 1 => pass 0/2
condition, sql: nothing > 0             => error
not_null, col: dropped                  => error ~no column
not_null, col: a                        => pass 0/3`,
	}, scenario{
		name: "references",
		tables: []table{
			{columns: "k int, s text, f double", rows: `0, 'a', 1 | 1, 'a', 1.5 | 7, 'b', NULL | NULL, 'a', 'NaN'`},
			{name: "parent", columns: "k bigint, s text, d decimal, code text, ds date", rows: `1, 'a', 1.00, '1', '2027-01-01' | NULL, 'b', 7.50, '07', '2027-01-02' | 1, NULL, NULL, NULL, '2027-01-01'`},
		},
		checks: `
reference, col: k, to: {table: parent}               => fail 2/3
reference, col: s, to: {table: parent}               => pass 0/4
reference, cols: [[k, s]], to: {table: parent}       => fail 2/3
reference, col: k, to: {table: parent, cols: [d]}    => fail 2/3
reference, col: f, to: {table: parent, cols: [k]}    => fail 2/3
reference, col: k, to: {table: parent, cols: [code]} => fail 2/3
reference, col: s, to: {table: parent, where: k = 1} => fail 1/4
reference, col: s, to: {table: parent, where: k = 9} => fail 4/4
reference, col: s, to: {table: parent, where: f > 0} => error
reference, col: s, to: {table: parent, partition: "ds=$[yyyymmdd-1]"} => fail 3/4
reference, col: k, where: k > 0, to: {table: parent} => fail 1/2
reference, col: k, to: {table: t}                    => pass 0/3
reference, col: k, to: {table: gone}                 => error`,
	}, scenario{
		name: "times in a zone", keys: "timezone: Asia/Shanghai", at: "2027-01-03 02:00",
		tables: []table{{columns: "wall timestamp, instant timestamptz, stale timestamp, g text",
			rows: `'2027-01-03 01:45:00', '2027-01-02 17:50:00', '2026-01-01 00:00:00', 'a' | '2027-01-03 00:00:00', '2027-01-02 17:00:00.000001', '2099-01-01 00:00:00', 'b' | NULL, NULL, NULL, 'b'`}},
		checks: `
freshness, col: wall, max_lag: PT30M           => pass 900
freshness, col: wall, max_lag: 15m             => pass 900
freshness, col: instant, max_lag: 9m           => fail 600
freshness, col: wall, max_lag: 30m, by: g      => fail 7200 ~g=b
freshness, col: stale, max_lag: 1d             => fail ~future
timely, col: wall, sla: 2h                     => fail 1/3
timely, col: wall, sla: 15m                    => fail 2/3
timely, col: wall, arrived: instant, sla: 1h   => fail 2/3
timely, col: wall, arrived: instant, sla: 2h, where: wall IS NOT NULL => pass 0/2
range, col: instant, rule: "> 2027-01-03 01:30" => fail 1/2
range, col: wall, rule: "> 2027-01-03 01:30"   => fail 1/2`,
	}, scenario{
		name:   "awkward names",
		tables: []table{{columns: `"Order ID" int, "select" int, "a""b" int, "金额" int, "UserId" int`, rows: `1, 1, 1, 1, 1 | 1, NULL, 3, 4, 5`}},
		checks: `
unique, col: Order ID                   => fail 1/2 lists 2
not_null, col: select                   => fail 1/2
range, col: 'a"b', rule: "< 2"          => fail 1/2
fixed, metric: sum(金额), expect: "= 5"   => pass 5
fixed, metric: max(Order ID), by: select, expect: "= 1" => pass 1
primary_key, col: userid                => pass 0/2`,
	}, scenario{
		name: "every filter applies", keys: "partition: ds=$[yyyy-mm-dd-1]\nwhere: a = 1 OR a = 2",
		tables: []table{{columns: "ds date, a int, b int, x int", rows: `'2027-01-02', 1, 1, NULL | '2027-01-02', 2, 2, 1 | '2027-01-02', 2, 3, NULL` +
			` | '2027-01-02', 3, 2, NULL | '2027-01-01', 2, 2, NULL | '2027-01-01', 1, 1, 1`}},
		checks: `
not_null, col: x, where: b = 1 OR b = 2                  => fail 1/2
not_null, col: x, where: b = 1 OR b = 2, partition: none => fail 2/4
unique, col: b                                           => pass 0/3
unique, col: b, partition: none                          => fail 2/5 lists 4
fixed, sql: "SELECT count(*) FROM {{ .Partition }}", where: b = 1 OR b = 2, expect: "= 2" => pass 2
fixed, sql: count(*), where: b = 1 OR b = 2, expect: "= 2" => pass 2
condition, sql: "ds = DATE '$[yyyy-mm-dd-1]'"            => pass 0/3`,
	})
}

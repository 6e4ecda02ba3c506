package main

import "fmt"

const (
	daily     = "ds=$[yyyy-mm-dd-1]"
	yesterday = "ds = '2027-01-02'"
)

// varied is a workload of another shape than the orders, against the fastest peer.
func varied(name string, s scenario, engines ...string) workload {
	if s.Scale == 0 {
		s.Scale = 1
	}
	if len(engines) == 0 {
		engines = []string{duckDB, postgres, clickHouse}
	}
	return workload{name: name, scenario: &s, engines: engines, peers: []contender{soda()}}
}

func scenarios() []workload {
	tenfold := keyScenario()
	tenfold.Scale = 10
	ten := varied("keys-tenfold", tenfold, duckDB)
	ten.peers = nil
	// Soda's one SELECT for 2,000 checks has more columns than PostgreSQL allows.
	wide := varied("wide", wideScenario())
	wide.peers[0].engines = []string{duckDB}
	return []workload{
		varied("tpch", tpchScenario()), varied("keys", keyScenario()), ten, wide,
		varied("many-tables", manyTablesScenario()),
		varied("hourly", eventScenario("hourly.sql", 50_000, checkedTable{
			partition: "event_at=$[yyyy-mm-dd hh24-1/24]", filter: "event_at >= '2027-01-02 23:00:00' AND event_at < '2027-01-03 00:00:00'"})),
		varied("parquet", eventScenario("parquet.sql", 4_000_000, checkedTable{files: "events", partition: daily, filter: yesterday}), duckDB),
		varied("mostly-bad", eventScenario("mostly_bad.sql", 4_000_000, checkedTable{})),
	}
}

func tpchScenario() scenario {
	return scenario{script: "tpch.sql", rows: 6_000_000, tables: []checkedTable{
		{name: "lineitem", checks: []check{
			duplicate("l_orderkey", "l_linenumber"), missing("l_orderkey"), missing("l_shipdate"), missing("l_comment"),
			refers("l_orderkey", "orders", "o_orderkey"), refers("l_partkey", "part", "p_partkey"),
			within("l_quantity", 1, 50), within("l_discount", 0, 0.1), within("l_tax", 0, 0.08), above("sum", "l_extendedprice", 0),
			oneOf("l_returnflag", "A", "N", "R"), oneOf("l_shipmode", "AIR", "FOB", "MAIL", "RAIL", "REG AIR", "SHIP", "TRUCK"),
			matching("l_shipinstruct", "[A-Z ]+"), atMostLong("l_comment", 44), holds("l_receiptdate > l_shipdate"),
		}},
		{name: "orders", checks: []check{
			duplicate("o_orderkey"), duplicate("o_clerk", "o_orderkey"), missing("o_custkey"), refers("o_custkey", "customer", "c_custkey"),
			oneOf("o_orderstatus", "F", "O", "P"), matching("o_clerk", "Clerk#[0-9]{9}"), above("avg", "o_totalprice", 0),
		}},
	}}
}

func keyScenario() scenario {
	return scenario{script: "keys.sql", rows: 5_000_000, tables: []checkedTable{
		{name: "keyed", checks: []check{duplicate("sparse"), duplicate("negative"), duplicate("code"), duplicate("shop", "ticket")}},
	}}
}

func wideScenario() scenario {
	table := checkedTable{name: "wide"}
	for i := range 500 {
		column := fmt.Sprint("c", i)
		if i%5 == 0 {
			table.checks = append(table.checks, missing(column), oneOf(column, "a0", "a1", "a2", "a3"), matching(column, "a[0-9]"), atMostLong(column, 2))
		} else {
			table.checks = append(table.checks, missing(column), within(column, 0, 1000), above("avg", column, 0), above("max", column, 0))
		}
	}
	return scenario{script: "wide.sql", rows: 100_000, tables: []checkedTable{table}}
}

func manyTablesScenario() scenario {
	s := scenario{script: "many_tables.sql", rows: 10_000}
	for i := range 200 {
		s.tables = append(s.tables, checkedTable{name: fmt.Sprint("t", i), partition: daily, filter: yesterday, checks: []check{
			duplicate("id"), missing("id"), missing("state"), oneOf("state", "new", "done"), within("price", 0, 1000), above("sum", "price", 0),
		}})
	}
	return s
}

func eventScenario(script string, rows int, table checkedTable) scenario {
	table.name, table.checks = "events", []check{
		duplicate("event_id"), duplicate("session_id", "step"), missing("event_id"), missing("user_id"), missing("page"),
		oneOf("kind", "view", "click", "buy"), matching("page", "/[a-z]+/[0-9]+"), within("millis", 0, 60000), above("avg", "millis", 0),
		holds("step >= 0"),
	}
	return scenario{script: script, rows: rows, tables: []checkedTable{table}}
}

package main

// checks is 34 everyday checks of one day's orders: NULLs, keys, value sets, patterns, ranges, means and quantiles.
func checks(name string, data dataset, morePeers ...contender) workload {
	return workload{
		name: name, data: data, rules: "rules/checks.yml",
		engines: []string{duckDB, postgres, clickHouse},
		peers:   append([]contender{floor(), soda(), singleSelect(), queryPerRule()}, morePeers...),
	}
}

func largeOrders() dataset { return dataset{Table: "orders", Step: 1} }

func largeChecks() workload { return checks("large", largeOrders(), gx(), gxBoolean(), dbt()) }

func smallChecks() workload {
	return checks("small", dataset{Table: "small", Step: 500}, gx(), gxBoolean(), dbt())
}

// plantedChecks leaves out Great Expectations and dbt, which count repeated keys differently.
func plantedChecks() workload {
	return checks("planted", dataset{Table: "planted", Step: 1, Planted: true})
}

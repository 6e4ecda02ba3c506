package main

// drift compares four numeric and three categorical columns with the day before. No history holds that day.
func drift() workload {
	return workload{
		name: "drift", data: largeOrders(), rules: "rules/drift.yml",
		engines: []string{duckDB}, peers: []contender{evidently()},
	}
}

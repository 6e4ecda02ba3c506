package main

// quarantine exports every row of a partition to Parquet. The figure to watch is the peak memory.
func quarantine() workload {
	return workload{name: "quarantine", data: largeOrders(), rules: "rules/quarantine.yml", engines: []string{postgres, clickHouse}}
}

// sampledDrift races drift on a sample of 50,000 rows against the same rules on every row.
func sampledDrift() workload {
	unsampled := contender{name: "unsampled", engines: []string{postgres}, prepare: func(t *trial) (*job, error) {
		t.rules = drift().rules
		return dqgate().prepare(t)
	}}
	return workload{name: "sampled", data: largeOrders(), rules: "rules/sampled.yml", engines: []string{postgres}, peers: []contender{unsampled}}
}

package main

func soda() contender {
	return contender{name: "soda", engines: []string{duckDB, postgres}, prepare: func(t *trial) (*job, error) {
		argv, err := t.python("soda", "verify.py")
		return &job{argv: argv, env: []string{"SODA_CORE_TELEMETRY_ENABLED=false"}, read: readFindings}, err
	}}
}

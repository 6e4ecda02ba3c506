package main

func gx() contender { return greatExpectations("gx", "default") }

// gxBoolean is Great Expectations at its quickest, where it fetches no failing values.
func gxBoolean() contender { return greatExpectations("gx-boolean", "BOOLEAN_ONLY") }

func greatExpectations(name, resultFormat string) contender {
	return contender{name: name, engines: []string{duckDB, postgres}, prepare: func(t *trial) (*job, error) {
		argv, err := t.python("gx", "validate.py", t.DSN, t.Table, resultFormat)
		return &job{argv: argv, env: []string{"GX_ANALYTICS_ENABLED=false"}, read: readFindings}, err
	}}
}

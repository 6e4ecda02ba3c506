package main

func evidently() contender {
	return contender{name: "evidently", engines: []string{duckDB}, prepare: func(t *trial) (*job, error) {
		argv, err := t.python("evidently", "drift.py", t.Path(), t.Table)
		return &job{argv: argv, env: []string{"DO_NOT_TRACK=1"}, read: readFindings}, err
	}}
}

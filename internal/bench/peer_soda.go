package main

import (
	"errors"
	"os"
	"path/filepath"
)

func soda() contender {
	return contender{name: "soda", engines: []string{duckDB, postgres}, prepare: func(t *trial) (*job, error) {
		argv, err := t.python("soda", "verify.py")
		if err == nil && t.scenario != nil {
			dir := filepath.Join(t.dir, "soda")
			schema, schemaErr := t.Schema()
			err = errors.Join(schemaErr, os.Remove(filepath.Join(dir, "contract.yml")), t.scenario.writeContracts(dir, schema))
		}
		return &job{argv: argv, env: []string{"SODA_CORE_TELEMETRY_ENABLED=false"}, read: readFindings}, err
	}}
}

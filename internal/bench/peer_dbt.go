package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// dbt keeps its parsed project from round to round, as it would on a scheduler's worker.
func dbt() contender {
	return contender{name: "dbt", engines: []string{duckDB, postgres}, prepare: func(t *trial) (*job, error) {
		bin, err := t.venv("dbt")
		if err != nil {
			return nil, err
		}
		project, err := t.unpack("dbt")
		results := filepath.Join(project, "target", "run_results.json")
		return &job{
			argv:    []string{filepath.Join(bin, "dbt"), "test", "--quiet", "--project-dir", project, "--profiles-dir", project},
			env:     []string{"DO_NOT_TRACK=1", "DBT_SEND_ANONYMOUS_USAGE_STATS=false"},
			reset:   func() error { return os.RemoveAll(results) },
			blocked: 1,
			read:    func([]byte) (findings, error) { return readDBTResults(results) },
		}, err
	}}
}

func readDBTResults(path string) (findings, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		Results []struct {
			// ID is test.PROJECT.NAME.HASH.
			ID              string `json:"unique_id"`
			Status, Message string
			Failures        *float64
		}
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	found := findings{}
	for _, r := range file.Results {
		if r.Failures == nil {
			return nil, fmt.Errorf("%s: %s", r.ID, r.Message)
		}
		name := strings.Split(r.ID, ".")[2]
		f := finding{Passed: new(r.Status != "fail")}
		// A test of an aggregate counts the one row that holds it, which is not the check's value.
		if kind, _, _ := strings.Cut(name, "_"); kind != "row" && kind != "avg" && kind != "quantile" {
			f.Value = r.Failures
		}
		found[name] = f
	}
	return found, nil
}

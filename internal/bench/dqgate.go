package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"dqgate/internal/result"
)

func dqgate() contender {
	return contender{name: "dqgate", prepare: func(t *trial) (*job, error) {
		program, err := t.program("dqgate/cmd/dqgate")
		if err != nil {
			return nil, err
		}
		rules, err := t.ruleFile()
		history := filepath.Join(t.dir, "history")
		return &job{
			argv: []string{program, "run", rules, "--source", t.DSN, "--at", "2027-01-03",
				"--history", filepath.Join(history, "history.db"), "--format", "json"},
			// An empty history leaves dqgate nothing to reuse from an earlier round.
			reset: func() error {
				if err := os.RemoveAll(history); err != nil {
					return err
				}
				return os.Mkdir(history, 0o755)
			},
			blocked: result.ExitBlocked,
			read:    readRun,
		}, err
	}}
}

// readRun names each result by its rule's id, and by its column too where the rule has several.
func readRun(stdout []byte) (findings, error) {
	var run result.Run
	if err := json.Unmarshal(stdout, &run); err != nil {
		return nil, err
	}
	var results []result.Result
	for _, table := range run.Tables {
		results = append(results, table.Results...)
	}
	uses := map[string]int{}
	for _, r := range results {
		uses[r.ID]++
	}
	found := findings{}
	for _, r := range results {
		if r.Status == result.Error || r.Status == result.Pending {
			return nil, fmt.Errorf("%s was not judged: %s", r.ID, r.Message)
		}
		if r.ID == "not_empty" {
			continue
		}
		f := finding{Passed: new(r.Status == result.Pass), Value: r.Value}
		// A quantile rule may show a share of rows, and each tool scales drift in its own way.
		if r.Kind == "distribution" || r.Kind == "drift" {
			f.Value = nil
		}
		name := r.ID
		if uses[r.ID] > 1 {
			name += "_" + r.Column
		}
		found[name] = f
	}
	return found, nil
}

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"dqgate/internal/history"
	"dqgate/internal/result"
)

const (
	storedResults = 1_000_000
	storedNodes   = 20
	tablesPerNode = 5
)

// longHistory is the small run, where the store's share of the time is greatest. dqgate's own lane creates its
// store each time; the other two find one that is empty, and one that is full.
func longHistory() workload {
	w := smallChecks()
	w.name, w.engines, w.epilogue = "history", []string{duckDB}, timeConsole
	w.peers = []contender{withHistory("empty-history", 0), withHistory("million-results", storedResults)}
	return w
}

func historyPath(t *trial) string { return filepath.Join(t.dir, "history", "history.db") }

func withHistory(name string, results int) contender {
	return contender{name: name, engines: []string{duckDB}, prepare: func(t *trial) (*job, error) {
		j, err := dqgate().prepare(t)
		if err != nil {
			return nil, err
		}
		j.reset = nil
		stdout, err := exec.CommandContext(t.ctx, j.argv[0], j.argv[1:]...).Output()
		var model result.Run
		if json.NewDecoder(bytes.NewReader(stdout)).Decode(&model) != nil {
			return nil, errors.Join(errors.New("the first run gave no result"), err)
		}
		store, err := history.Open(t.ctx, historyPath(t))
		if err != nil {
			return nil, err
		}
		return j, errors.Join(fill(t, store, model, results), store.Close())
	}}
}

// fill records copies of a real run for 100 tables, the run's own among them, on each of the days before it.
// Every result has a point, and one partition in 50 is blocked.
func fill(t *trial, store *history.Store, model result.Run, results int) error {
	perDay := storedNodes * tablesPerNode * len(model.Tables[0].Results)
	if results > 0 {
		log.Printf("recording %d results", results)
	}
	for age := (results + perDay - 1) / perDay; age > 0; age-- {
		for node := range storedNodes {
			run := model
			run.Node, run.Tables = fmt.Sprint("node_", node), nil
			run.ID = fmt.Sprintf("%016x", uint64(age*storedNodes+node)*0x9e3779b97f4a7c15)
			run.ScheduledAt = model.ScheduledAt.AddDate(0, 0, -age)
			run.StartedAt = run.ScheduledAt
			var points []history.Point
			for i := range tablesPerNode {
				table := copyOf(model.Tables[0], node*tablesPerNode+i, age)
				run.Tables = append(run.Tables, table)
				for j, r := range table.Results {
					data, err := json.Marshal(r.Value)
					if err != nil {
						return err
					}
					points = append(points, history.Point{Table: table.Name, Series: fmt.Sprint(table.Name, j), Period: table.Period, Data: data})
				}
			}
			run.Decide()
			if err := store.Record(t.ctx, &run, points, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func copyOf(table result.Table, number, age int) result.Table {
	if number > 0 {
		table.Name = fmt.Sprint(table.Name, "_", number)
	}
	table.Domain = fmt.Sprint("domain_", number%4)
	table.Period, table.ScheduledAt = table.Period.AddDate(0, 0, -age), table.ScheduledAt.AddDate(0, 0, -age)
	table.Partition = "ds=" + table.Period.Format(time.DateOnly)
	table.Results = slices.Clone(table.Results)
	if (number+age*7)%50 == 0 {
		table.Results[age%len(table.Results)].Status = result.Fail
	}
	table.Decide()
	return table
}

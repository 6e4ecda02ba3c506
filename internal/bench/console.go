package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"dqgate/internal/history"
)

const pageRequests = 21

// timeConsole serves a trial's history, and times each kind of page over HTTP.
func timeConsole(t *trial) (table string, err error) {
	pages, err := consolePages(t)
	if err != nil {
		return "", err
	}
	address, stop, err := t.serve()
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, stop()) }()

	table = "| Console page | Median ms | Slowest ms |\n|---|--:|--:|\n"
	for _, page := range pages {
		var times []float64
		for range pageRequests {
			start := time.Now()
			if err := fetch(address + page[1]); err != nil {
				return "", err
			}
			times = append(times, time.Since(start).Seconds()*1000)
		}
		table += fmt.Sprintf("| %s | %.1f | %.1f |\n", page[0], median(times), slices.Max(times))
	}
	return fmt.Sprintf("%s\n%d requests for each page, the first included, with the history of the last program in its workload.\n", table, pageRequests), nil
}

// serve starts dqgate serve on the trial's rules and history.
func (t *trial) serve() (address string, stop func() error, err error) {
	program, err := t.program("dqgate/cmd/dqgate")
	if err != nil {
		return "", nil, err
	}
	rules, err := t.ruleFile()
	if err != nil {
		return "", nil, err
	}
	server := exec.CommandContext(t.ctx, program, "serve", rules, "--source", t.DSN, "--history", historyPath(t), "--listen", "127.0.0.1:0")
	server.Env, server.Stderr = append(server.Environ(), "DQGATE_TOKEN="), os.Stderr
	stdout, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return "", nil, err
	}
	address, err = bufio.NewReader(stdout).ReadString('\n')
	return strings.TrimSpace(address), func() error { return errors.Join(server.Process.Signal(os.Interrupt), server.Wait()) }, err
}

// consolePages lists names and paths.
func consolePages(t *trial) ([][2]string, error) {
	store, err := history.OpenExisting(t.ctx, historyPath(t))
	if err != nil {
		return nil, err
	}
	defer func() { _ = store.Close() }()
	checks, err := store.Runs(t.ctx, history.Filter{Table: t.Table, Limit: 100})
	if err != nil {
		return nil, err
	}
	check := checks[len(checks)-1]
	detail, err := store.Detail(t.ctx, check)
	if err != nil {
		return nil, err
	}
	r := detail.Results[len(detail.Results)-1]
	return [][2]string{
		{"overview", "/"},
		{"runs", "/runs"},
		{"runs by node and status", "/runs?node=node_3&status=blocked"},
		{"runs by rule", "/runs?rule=" + url.QueryEscape(r.ID)},
		{"runs, none matching", "/runs?partition=1999"},
		{"run", "/runs/" + check.RunID},
		{"HTML report", "/runs/" + check.RunID + "/report.html"},
		{"rule", "/rule?" + url.Values{"table": {t.Table}, "id": {r.ID}, "column": {r.Column}, "metric": {r.Metric}}.Encode()},
		{"table", "/table?name=" + t.Table},
		{"status", "/api/v1/status?at=2027-01-03&table=" + t.Table},
		{"metrics", "/metrics"},
	}, nil
}

func fetch(address string) error {
	response, err := http.Get(address)
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", address, response.Status)
	}
	return errors.Join(err, response.Body.Close())
}

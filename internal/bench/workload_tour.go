package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const tourRepeats = 3

// tours time each rule kind alone, each command, and a run through each interface. They have no peers.
func tours() []workload {
	large, small := largeChecks(), smallChecks()
	large.name, large.peers, large.epilogue = "tour-large", nil, tour
	small.name, small.peers, small.epilogue = "tour-small", nil, tour
	return []workload{large, small}
}

// stop is one thing that a tour times.
type stop struct {
	name string
	// fresh stops start from an empty history.
	fresh bool
	args  []string
}

func tour(t *trial) (string, error) {
	program, err := t.program("dqgate/cmd/dqgate")
	if err != nil {
		return "", err
	}
	stops, err := tourStops(t)
	if err != nil {
		return "", err
	}
	// init would join a project that it found in a folder above.
	newProject := t.dir + "-suggested"
	var cells []string
	for _, s := range stops {
		seconds, err := timed(func() error {
			if s.fresh {
				_ = os.RemoveAll(filepath.Dir(historyPath(t)))
				_ = os.RemoveAll(newProject)
			}
			cmd := exec.CommandContext(t.ctx, program, append(s.args, "--source", t.DSN, "--history", historyPath(t))...)
			if cmd.Dir = t.dir; s.name == "init" {
				cmd.Dir = newProject
				_ = os.Mkdir(cmd.Dir, 0o755)
			}
			if output, err := cmd.CombinedOutput(); err != nil {
				return fmt.Errorf("%s: %w\n%s", s.name, err, output)
			}
			return nil
		})
		if err != nil {
			return "", err
		}
		cells = append(cells, fmt.Sprintf("%s %.3f", s.name, seconds))
	}
	overHTTP, httpErr := timeHTTP(t)
	inPython, pythonErr := timePython(t, program)
	cells = append(cells, fmt.Sprintf("run over HTTP %.3f", overHTTP), fmt.Sprintf("run from Python %.3f", inPython))
	return fmt.Sprintf("Seconds on %s, %d rows, median of %d: %s.\n", t.Engine, t.PartitionRows(), tourRepeats, strings.Join(cells, "; ")),
		errors.Join(httpErr, pythonErr)
}

func tourStops(t *trial) (stops []stop, err error) {
	kinds, kindsErr := t.unpack("rules/kinds.yml")
	text, textErr := os.ReadFile(kinds)
	rules, rulesErr := t.ruleFile()
	project := os.WriteFile(filepath.Join(t.dir, "dqgate.yml"), []byte("rules: "+strconv.Quote(rules)+"\n"), 0o644)
	at := []string{"--at", "2027-01-03"}
	for _, id := range regexp.MustCompile(`id: (\w+),`).FindAllStringSubmatch(string(text), -1) {
		stops = append(stops, stop{id[1], true, append([]string{"run", kinds, "--rule", id[1]}, at...)})
	}
	out := filepath.Join(t.dir, "audit")
	return append(stops,
		stop{"init", true, append([]string{"init", t.Table}, at...)},
		stop{"lint", false, []string{"lint"}},
		stop{"lint --online", false, append([]string{"lint", "--online"}, at...)},
		stop{"sql", false, append([]string{"sql"}, at...)},
		stop{"test --last 2", false, append([]string{"test", "--last", "2"}, at...)},
		stop{"backfill of 2", true, []string{"backfill", "--from", "2027-01-01", "--to", "2027-01-02"}},
		stop{"run", false, append([]string{"run"}, at...)},
		stop{"run --out", false, append([]string{"run", "--out", out}, at...)},
		stop{"verify", false, []string{"verify", out}},
		stop{"status", false, append([]string{"status", "--table", t.Table}, at...)},
		stop{"history", false, []string{"history"}},
	), errors.Join(kindsErr, textErr, rulesErr, project)
}

func timed(do func() error) (float64, error) {
	var seconds []float64
	for range tourRepeats {
		started := time.Now()
		if err := do(); err != nil {
			return 0, err
		}
		seconds = append(seconds, time.Since(started).Seconds())
	}
	return median(seconds), nil
}

func timeHTTP(t *trial) (seconds float64, err error) {
	address, stopServer, err := t.serve()
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, stopServer()) }()
	return timed(func() error {
		response, err := http.PostForm(address+"/api/v1/runs", url.Values{"table": {t.Table}, "at": {"2027-01-03"}})
		if err != nil {
			return err
		}
		body, err := io.ReadAll(response.Body)
		if response.StatusCode != http.StatusOK {
			err = fmt.Errorf("%s: %.500s", response.Status, body)
		}
		return errors.Join(err, response.Body.Close())
	})
}

func timePython(t *trial, program string) (float64, error) {
	script, err := t.unpack("python/call.py")
	if err != nil {
		return 0, err
	}
	module, err := t.run("go", "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return 0, err
	}
	cmd := exec.CommandContext(t.ctx, "python3", script, program, filepath.Join(t.dir, "dqgate.yml"), t.DSN, historyPath(t), strconv.Itoa(tourRepeats))
	cmd.Env = append(cmd.Environ(), "PYTHONPATH="+filepath.Join(strings.TrimSpace(string(module)), "integrations", "python", "src"))
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return 0, err
	}
	var seconds []float64
	for line := range strings.FieldsSeq(string(output)) {
		value, err := strconv.ParseFloat(line, 64)
		if err != nil {
			return 0, err
		}
		seconds = append(seconds, value)
	}
	return median(seconds), nil
}

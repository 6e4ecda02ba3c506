package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// race is the figures of one workload on one engine. Its first lane is dqgate's.
type race struct {
	workload, engine     string
	rows, checks, failed int
	lanes                []lane
	epilogue             string
}

type lane struct {
	name      string
	seconds   []float64
	peakBytes int64
}

// runRace runs the entrants in turn, so that a slow spell of the machine falls on all alike.
// The first round warms the caches and is not timed. Every run's findings are compared.
func runRace(l *lab, w workload, e engine, entrants []contender, repeats int) (race, error) {
	r := race{workload: w.name, engine: e.name}
	var dsn string
	var err error
	if w.scenario != nil {
		w.scenario = new(*w.scenario)
		w.scenario.Scale /= float64(e.minStep)
		r.rows = int(float64(w.scenario.rows) * w.scenario.Scale)
		dsn, err = w.scenario.load(l, e)
	} else {
		w.data.Step = max(w.data.Step, e.minStep)
		r.rows = w.data.PartitionRows()
		dsn, err = e.load(l, w.data)
	}
	if err != nil {
		return r, err
	}
	trials, jobs := make([]*trial, len(entrants)), make([]*job, len(entrants))
	for i, entrant := range entrants {
		dir, err := os.MkdirTemp(l.scratch, entrant.name)
		if err != nil {
			return r, err
		}
		trials[i] = &trial{lab: l, dataset: w.data, scenario: w.scenario, Engine: e.name, DSN: dsn, rules: w.rules, dir: dir}
		if jobs[i], err = entrant.prepare(trials[i]); err != nil {
			return r, fmt.Errorf("%s: %w", entrant.name, err)
		}
		r.lanes = append(r.lanes, lane{name: entrant.name})
	}
	for round := range repeats + 1 {
		var ours findings
		for i, entrant := range entrants {
			m, err := measure(trials[i], jobs[i])
			if err != nil {
				return r, fmt.Errorf("%s: %w", entrant.name, err)
			}
			log.Printf("%s on %s, round %d of %d: %s took %.3f s", w.name, e.name, round, repeats, entrant.name, m.seconds)
			if i == 0 {
				ours, r.checks, r.failed = m.found, len(m.found), m.found.failed()
			} else if err := ours.agree(m.found, entrant.partial); err != nil {
				return r, fmt.Errorf("%s disagrees with dqgate:\n%w", entrant.name, err)
			}
			if round > 0 {
				r.lanes[i].seconds = append(r.lanes[i].seconds, m.seconds)
				r.lanes[i].peakBytes = max(r.lanes[i].peakBytes, m.peakBytes)
			}
		}
	}
	if w.epilogue != nil {
		r.epilogue, err = w.epilogue(trials[len(trials)-1])
	}
	return r, err
}

type measurement struct {
	seconds   float64
	peakBytes int64
	found     findings
}

func measure(t *trial, j *job) (m measurement, err error) {
	if j.reset != nil {
		if err := j.reset(); err != nil {
			return m, err
		}
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.ctx, j.argv[0], j.argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), j.env...)
	start := time.Now()
	err = cmd.Run()
	m.seconds = time.Since(start).Seconds()
	if err == nil || j.blocked != 0 && cmd.ProcessState.ExitCode() == j.blocked {
		m.found, err = j.read(stdout.Bytes())
	}
	if err != nil {
		return m, fmt.Errorf("%w\n%.4000s\n%.4000s", err, &stderr, &stdout)
	}
	m.peakBytes = cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		m.peakBytes *= 1024
	}
	return m, nil
}

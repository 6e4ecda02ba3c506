package main

import (
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
)

// workload is one job that dqgate and some peers each do in their own way.
type workload struct {
	name string
	// Either data or scenario says what is checked.
	data     dataset
	scenario *scenario
	// rules is dqgate's rule file, under files/.
	rules   string
	engines []string
	peers   []contender
	// epilogue measures more on what the last entrant left behind, and returns Markdown.
	epilogue func(*trial) (string, error)
}

// contender is a program that does a workload.
type contender struct {
	name    string
	engines []string
	// partial contenders report only some of the checks.
	partial bool
	// prepare installs the program and writes its files, none of which is timed.
	prepare func(*trial) (*job, error)
}

// job is a prepared command. It runs in its trial's folder.
type job struct {
	argv, env []string
	// reset runs before each run.
	reset func() error
	// blocked is the exit code, other than 0, that means that the checks ran and some failed.
	blocked int
	read    func(stdout []byte) (findings, error)
}

// trial is one contender's place in one race, and what its templates see.
type trial struct {
	*lab
	dataset
	Engine, DSN string
	rules, dir  string
	scenario    *scenario
}

// ruleFile writes dqgate's rules, and returns their path.
func (t *trial) ruleFile() (string, error) {
	if t.scenario == nil {
		return t.unpack(t.rules)
	}
	path := filepath.Join(t.dir, "rules.yml")
	return path, t.scenario.writeRules(path)
}

// Schema is where Soda finds the tables.
func (t *trial) Schema() (string, error) {
	if t.Engine == duckDB {
		return "bench/main", nil
	}
	server, err := t.Server()
	return "bench/" + server["Database"] + "/public", err
}

func (t *trial) unpack(name string) (string, error) { return unpack(name, t.dir, t) }

// python is the command line of one of a peer's scripts, in that peer's environment.
func (t *trial) python(peer, script string, args ...string) ([]string, error) {
	bin, err := t.venv(peer)
	if err != nil {
		return nil, err
	}
	dir, err := t.unpack(peer)
	return append([]string{filepath.Join(bin, "python"), filepath.Join(dir, script)}, args...), err
}

// Path is the DuckDB file.
func (t *trial) Path() string { return strings.TrimPrefix(t.DSN, "duckdb:") }

// Cores is how many threads a peer that must be told should use.
func (t *trial) Cores() int { return runtime.NumCPU() }

// Server is the DSN in parts.
func (t *trial) Server() (map[string]string, error) {
	u, err := url.Parse(t.DSN)
	if err != nil {
		return nil, err
	}
	password, _ := u.User.Password()
	port := u.Port()
	if port == "" {
		port = "5432"
	}
	return map[string]string{
		"Host": u.Hostname(), "Port": port, "User": u.User.Username(), "Password": password,
		"Database": strings.TrimPrefix(u.Path, "/"),
	}, nil
}

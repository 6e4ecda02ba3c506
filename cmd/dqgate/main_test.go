package main

import (
	"database/sql"
	"errors"
	"flag"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare output with")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"dqgate": main})
}

// TestScripts runs testdata/*.txtar. Besides testscript's own commands, a script has:
//
//	exits CODE PROGRAM ARGS…   as exec, and requires that exit code
//	duckdb FILE SQL…           runs statements on a DuckDB file, which it creates if need be
//	duckdb FILE < SCRIPT       the same, with the statements in a file
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true, RequireUniqueNames: true, UpdateScripts: *update,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "duckdb": duckdb},
	})
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARGS…")
	}
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("the exit code is %d, want %d", got, want)
	}
}

func duckdb(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: duckdb FILE SQL…, or duckdb FILE < SCRIPT")
	}
	statements := args[1:]
	if len(args) == 3 && args[1] == "<" {
		statements = []string{ts.ReadFile(args[2])}
	}
	db, err := sql.Open("duckdb", ts.MkAbs(args[0]))
	ts.Check(err)
	defer func() { ts.Check(db.Close()) }()
	for _, statement := range statements {
		_, err := db.Exec(statement)
		ts.Check(err)
	}
}

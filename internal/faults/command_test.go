package faults

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func goodFile(t *testing.T) project {
	t.Parallel()
	p := newProject(t, "", "table: t.csv\nname: t\nrules: [{kind: unique, col: id}]")
	p.write("rules/t.csv", "id\n1\n2\n")
	return p
}

func TestWrappedCommand(t *testing.T) {
	p := goodFile(t)
	status := func() *process { return p.command("status", "--table", "t", "--at", "2027-01-03").begin() }
	load := p.command("run", "--format", "json", "--at", "2027-01-03", "--", "sh", "-c", "cat > rules/t.csv; echo loaded")
	load.Stdin = strings.NewReader("id\n1\n2\n3\n")
	load.begin().expect(0, "loaded").values(0)
	status().expect(0)

	run := p.start("--", "sh", "-c", "trap 'exit 42' TERM; touch begun; while :; do sleep 0.1; done")
	await(t, "the command begins", func() bool {
		_, err := os.Stat(filepath.Join(p.dir, "begun"))
		return err == nil
	})
	status().expect(3)
	check(t, run.Process.Signal(syscall.SIGTERM))
	run.expect(4, "node_failed", `"exit_code": 42`)
	p.start("--", "./missing").expect(4, `"exit_code": 127`)
}

func TestFullDiskUnderTheHistory(t *testing.T) {
	p := goodFile(t)
	p.start().expect(0)
	run := p.command("run", "--at", "2027-01-04")
	run.Path, run.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 1; exec "$@"`, "sh"}, run.Args...)
	run.begin().expect(3, "disk")
	p.command("status", "--table", "t", "--at", "2027-01-04").begin().expect(3)
	p.command("status", "--table", "t", "--at", "2027-01-03").begin().expect(0)
}

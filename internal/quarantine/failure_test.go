package quarantine_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// largeExport is a command that exports the rows of a good partition, after a shell has run the prelude.
func largeExport(t *testing.T, prelude, rows string) (project, *exec.Cmd) {
	p := newProject(t, "postgres")
	p.exec("CREATE VIEW t AS SELECT md5(n::TEXT) AS id FROM generate_series(1, " + rows + ") AS n")
	p.write("rules.yml", `{table: t, rules: [{kind: fixed, metric: row_count, expect: "> 0"}]}`)
	shell := []string{"-c", prelude + `; exec "$0" "$@"`, os.Args[0]}
	cmd := exec.Command("sh", append(shell, p.arguments("test", "--clean", "--out", p.path("out"))...)...)
	cmd.Env = append(os.Environ(), asCommand+"=1")
	return p, cmd
}

func TestAFullDiskIsAnErrorAndLeavesNoFile(t *testing.T) {
	p, cmd := largeExport(t, "ulimit -f 400", "100000")
	out, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 3 || !strings.Contains(string(out), "the rows could not be exported") {
		t.Errorf("exit %d\n%s", cmd.ProcessState.ExitCode(), out)
	}
	p.equal(p.files("out/clean"), "[]")
}

func TestAKillLeavesNoFileThatLooksComplete(t *testing.T) {
	p, cmd := largeExport(t, ":", "1000000")
	p.must(cmd.Start())
	for deadline := time.Now().Add(time.Minute); len(p.files("out")) == 0 && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	p.must(cmd.Process.Kill())
	_ = cmd.Wait()
	if left := p.files("out"); len(left) != 1 || !strings.HasPrefix(left[0], ".") || !strings.HasSuffix(left[0], ".partial") {
		t.Errorf("the kill left %q", left)
	}
}

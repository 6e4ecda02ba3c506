package audit

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dqgate/internal/result"
)

const writeInto = "AUDIT_TEST_WRITES_INTO"

var rivalRuns = []string{"first", "second"}

// writeNamed writes a run whose every file differs from another name's.
func writeNamed(dir, name string) error {
	run := &result.Run{ID: name, Tables: []result.Table{{Name: name, Results: []result.Result{
		{Kind: "leakage", Status: result.Pass}, {Kind: "drift", Status: result.Pending, Drift: &result.Drift{}},
	}}}}
	run.Tables[0].Decide()
	run.Decide()
	return Write(dir, run, nil, func(w io.Writer) error {
		_, err := io.WriteString(w, strings.Repeat(name, 50_000))
		return err
	})
}

func TestMain(m *testing.M) {
	dir := os.Getenv(writeInto)
	if dir == "" {
		m.Run()
		return
	}
	fmt.Println("writing")
	for i, start := 0, time.Now(); time.Since(start) < time.Minute; i++ {
		if err := writeNamed(dir, rivalRuns[i%2]); err != nil {
			panic(err)
		}
	}
}

func TestAKillLeavesNothingThatLooksComplete(t *testing.T) {
	runOf := map[string]string{}
	for _, name := range rivalRuns {
		dir := t.TempDir()
		must(t, writeNamed(dir, name))
		for _, text := range contents(t, dir) {
			runOf[text] = name
		}
	}
	for round := range 30 {
		dir := t.TempDir()
		must(t, writeNamed(dir, rivalRuns[1]))
		writer := exec.Command(os.Args[0])
		writer.Env, writer.Stderr = append(os.Environ(), writeInto+"="+dir), t.Output()
		stdout, err := writer.StdoutPipe()
		must(t, err)
		must(t, writer.Start())
		_, _ = bufio.NewReader(stdout).ReadString('\n')
		// Every other kill aims at the short moment in which the files take their names.
		for deadline := time.Now().Add(time.Second); round%2 == 0 && time.Now().Before(deadline); {
			if _, err := os.Stat(filepath.Join(dir, manifestName)); err != nil {
				break
			}
		}
		time.Sleep(time.Duration(round%2) * rand.N(20*time.Millisecond))
		must(t, writer.Process.Kill())
		_ = writer.Wait()

		runs, files := map[string]bool{}, contents(t, dir)
		for name, text := range files {
			if strings.HasPrefix(filepath.Base(name), ".") && strings.HasSuffix(name, ".partial") {
				continue
			}
			if runs[runOf[text]] = true; runOf[text] == "" || len(runs) > 1 {
				t.Fatalf("%s is cut short, or lies beside another run's files", name)
			}
		}
		if v, err := Verify(dir); files[manifestName] != "" && (err != nil || len(v.Problems) > 0) || files[manifestName] == "" && err == nil {
			t.Fatalf("verify gave %+v, %v", v, err)
		}
	}
}

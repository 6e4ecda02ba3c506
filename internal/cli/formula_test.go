package cli_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAFormulaIsTextInReportsAndExactInQuarantine(t *testing.T) {
	p := newAlerting(t)
	rows := strings.Repeat("2026-01-01,a,train,1\n2026-01-01,b,test,2\n", 100) + strings.Repeat("2026-01-02,=cmd(),=cmd(),1\n2026-01-02,b,test,1\n", 100)
	p.write("orders.csv", "ds,=cmd(),split,id\n"+rows)
	p.write("rules/orders.yml", `{name: "=cmd()", table: ../orders.csv, partition: "ds=$[yyyy-mm-dd]", on_fail: quarantine, rules: [
  {kind: enum, col: "=cmd()", values: [a, b]}, {kind: drift, col: "=cmd()", baseline: 1d},
  {kind: leakage, policy: per-object, object: id, split: split, strength: weak}]}`)
	out := filepath.Join(p.dir, "out")
	p.exec(1, "run", "--at", "2026-01-02", "--out", out, "--export-format", "csv")
	cells := func(pattern string) []string {
		paths, _ := filepath.Glob(filepath.Join(out, pattern))
		if len(paths) != 1 {
			t.Fatalf("%s matches %q", pattern, paths)
		}
		text, _ := os.ReadFile(paths[0])
		rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		return slices.Concat(rows[1:]...)
	}
	for _, name := range []string{"summary", "metrics", "drift", "leakage_report"} {
		got := cells("dq/" + name + ".csv")
		if !slices.Contains(got, "'=cmd()") || slices.ContainsFunc(got, func(cell string) bool { return strings.HasPrefix(cell, "=") }) {
			t.Errorf("%s has %q", name, got)
		}
	}
	if got := cells("quarantine/*/*.csv"); !slices.Equal(got[:4], []string{"2026-01-02", "=cmd()", "=cmd()", "1"}) {
		t.Errorf("the quarantine has %q", got[:5])
	}
}

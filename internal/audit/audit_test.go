package audit

import (
	"crypto/sha256"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"dqgate/internal/result"
)

func page(w io.Writer) error {
	_, err := io.WriteString(w, "<!doctype html>\n")
	return err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sampleRun has a PSI and a W1 whose values are known, with name wherever users' text can go.
func sampleRun(t *testing.T, dir, name string) *result.Run {
	const quarantined = "id\n7\n"
	export := filepath.Join(dir, "quarantine.csv")
	must(t, os.WriteFile(export, []byte(quarantined), 0o666))
	bins := []result.Bin{{P: 0.1, Q: 0.05}, {P: 0.8, Q: 0.8}, {P: 0.1, Q: 0.15}}
	table := result.Table{
		Name: name, Partition: name, Domain: name, Weight: 1, Rows: new(int64(3)),
		Exports: []result.Export{{Kind: "quarantine", Path: export, Rows: 1, SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(quarantined)))}},
		Fields: []result.Field{{Name: name, Weight: 1, Dimensions: map[result.Dimension]result.Score{
			result.Completeness: {Value: 1, Weight: 3}, result.Validity: {Value: 0.5, Weight: 1}}}},
		Results: []result.Result{
			{ID: name, Kind: "drift", Column: name, Status: result.Pass, Value: new(0.054930614433405), Message: name,
				Drift: &result.Drift{Measure: "psi", Bins: bins, Moved: []string{name}}},
			{ID: "shift", Kind: "drift", Status: result.Warn, Value: new(2.5), Drift: &result.Drift{Measure: "w1", Scale: 2,
				BaselineCurve: [][3]float64{{0, 0, 1}, {1, 1, 1}, {3, 3, 1}}, Curve: [][3]float64{{5, 5, 1}, {6, 6, 1}, {8, 8, 1}}}},
			{ID: "leaks", Kind: "leakage", Strength: result.Strong, Status: result.Fail, Value: new(-2.0), Limit: name,
				Leaks:   []result.Leak{{Policy: "per-object", Splits: [2]string{name, "test"}, Shared: 2}},
				Samples: &result.Samples{Columns: []string{"id"}, Rows: [][]*string{{new("private")}}}},
		},
	}
	table.Rescore()
	table.Decide()
	run := &result.Run{ID: "r1", Tables: []result.Table{table}}
	run.Rescore()
	run.Decide()
	return run
}

func written(t *testing.T, name string) string {
	dir := t.TempDir()
	must(t, Write(dir, sampleRun(t, dir, name), []string{"Spec v1.0"}, page))
	return dir
}

func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(text)
		return err
	}))
	return files
}

func wantSound(t *testing.T, dir string) {
	t.Helper()
	v, err := Verify(dir)
	must(t, err)
	if want := (&Verification{RunID: "r1", Verdict: result.Blocked, Files: 7, Drifts: 2, Scores: 3, Problems: []string{}}); !reflect.DeepEqual(v, want) {
		t.Errorf("got %+v", v)
	}
}

func TestAFolderVerifiesAfterAMove(t *testing.T) {
	moved := filepath.Join(t.TempDir(), "moved")
	must(t, os.Rename(written(t, "orders"), moved))
	wantSound(t, moved)
	for name, text := range contents(t, moved) {
		if strings.Contains(text, "private") {
			t.Errorf("%s holds a value from a row", name)
		}
	}
}

// The sample is never regenerated: every later version must still read it.
func TestVersion1StillVerifies(t *testing.T) { wantSound(t, "testdata/v1") }

func TestVerifyFindsEachChange(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{summaryName, "fail", "pass", "dq/summary.csv has changed"},
		{"quarantine.csv", "7", "8", "quarantine.csv has changed"},
		{manifestName, `"q": 0.15`, `"q": 0.25`, "psi of orders (rule orders, orders orders) is recorded as 0.05493061443, but"},
		{manifestName, `"scale": 2`, `"scale": 1`, "is recorded as 2.5, but its inputs give 5"},
		{manifestName, `"weight": 3`, `"weight": 1`, "q_score of domain orders is recorded as 0.875, but its inputs give 0.75"},
		{manifestName, `"verdict": "blocked"`, `"verdict": "passed"`, "the run is recorded as passed, but its results give blocked"},
		{manifestName, `"status": "warn"`, `"status": "pass"`, "line 2 of dq/report.jsonl differs"},
		{manifestName, `"dq/drift.csv"`, `"dq/gone.csv"`, "dq/gone.csv is missing"},
		{manifestName, `"dq/drift.csv"`, `"../drift.csv"`, "../drift.csv cannot be read"},
	} {
		dir := written(t, "orders")
		must(t, os.WriteFile(filepath.Join(dir, c.file), []byte(strings.Replace(contents(t, dir)[c.file], c.old, c.new, 1)), 0o666))
		v, err := Verify(dir)
		must(t, err)
		if !strings.Contains(strings.Join(v.Problems, "\n"), c.want) {
			t.Errorf("after %s became %s: got %q, want %q", c.old, c.new, v.Problems, c.want)
		}
	}
}

func TestOtherManifestsAreRefusedAndKept(t *testing.T) {
	for manifest, want := range map[string]string{
		`{"metadata": {"dbt_version": "1.9"}}`:     "not a whole manifest",
		`{"format": "dqgate-audit", "version": 2}`: "upgrade dqgate",
	} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, manifestName), []byte(manifest), 0o666))
		_, verifyErr := Verify(dir)
		for _, err := range []error{verifyErr, Write(dir, &result.Run{}, nil, page)} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
		if files := contents(t, dir); len(files) != 1 || files[manifestName] != manifest {
			t.Errorf("the folder became %v", files)
		}
	}
}

func TestAFullDiskLeavesTheEarlierRun(t *testing.T) {
	dir := written(t, "orders")
	before := contents(t, dir)
	err := Write(dir, sampleRun(t, dir, "other"), nil, func(io.Writer) error {
		// This is also what a kill would leave.
		for name, text := range contents(t, dir) {
			if text != before[name] && !strings.HasSuffix(name, ".partial") {
				t.Errorf("%s changed before all files were whole", name)
			}
		}
		return syscall.ENOSPC
	})
	if !errors.Is(err, syscall.ENOSPC) || !reflect.DeepEqual(contents(t, dir), before) {
		t.Errorf("got %v and %v", err, contents(t, dir))
	}
}

func TestCellsStayTextInASpreadsheet(t *testing.T) {
	for name, want := range map[string]string{"=cmd()": "'=cmd()", "+1": "'+1", "-a": "'-a", "@a": "'@a", " =a": "' =a", "a;=b": "a;'=b", "a=b": "a=b"} {
		files := contents(t, written(t, name))
		for _, file := range []string{summaryName, metricsName, driftName, leakageName} {
			rows, err := csv.NewReader(strings.NewReader(files[file])).ReadAll()
			must(t, err)
			if rows[1][1] != want {
				t.Errorf("%s has %q, want %q", file, rows[1][1], want)
			}
			for _, row := range rows {
				for _, cell := range row {
					if cell != "" && cell != "-2" && strings.ContainsAny(cell[:1], "=+-@") {
						t.Errorf("%s has the formula %q", file, cell)
					}
				}
			}
		}
		if !strings.Contains(files[summaryName], ",fail,-2,") {
			t.Errorf("a negative number became text:\n%s", files[summaryName])
		}
	}
}

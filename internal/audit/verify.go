package audit

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"

	"dqgate/internal/result"
	"dqgate/internal/stats"
)

// Verification is what Verify checked and found.
type Verification struct {
	RunID   string         `json:"run_id"`
	Verdict result.Verdict `json:"verdict"`
	// Files, Drifts and Scores count the hashes, drift values and q_scores that were checked.
	Files    int      `json:"files"`
	Drifts   int      `json:"drift_values"`
	Scores   int      `json:"q_scores"`
	Problems []string `json:"problems"`
	// Unchecked lists exported files that were written outside the folder.
	Unchecked []string `json:"unchecked,omitempty"`
}

// Verify checks a folder against its manifest, and the manifest against itself. It reads nothing outside the folder.
// The error is for a folder with no manifest that can be read.
func Verify(dir string) (*Verification, error) {
	m, err := readManifest(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no %s: it is not a folder from --out, or that run did not finish", dir, manifestName)
	}
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	v := &Verification{RunID: m.Run.ID, Verdict: m.Run.Verdict, Problems: []string{}}
	v.checkFiles(root.FS(), m)
	if len(v.Problems) == 0 {
		v.checkResults(root.FS(), &m.Run)
	}
	v.checkDrift(&m.Run)
	v.checkScores(&m.Run)
	v.checkVerdicts(&m.Run)
	return v, nil
}

func (v *Verification) problem(format string, args ...any) {
	v.Problems = append(v.Problems, fmt.Sprintf(format, args...))
}

func (v *Verification) checkFiles(folder fs.FS, m *Manifest) {
	listed := map[string]string{}
	for _, a := range m.Artifacts {
		v.Files++
		listed[a.Path] = a.SHA256
		switch sum, err := hashFile(folder, a.Path); {
		case errors.Is(err, fs.ErrNotExist):
			v.problem("%s is missing", a.Path)
		case err != nil:
			v.problem("%s cannot be read: %v", a.Path, err)
		case sum != a.SHA256:
			v.problem("%s has changed: its SHA-256 is not the one in the manifest", a.Path)
		}
	}
	for _, name := range fileNames {
		if _, ok := listed[name]; !ok {
			v.problem("the manifest does not list %s", name)
		}
	}
	for _, t := range m.Run.Tables {
		for _, e := range t.Exports {
			if !filepath.IsLocal(e.Path) {
				v.Unchecked = append(v.Unchecked, e.Path)
			} else if listed[e.Path] != e.SHA256 {
				v.problem("the manifest does not list %s with the hash that the run recorded", e.Path)
			}
		}
	}
}

func hashFile(folder fs.FS, name string) (string, error) {
	file, err := folder.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// checkResults ties the manifest, which no hash covers, to the results in a file that one does.
func (v *Verification) checkResults(folder fs.FS, run *result.Run) {
	file, err := folder.Open(resultsName)
	if err != nil {
		v.problem("%v", err)
		return
	}
	defer func() { _ = file.Close() }()
	decoder := json.NewDecoder(file)
	for i, want := range resultLines(run) {
		var got resultLine
		if err := decoder.Decode(&got); err != nil || !reflect.DeepEqual(got, want) {
			v.problem("line %d of %s differs from the manifest's result for %s in %s", i+1, resultsName, want.ID, want.Table)
			return
		}
	}
	if decoder.More() {
		v.problem("%s holds results that the manifest lacks", resultsName)
	}
}

func (v *Verification) checkDrift(run *result.Run) {
	for _, line := range resultLines(run) {
		if line.Drift == nil || line.Value == nil {
			continue
		}
		v.Drifts++
		what := fmt.Sprintf("%s of %s (rule %s, %s %s)", line.Drift.Measure, line.Column, line.ID, line.Table, line.Partition)
		if value, err := stats.Recompute(*line.Drift); err != nil {
			v.problem("%s cannot be recomputed: %v", what, err)
		} else {
			v.compare(what, line.Value, &value)
		}
	}
}

func (v *Verification) checkScores(run *result.Run) {
	again := result.Run{Tables: slices.Clone(run.Tables)}
	for i, recorded := range run.Tables {
		t := &again.Tables[i]
		t.Fields = slices.Clone(t.Fields)
		t.Rescore()
		for j, f := range recorded.Fields {
			v.compareScore(fmt.Sprintf("field %s of %s %s", f.Name, t.Name, t.Partition), &f.QScore, &t.Fields[j].QScore)
		}
		v.compareScore(t.Name+" "+t.Partition, recorded.QScore, t.QScore)
	}
	again.Rescore()
	for _, d := range run.Domains {
		var score *float64
		if i := slices.IndexFunc(again.Domains, func(other result.Domain) bool { return other.Name == d.Name }); i >= 0 {
			score = &again.Domains[i].QScore
		}
		v.compareScore("domain "+d.Name, &d.QScore, score)
	}
}

func (v *Verification) compareScore(of string, recorded, computed *float64) {
	if recorded != nil || computed != nil {
		v.Scores++
		v.compare("the q_score of "+of, recorded, computed)
	}
}

// compare allows for the last digits, which differ between processors.
func (v *Verification) compare(what string, recorded, computed *float64) {
	if recorded != nil && computed != nil && math.Abs(*recorded-*computed) <= 1e-9*max(math.Abs(*recorded), 1e-3) {
		return
	}
	text := func(value *float64) string {
		if value == nil {
			return "nothing"
		}
		return strconv.FormatFloat(*value, 'g', 10, 64)
	}
	v.problem("%s is recorded as %s, but its inputs give %s", what, text(recorded), text(computed))
}

func (v *Verification) checkVerdicts(run *result.Run) {
	again := *run
	again.Tables = slices.Clone(run.Tables)
	for i, recorded := range run.Tables {
		if recorded.Verdict == result.NodeFailed {
			continue
		}
		t := &again.Tables[i]
		if t.Decide(); t.Verdict != recorded.Verdict {
			v.problem("%s %s is recorded as %s, but its results give %s", t.Name, t.Partition, recorded.Verdict, t.Verdict)
		}
	}
	if again.Decide(); again.Verdict != run.Verdict && run.Verdict != result.NodeFailed {
		v.problem("the run is recorded as %s, but its results give %s", run.Verdict, again.Verdict)
	}
}

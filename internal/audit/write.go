package audit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"dqgate/internal/report"
	"dqgate/internal/result"
	"dqgate/internal/staged"
)

const (
	resultsName = "dq/report.jsonl"
	summaryName = "dq/summary.csv"
	metricsName = "dq/metrics.csv"
	driftName   = "dq/drift.csv"
	leakageName = "dq/leakage_report.csv"
	pageName    = "dq/report.html"
)

var fileNames = []string{resultsName, summaryName, metricsName, driftName, leakageName, pageName}

// Write puts a run's audit files and their manifest in dir. A file takes its name only when it is whole, and
// the manifest comes last: a folder that has one is complete. If writing fails, an earlier run's files stay as they were.
func Write(dir string, run *result.Run, references []string, html func(io.Writer) error) error {
	if err := write(dir, run, references, html); err != nil {
		return fmt.Errorf("audit files: %w", err)
	}
	return nil
}

func write(dir string, run *result.Run, references []string, html func(io.Writer) error) error {
	if err := CheckDir(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(dir, "dq"), 0o777); err != nil {
		return err
	}
	m := Manifest{Format: formatName, Version: formatVersion, References: append([]string{}, references...), Run: withoutSamples(run)}
	files := staging{dir: dir}
	defer files.discard()
	contents := map[string]func(io.Writer) error{
		resultsName: func(w io.Writer) error { return writeResults(w, &m.Run) },
		summaryName: summarySheet(&m.Run).write,
		metricsName: metricsSheet(&m.Run).write,
		driftName:   driftSheet(&m.Run).write,
		leakageName: leakageSheet(&m.Run).write,
		pageName:    html,
	}
	for _, name := range fileNames {
		sum, err := files.add(name, contents[name])
		if err != nil {
			return err
		}
		m.Artifacts = append(m.Artifacts, Artifact{Path: name, SHA256: sum})
	}
	if err := m.listExports(dir); err != nil {
		return err
	}
	if _, err := files.add(manifestName, func(w io.Writer) error { return report.JSONValue(w, m) }); err != nil {
		return err
	}
	return files.publish()
}

// resultLine is a line of report.jsonl.
type resultLine struct {
	RunID     string `json:"run_id"`
	Table     string `json:"table"`
	Partition string `json:"partition"`
	result.Result
}

func resultLines(run *result.Run) (lines []resultLine) {
	for _, t := range run.Tables {
		for _, r := range t.Results {
			lines = append(lines, resultLine{run.ID, t.Name, t.Partition, r})
		}
	}
	return lines
}

func writeResults(w io.Writer, run *result.Run) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, line := range resultLines(run) {
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return nil
}

// staging holds files under hidden names until all of them are on disk.
type staging struct {
	dir   string
	files []*staged.File
}

// add writes a file and returns its SHA-256.
func (s *staging) add(name string, content func(io.Writer) error) (sum string, err error) {
	file, err := staged.Create(filepath.Join(s.dir, filepath.FromSlash(name)))
	if err != nil {
		return "", err
	}
	s.files = append(s.files, file)
	if err = content(file); err == nil {
		sum, err = file.Seal()
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return sum, nil
}

// publish gives the files their names, in the order that they were added. An earlier run's files go first,
// beginning with the manifest, so that a kill cannot leave them among this run's.
func (s *staging) publish() error {
	for _, name := range append([]string{manifestName}, fileNames...) {
		if err := os.Remove(filepath.Join(s.dir, filepath.FromSlash(name))); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, file := range s.files {
		if err := file.Publish(); err != nil {
			return err
		}
	}
	s.files = nil
	return nil
}

func (s *staging) discard() {
	for _, file := range s.files {
		file.Discard()
	}
}

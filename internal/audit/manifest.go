// Package audit writes the evidence of a run to a folder, and checks such a folder later.
package audit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"dqgate/internal/result"
)

const (
	manifestName = "manifest.json"
	formatName   = "dqgate-audit"
	// formatVersion rises when an older dqgate would misread the manifest.
	formatVersion = 1
)

// Manifest lists a run's files, and holds all that its drift values and scores were computed from.
type Manifest struct {
	Format     string     `json:"format"`
	Version    int        `json:"version"`
	Artifacts  []Artifact `json:"artifacts"`
	References []string   `json:"references"`
	// Run records the weights, thresholds, windows, bins and smoothing, each with its result.
	Run result.Run `json:"run"`
}

// Artifact is a file in the folder. Its path is relative, with forward slashes.
type Artifact struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
	// Rows is set for a file of quarantined or clean rows.
	Rows *int64 `json:"rows,omitempty"`
}

var errForeign = errors.New("is not a whole manifest of dqgate's")

func readManifest(dir string) (*Manifest, error) {
	path := filepath.Join(dir, manifestName)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var head struct {
		Format  string
		Version int
	}
	if json.Unmarshal(text, &head) != nil || head.Format != formatName || head.Version < 1 {
		return nil, fmt.Errorf("%s %w", path, errForeign)
	}
	if head.Version > formatVersion {
		return nil, fmt.Errorf("%s has format version %d, and this dqgate reads up to %d; upgrade dqgate", path, head.Version, formatVersion)
	}
	var m Manifest
	if err := json.Unmarshal(text, &m); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &m, nil
}

// CheckDir reports a folder that Write would refuse: one with another tool's manifest.json, such as dbt's.
func CheckDir(dir string) error {
	_, err := readManifest(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case errors.Is(err, errForeign):
		return fmt.Errorf("%w, so it is not replaced; choose another folder", err)
	default:
		return err
	}
}

// withoutSamples is a copy of the run that holds no values from rows.
func withoutSamples(run *result.Run) result.Run {
	kept := *run
	kept.Tables = slices.Clone(run.Tables)
	for i := range kept.Tables {
		t := &kept.Tables[i]
		t.Results, t.Exports = slices.Clone(t.Results), slices.Clone(t.Exports)
		for j := range t.Results {
			t.Results[j].Samples = nil
		}
	}
	return kept
}

// listExports adds the exported files that lie in dir, and names them relative to it so that the folder can move.
func (m *Manifest) listExports(dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	for _, t := range m.Run.Tables {
		for i := range t.Exports {
			e := &t.Exports[i]
			if e.Path, err = filepath.Abs(e.Path); err != nil {
				return err
			}
			if inside, err := filepath.Rel(dir, e.Path); err == nil && filepath.IsLocal(inside) {
				e.Path = filepath.ToSlash(inside)
				m.Artifacts = append(m.Artifacts, Artifact{Path: e.Path, SHA256: e.SHA256, Rows: &e.Rows})
			}
		}
	}
	return nil
}

package suggest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"dqgate/internal/config"
	"dqgate/internal/measure"
	"dqgate/internal/rule"
	"dqgate/internal/scan"
)

// Target is a table to suggest rules for.
type Target struct {
	// Name is the table's name in results.
	Name string
	// Existing, if set, is the file that already holds the table's rules.
	Existing string

	// path is the new rule file, and keys its lines that say where the table is.
	path, keys string
}

// Tables lists the source's tables and views, as a rule file names them.
func (w *Workspace) Tables(ctx context.Context) (names []string, err error) {
	pool := scan.NewPool(w.project.DSN)
	defer pool.Close()
	scanner := pool.Scanner(w.zone)
	defer scanner.Close()
	rows, err := scanner.Rows(ctx, w.project.Source, measure.Query{Shape: "tables"})
	if err != nil {
		return nil, errors.New(w.redact(err.Error()))
	}
	for _, row := range rows {
		name := namePart(measure.Varchar.Key(row[1]))
		if visible := measure.BigInt.Key(row[2]); visible != "1" {
			name = namePart(measure.Varchar.Key(row[0])) + "." + name
		}
		names = append(names, name)
	}
	return names, nil
}

func namePart(name string) string {
	if simpleName().MatchString(name) && rule.FileFormat("."+name) == "" {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// CheckSource reports a source that is missing or cannot be used. It does not connect.
func (w *Workspace) CheckSource() error { return scan.NewPool(w.project.DSN).Check(w.project.Source) }

// IsPath reports whether a name on the command line stands for files.
func (w *Workspace) IsPath(name string) bool {
	info, err := os.Stat(name)
	return rule.FileFormat(name) != "" || w.project.Source == "" && err == nil && info.IsDir()
}

// Targets finds each table's place in the project.
func (w *Workspace) Targets(names []string) (targets []Target) {
	var known []*rule.Table
	// A project that does not load has no tables to compare with, and still none of its files is overwritten.
	if project, err := config.Load(w.loading(config.Options{Lint: true})); err == nil {
		known = project.Tables
	}
	for _, name := range names {
		t := w.target(name)
		if slices.ContainsFunc(targets, func(other Target) bool { return other.keys == t.keys }) {
			continue
		}
		// Two tables may come to one file name, or two paths to one table name.
		for n, stem := 2, strings.TrimSuffix(t.path, ".yml"); slices.ContainsFunc(targets, func(other Target) bool { return strings.EqualFold(other.path, t.path) }); n++ {
			t.path = fmt.Sprintf("%s_%d.yml", stem, n)
		}
		if w.IsPath(name) {
			t.Name = strings.TrimSuffix(filepath.Base(t.path), ".yml")
		}
		if i := slices.IndexFunc(known, func(table *rule.Table) bool { return strings.EqualFold(table.Label(), t.Name) }); i >= 0 {
			t.Existing = known[i].File
		} else if exists(t.path) {
			t.Existing = w.display(t.path)
		}
		targets = append(targets, t)
	}
	for i, t := range targets {
		if !strings.Contains(t.keys, "\nsource: ") {
			targets[i].keys += "name: " + scalar(t.Name) + "\n"
		}
		if w.zone.String() != w.project.Zone.String() {
			targets[i].keys += "timezone: " + w.zone.String() + "\n"
		}
	}
	return targets
}

func (w *Workspace) target(name string) Target {
	folder := w.project.RuleFolder
	if !w.IsPath(name) {
		path := filepath.Join(folder, fileName(name))
		return Target{Name: name, path: path, keys: "table: " + scalar(name) + "\nsource: " + scalar(w.sourceFor(path)) + "\n"}
	}
	table := config.PortablePath(name, w.cwd, folder)
	if rule.FileFormat(table) == "" {
		table += "/"
	}
	// The table is named after the last part of the path that is no pattern.
	stem := filepath.Clean(name)
	for strings.ContainsAny(stem, "*?[$") {
		stem = filepath.Dir(stem)
	}
	_, suffix := measure.FileFormat(stem)
	return Target{path: filepath.Join(folder, fileName(strings.TrimSuffix(filepath.Base(stem), suffix))), keys: "table: " + scalar(table) + "\n"}
}

func fileName(table string) string {
	words := strings.FieldsFunc(table, func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("._-", c)
	})
	return cmp.Or(strings.Trim(strings.Join(words, "_"), "._-"), "table") + ".yml"
}

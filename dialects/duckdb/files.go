package duckdb

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"dqgate/internal/measure"
	"dqgate/templates"
)

// describeFiles settles how the files are read, so that every query of the run reads them alike.
func (s *session) describeFiles(ctx context.Context, from measure.Expr, render *templates.Renderer) (*measure.Relation, error) {
	format, path := from.Text, from.Args[0].Text
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		format, path = filesBelow(path)
	}
	// Without these, a column that only a later file has is lost, and a type is guessed from the first rows.
	options := map[string][]string{"union_by_name": {"true"}}
	if format != "parquet" {
		options["sample_size"] = []string{"-1"}
	}
	if format == "csv" {
		options["header"] = []string{"true"}
	}
	for _, option := range from.Args[1:] {
		if format != "csv" {
			break
		}
		options[option.Text] = nil
		for _, value := range option.Args {
			options[option.Text] = append(options[option.Text], value.Text)
		}
	}
	relation, err := s.describe(ctx, measure.Files(format, path, options), render)
	if err != nil && strings.Contains(err.Error(), "No files found") {
		return nil, fmt.Errorf("%w %s", measure.ErrNoFiles, path)
	}
	return relation, err
}

// filesBelow is the format of a folder's first data file, and a glob for all of its kind.
func filesBelow(folder string) (format, glob string) {
	format, extension := "parquet", ".parquet"
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), "_") || strings.HasPrefix(entry.Name(), ".") {
			return nil
		}
		found, suffix := measure.FileFormat(entry.Name())
		if found == "" {
			return nil
		}
		format, extension = found, suffix
		return fs.SkipAll
	})
	return format, filepath.Join(folder, "**", "*"+extension)
}

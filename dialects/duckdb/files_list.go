package duckdb

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dqgate/internal/measure"
)

// list finds the files of a path, glob or folder that can hold rows of the partition.
func (f *fileSet) list(path string, partition []measure.Expr) error {
	f.glob = path
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrPermission) {
		return err
	}
	if err == nil && info.IsDir() {
		if err := f.enter(path); err != nil {
			return err
		}
	}
	matched, err := f.matching(f.glob)
	if err != nil {
		return err
	}
	all := slices.DeleteFunc(slices.Clone(matched), func(file string) bool { return hidden(f.glob, file) })
	f.hive, f.paths = hivePartition(all, partition)
	// An empty text file has no header to agree with the others'. An empty Parquet file is a broken one.
	f.paths = slices.DeleteFunc(f.paths, func(file string) bool {
		info, err := os.Stat(file)
		return f.format != "parquet" && err == nil && info.Size() == 0
	})
	if len(f.paths) == 0 {
		return fmt.Errorf("%w %s", measure.ErrNoFiles, f.glob)
	}
	if len(f.paths) < len(matched) {
		f.glob = ""
	}
	return nil
}

// enter settles a folder's format and glob. One of several kinds of file is refused, so that none is read in part.
func (f *fileSet) enter(folder string) error {
	all, err := f.matching(filepath.Join(folder, "**", "*"))
	var suffix string
	for _, file := range all {
		switch format, its := measure.FileFormat(file); {
		case format == "" || its == suffix || hidden(folder, file):
		case suffix == "":
			f.format, suffix = format, its
		default:
			return faultf("%s holds both %s and %s files; say which with a glob, as in %s", folder, suffix, its, filepath.Join(folder, "**", "*"+its))
		}
	}
	f.glob = filepath.Join(folder, "**", "*"+cmp.Or(suffix, ".parquet"))
	return err
}

// matching lists a glob once in a session, since a replay asks for each partition in turn.
func (f *fileSet) matching(glob string) ([]string, error) {
	if paths, listed := f.listings.Load(glob); listed {
		return paths.([]string), nil
	}
	rows, err := f.query(measure.Query{Shape: "glob", From: text(glob)})
	if err != nil {
		return nil, err
	}
	paths := make([]string, len(rows))
	for i, row := range rows {
		paths[i], _ = row[0].(string)
	}
	f.listings.Store(glob, paths)
	return paths, nil
}

// hidden reports whether a wildcard has matched a writer's work in progress, such as _temporary/ or .part.csv.
func hidden(glob, file string) bool {
	named := strings.Split(glob, "/")
	return slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool {
		return isHidden(name) && !slices.ContainsFunc(named, func(pattern string) bool {
			matches, _ := filepath.Match(pattern, name)
			return pattern == name || matches && isHidden(pattern)
		})
	})
}

func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}

package duckdb

import (
	"os"
	"strings"

	"dqgate/dialects"
	"dqgate/internal/measure"
	"dqgate/templates"
)

// stamps are local files as they were when a table was described. Files have no snapshot, and a replacement may
// have as many rows as the original.
type stamps map[string]os.FileInfo

func stampsOf(paths []string) stamps {
	all := stamps{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			all[path] = info
		}
	}
	return all
}

func (all stamps) check() error {
	for path, then := range all {
		now, err := os.Stat(path)
		if err != nil || !os.SameFile(then, now) || now.Size() != then.Size() || !now.ModTime().Equal(then.ModTime()) {
			return &dialects.Fault{Kind: dialects.Transient, Message: path + " changed while it was being checked"}
		}
	}
	return nil
}

// watch makes every later statement that reads the relation fail if its files have changed.
func (s *session) watch(relation measure.Expr, files stamps, render *templates.Renderer) error {
	sql, err := render.Expr(relation)
	s.watched.LoadOrStore(sql, files)
	return err
}

func (s *session) checkFiles(statement string) (err error) {
	s.watched.Range(func(relation, files any) bool {
		if strings.Contains(statement, relation.(string)) {
			err = files.(stamps).check()
		}
		return err == nil
	})
	return err
}

package duckdb

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"

	"dqgate/dialects"
	"dqgate/internal/measure"
	"dqgate/templates"
)

func TestAFileReplacedByOneOfAsManyRowsIsNoticed(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(t.TempDir(), "t.csv")
	check(os.WriteFile(path, []byte("id\n1\n2\n"), 0o600))
	engine := New()
	render, err := templates.New(engine.Name(), engine)
	check(err)
	db, err := engine.Open("duckdb:")
	check(err)
	defer func() { check(db.Close()) }()
	s, err := engine.Begin(t.Context(), db, time.UTC)
	check(err)
	relation, err := s.Describe(t.Context(), measure.Files("csv", path, nil), render)
	check(err)
	sql, err := render.Query(measure.Query{Shape: "listing", From: relation.From})
	check(err)
	read := func() error {
		return s.Read(t.Context(), dialects.Statement{SQL: sql}, func(*sqlx.Rows) error { return nil })
	}
	check(read())

	check(os.WriteFile(path+".new", []byte("id\n1\n1\n"), 0o600))
	check(os.Rename(path+".new", path))
	if fault, ok := errors.AsType[*dialects.Fault](read()); !ok || fault.Kind != dialects.Transient {
		t.Fatalf("got %v, want a fault that starts the table again", fault)
	}
}

// Package demo builds a small warehouse with planted faults, and shows the gate finding them.
package demo

import (
	"bytes"
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	_ "github.com/duckdb/duckdb-go/v2" // the only place where dqgate writes to a warehouse
)

// Dir is the demo's folder, in the working directory.
const Dir = "dqgate-demo"

const (
	// markerName is the file that shows a folder to be the demo's own.
	markerName    = ".dqgate-demo"
	warehouseName = "warehouse.duckdb"
)

// ErrForeign is returned where something else has the name of the demo's folder.
var ErrForeign = errors.New("./" + Dir + " exists, and the demo did not make it; move it, or run the demo in another folder")

//go:embed project
var project embed.FS

//go:embed warehouse.sql
var warehouseSQL string

// claim makes the folder, or clears the warehouse and history of an earlier demo out of it.
func claim() error {
	if _, err := os.Stat(filepath.Join(Dir, markerName)); err != nil {
		if entries, err := os.ReadDir(Dir); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return ErrForeign
		}
		if err := os.MkdirAll(Dir, 0o777); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(Dir, markerName), []byte("`dqgate demo` made this folder, and resets it.\n"), 0o666)
	}
	for _, name := range []string{warehouseName, warehouseName + ".wal", ".dqgate/history.db", ".dqgate/history.db-wal", ".dqgate/history.db-shm"} {
		if err := os.Remove(filepath.Join(Dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// writeProject returns the new names of the files that had been edited, which it moves aside.
func writeProject(now time.Time) (kept []string, err error) {
	files, _ := fs.Sub(project, "project")
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(Dir, name)
		if err != nil || entry.IsDir() {
			return errors.Join(err, os.MkdirAll(path, 0o777))
		}
		text, _ := fs.ReadFile(files, name)
		if old, err := os.ReadFile(path); err == nil && !bytes.Equal(old, text) {
			aside := path + now.Format(".20060102-150405.bak")
			if err := os.Rename(path, aside); err != nil {
				return err
			}
			kept = append(kept, aside)
		}
		return os.WriteFile(path, text, 0o666)
	})
	return kept, err
}

func buildWarehouse(ctx context.Context, lastDay time.Time) (err error) {
	db, err := sql.Open("duckdb", filepath.Join(Dir, warehouseName))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	db.SetMaxOpenConns(1) // the variable belongs to the connection
	if _, err = db.ExecContext(ctx, "SET VARIABLE last_day = CAST(? AS DATE)", lastDay.Format(time.DateOnly)); err == nil {
		_, err = db.ExecContext(ctx, warehouseSQL)
	}
	if err != nil {
		return fmt.Errorf("building the warehouse: %w", err)
	}
	return nil
}

// Command sqlrun sends SQL to an engine as a process of its own, and prints each column of each
// statement's last row as one JSON object of numbers.
//
//	sqlrun DSN FILE
//
// Statements in the file end with a semicolon and a blank line.
package main

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	_ "github.com/duckdb/duckdb-go/v2"

	"dqgate/internal/testengine"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: sqlrun DSN FILE")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(dsn, file string) (err error) {
	script, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	db, err := open(dsn)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	db.SetMaxOpenConns(1)
	values := map[string]float64{}
	for statement := range strings.SplitSeq(string(script), ";\n\n") {
		if strings.TrimSpace(statement) == "" {
			continue
		}
		if err := query(db, statement, values); err != nil {
			return fmt.Errorf("%w\nin: %s", err, statement)
		}
	}
	return json.NewEncoder(os.Stdout).Encode(values)
}

func open(dsn string) (*sql.DB, error) {
	if path, ok := strings.CutPrefix(dsn, "duckdb:"); ok {
		return sql.Open("duckdb", path)
	}
	return testengine.Open(dsn)
}

func query(db *sql.DB, statement string, values map[string]float64) error {
	rows, err := db.Query(statement)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	cells := make([]any, len(names))
	for i := range cells {
		cells[i] = new(float64)
	}
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			return err
		}
		for i, name := range names {
			values[name] = *cells[i].(*float64)
		}
	}
	return rows.Err()
}

package main

import (
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"path/filepath"
)

const sqlrunPackage = "dqgate/internal/bench/sqlrun"

// dataset is a table of orders with two daily partitions, 1 and 2 January 2027.
type dataset struct {
	Table string
	// Step keeps every Step-th of a partition's 5,000,000 rows.
	Step    int
	Planted bool
}

func (d dataset) PartitionRows() int { return 5_000_000 / d.Step }

// dataVersion is part of every cached file's and database's name, so that a changed generator is never missed.
func dataVersion() string {
	digest := sha256.New()
	for _, name := range []string{"generate.sql", "postgres.sql", "clickhouse.sql"} {
		text, _ := files.ReadFile("files/data/" + name) // embedded, so it cannot fail
		digest.Write(text)
	}
	return fmt.Sprintf("%x", digest.Sum(nil)[:4])
}

// generate writes the dataset to path, as a DuckDB database or as CSV. DuckDB stays out of this
// process, because Linux counts a parent's memory in the peak of each child that it starts.
func (l *lab) generate(d dataset, path string) error {
	sqlrun, err := l.program(sqlrunPackage)
	if err != nil {
		return err
	}
	log.Printf("generating %s, %d rows a partition", d.Table, d.PartitionRows())
	script, err := unpack("data/generate.sql", l.scratch, struct {
		dataset
		Path string
		CSV  bool
	}{d, path, filepath.Ext(path) == ".csv"})
	if err != nil {
		return err
	}
	_, err = l.run(sqlrun, "duckdb:", script)
	return err
}

func loadDuckDB(l *lab, d dataset) (string, error) {
	dir := filepath.Join(l.cache, "data-"+dataVersion(), d.Table)
	path, partial := filepath.Join(dir, "bench.duckdb"), filepath.Join(dir, "partial.duckdb")
	if exists(path) {
		return "duckdb:" + path, nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	if err := l.generate(d, partial); err != nil {
		return "", err
	}
	return "duckdb:" + path, os.Rename(partial, path)
}

// withCSV hands the dataset's rows to use, from a file that lasts only as long as the call.
func (l *lab) withCSV(d dataset, use func(*os.File) error) error {
	path := filepath.Join(l.scratch, d.Table+".csv")
	defer func() { _ = os.Remove(path) }()
	if err := l.generate(d, path); err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return use(file)
}

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"

	"dqgate/internal/testengine"
)

// sql runs a script through sqlrun.
func (l *lab) sql(dsn, script string) error {
	sqlrun, err := l.program(sqlrunPackage)
	if err != nil {
		return err
	}
	path := filepath.Join(l.scratch, "script.sql")
	if err := os.WriteFile(path, []byte(script), 0o644); err != nil {
		return err
	}
	_, err = l.run(sqlrun, dsn, path)
	return err
}

// load makes sure that the engine holds the scenario's tables, and returns dqgate's DSN for them.
func (s *scenario) load(l *lab, e engine) (string, error) {
	path, name, err := s.generate(l)
	if err != nil || e.copyTables == nil {
		return "duckdb:" + path, err
	}
	return e.copyTables(l, name, func(copyTable func(name, create string, rows *os.File) error) error {
		dir := filepath.Join(l.scratch, name)
		defer func() { _ = os.RemoveAll(dir) }()
		if err := l.sql("duckdb:"+path+"?access_mode=read_only", fmt.Sprintf(`EXPORT DATABASE '%s' (HEADER false, NULLSTR '\N')`, dir)); err != nil {
			return err
		}
		schema, err := os.ReadFile(filepath.Join(dir, "schema.sql"))
		if err != nil {
			return err
		}
		loads, err := os.ReadFile(filepath.Join(dir, "load.sql"))
		if err != nil {
			return err
		}
		for _, load := range regexp.MustCompile(`COPY "?(\w+)"? FROM '(.*?)'`).FindAllStringSubmatch(string(loads), -1) {
			rows, err := os.Open(load[2])
			if err != nil {
				return err
			}
			err = copyTable(load[1], regexp.MustCompile(`CREATE TABLE `+load[1]+`\(.*\)`).FindString(string(schema)), rows)
			_ = rows.Close() // an HTTP request has closed it already
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// eachTable passes on every table of a scenario, with DuckDB's statement that creates it, and its rows as CSV.
type eachTable func(copyTable func(name, create string, rows *os.File) error) error

// loadedMark is a table that is made last, so that a load that was cut short is done again.
const loadedMark = "bench_loaded"

func copyToPostgres(l *lab, database string, each eachTable) (string, error) {
	dsn, conn, loaded, err := l.postgresDatabase(database, loadedMark)
	if err != nil {
		return "", err
	}
	defer func() { _ = conn.Close(l.ctx) }()
	if loaded {
		return dsn, nil
	}
	err = pgx.BeginFunc(l.ctx, conn, func(tx pgx.Tx) error {
		if _, err := tx.Exec(l.ctx, "CREATE TABLE "+loadedMark+" ()"); err != nil {
			return err
		}
		return each(func(name, create string, rows *os.File) error {
			if _, err := tx.Exec(l.ctx, strings.ReplaceAll(create, " DOUBLE", " DOUBLE PRECISION")); err != nil {
				return err
			}
			if _, err := conn.PgConn().CopyFrom(l.ctx, rows, "COPY "+name+` FROM STDIN (FORMAT csv, NULL '\N')`); err != nil {
				return err
			}
			if strings.Contains(create, "event_at") {
				_, err = tx.Exec(l.ctx, "CREATE INDEX ON "+name+" (event_at)")
			}
			return err
		})
	})
	if err == nil {
		_, err = conn.Exec(l.ctx, "VACUUM (FREEZE, ANALYZE)")
	}
	return dsn, err
}

func copyToClickHouse(l *lab, database string, each eachTable) (string, error) {
	if err := l.servers.ProvideClickHouse(); err != nil {
		return "", err
	}
	dsn, err := testengine.WithDatabase(os.Getenv(testengine.EnvClickHouse), database)
	if err != nil {
		return "", err
	}
	if answer, err := l.postClickHouse("EXISTS TABLE "+database+"."+loadedMark, nil); err != nil || answer == "1\n" {
		return dsn, err
	}
	if _, err := l.postClickHouse("CREATE DATABASE IF NOT EXISTS "+database, nil); err != nil {
		return "", err
	}
	err = each(func(name, create string, rows *os.File) error {
		order := "tuple()"
		if strings.Contains(create, "event_at") {
			order = "event_at"
		}
		columns := strings.ReplaceAll(create[strings.Index(create, "("):], " NOT NULL", "")
		table := database + "." + name
		if _, err := l.postClickHouse("CREATE OR REPLACE TABLE "+table+columns+" ENGINE = MergeTree ORDER BY "+order, nil); err != nil {
			return err
		}
		if _, err := l.postClickHouse("INSERT INTO "+table+" FORMAT CSV", rows); err != nil {
			return err
		}
		_, err := l.postClickHouse("OPTIMIZE TABLE "+table+" FINAL", nil)
		return err
	})
	if err == nil {
		_, err = l.postClickHouse("CREATE TABLE "+database+"."+loadedMark+" (x UInt8) ENGINE = Log", nil)
	}
	return dsn, err
}

package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"dqgate/internal/testengine"
)

const (
	duckDB     = "duckdb"
	postgres   = "postgres"
	clickHouse = "clickhouse"
)

type engine struct {
	name string
	// minStep thins the large datasets for a slower engine.
	minStep int
	// load makes sure that the engine holds the dataset, and returns dqgate's DSN for it.
	load func(*lab, dataset) (string, error)
	// copyTables does the same for a scenario's tables. DuckDB has them already.
	copyTables func(l *lab, database string, each eachTable) (string, error)
}

func engines() []engine {
	return []engine{{duckDB, 1, loadDuckDB, nil}, {postgres, 5, loadPostgres, copyToPostgres}, {clickHouse, 1, loadClickHouse, copyToClickHouse}}
}

// serverDatabase outlasts the run on a server that the environment names, and so is loaded once.
func serverDatabase() string { return "dqgate_bench_" + dataVersion() }

// postgresDatabase connects to a database, which it creates if need be, and reports whether it has the table.
func (l *lab) postgresDatabase(database, table string) (dsn string, conn *pgx.Conn, loaded bool, err error) {
	if err := l.servers.ProvidePostgres(); err != nil {
		return "", nil, false, err
	}
	server := os.Getenv(testengine.EnvPostgres)
	admin, err := pgx.Connect(l.ctx, server)
	if err != nil {
		return "", nil, false, err
	}
	defer func() { _ = admin.Close(l.ctx) }()
	const duplicateDatabase = "42P04"
	if _, err := admin.Exec(l.ctx, "CREATE DATABASE "+database); err != nil {
		if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || refusal.Code != duplicateDatabase {
			return "", nil, false, err
		}
	}
	if dsn, err = testengine.WithDatabase(server, database); err == nil {
		conn, err = pgx.Connect(l.ctx, dsn)
	}
	if err == nil {
		err = conn.QueryRow(l.ctx, "SELECT to_regclass($1) IS NOT NULL", table).Scan(&loaded)
	}
	return dsn, conn, loaded, err
}

func loadPostgres(l *lab, d dataset) (string, error) {
	dsn, conn, loaded, err := l.postgresDatabase(serverDatabase(), d.Table)
	if err != nil {
		return "", err
	}
	defer func() { _ = conn.Close(l.ctx) }()
	if loaded {
		return dsn, nil
	}
	create, err := render("data/postgres.sql", d)
	if err != nil {
		return "", err
	}
	err = l.withCSV(d, func(rows *os.File) error {
		return pgx.BeginFunc(l.ctx, conn, func(tx pgx.Tx) error {
			if _, err := tx.Exec(l.ctx, create); err != nil {
				return err
			}
			_, err := conn.PgConn().CopyFrom(l.ctx, rows, "COPY "+d.Table+` FROM STDIN (FORMAT csv, NULL '\N')`)
			return err
		})
	})
	if err != nil {
		return "", err
	}
	_, err = conn.Exec(l.ctx, "VACUUM (FREEZE, ANALYZE) "+d.Table)
	return dsn, err
}

func loadClickHouse(l *lab, d dataset) (string, error) {
	if err := l.servers.ProvideClickHouse(); err != nil {
		return "", err
	}
	dsn, err := testengine.WithDatabase(os.Getenv(testengine.EnvClickHouse), serverDatabase())
	if err != nil {
		return "", err
	}
	table := serverDatabase() + "." + d.Table
	if answer, err := l.postClickHouse("EXISTS TABLE "+table, nil); err != nil || answer == "1\n" {
		return dsn, err
	}
	partial := table + "_partial"
	create, err := render("data/clickhouse.sql", dataset{Table: partial})
	if err != nil {
		return "", err
	}
	return dsn, l.withCSV(d, func(rows *os.File) error {
		for _, step := range []struct {
			query string
			body  io.Reader
		}{
			{query: "CREATE DATABASE IF NOT EXISTS " + serverDatabase()},
			{query: create},
			{"INSERT INTO " + partial + " FORMAT CSV", rows},
			// Otherwise merges would run in the background of the timed queries.
			{query: "OPTIMIZE TABLE " + partial + " FINAL"},
			{query: "RENAME TABLE " + partial + " TO " + table},
		} {
			if _, err := l.postClickHouse(step.query, step.body); err != nil {
				return err
			}
		}
		return nil
	})
}

func (l *lab) postClickHouse(query string, body io.Reader) (string, error) {
	address, err := url.Parse(os.Getenv(testengine.EnvClickHouseHTTP))
	if err != nil {
		return "", err
	}
	address.Path, address.RawQuery = "/", url.Values{"query": {query}}.Encode()
	request, err := http.NewRequestWithContext(l.ctx, http.MethodPost, address.String(), body)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s: %s", query, answer)
	}
	return string(answer), err
}

// Package testengine gives tests fresh databases on real PostgreSQL and ClickHouse servers.
//
// `make test` starts the shared servers. To run one package's tests:
//
//	go run ./internal/testengine/withservers -- go test ./dialects/...
package testengine

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	_ "github.com/ClickHouse/clickhouse-go/v2" // registers "clickhouse"
	_ "github.com/jackc/pgx/v5/stdlib"         // registers "pgx"
)

// The environment variables that name the shared servers.
const (
	EnvPostgres       = "DQGATE_TEST_POSTGRES"
	EnvClickHouse     = "DQGATE_TEST_CLICKHOUSE"
	EnvClickHouseHTTP = "DQGATE_TEST_CLICKHOUSE_HTTP"
	// EnvShards holds the native DSNs of the two servers of Cluster, separated by a space.
	EnvShards = "DQGATE_TEST_CLICKHOUSE_SHARDS"
)

// Cluster is the name of the ClickHouse cluster of two shards.
const Cluster = "two_shards"

// Postgres returns the DSN of an empty database that is dropped when the test ends.
func Postgres(t testing.TB) string {
	t.Helper()
	return createDatabase(t, fromEnv(t, EnvPostgres), databaseName(), "WITH (FORCE)")
}

// ClickHouse returns the native DSN of an empty database that is dropped when the test ends.
// A failed native login (a wrong password, a missing database) brings chDB down: use PrivateClickHouse for that.
func ClickHouse(t testing.TB) string {
	t.Helper()
	return createDatabase(t, fromEnv(t, EnvClickHouse), databaseName(), "SYNC")
}

// ClickHouseHTTP returns the http:// DSN of a database that ClickHouse returned.
func ClickHouseHTTP(t testing.TB, nativeDSN string) string {
	t.Helper()
	native, err := url.Parse(nativeDSN)
	check(t, err)
	dsn, err := WithDatabase(fromEnv(t, EnvClickHouseHTTP), strings.TrimPrefix(native.Path, "/"))
	check(t, err)
	return dsn
}

// TwoShards returns the native DSNs of an empty database of one name on both shards of Cluster.
// There is no Keeper, so ON CLUSTER does not work: create the local table through each DSN, and then
// a table with ENGINE = Distributed(two_shards, currentDatabase(), local_table, key) through either.
func TwoShards(t testing.TB) [2]string {
	t.Helper()
	first, second, _ := strings.Cut(fromEnv(t, EnvShards), " ")
	name := databaseName()
	return [2]string{createDatabase(t, first, name, "SYNC"), createDatabase(t, second, name, "SYNC")}
}

// Open returns a connection pool that may write, for a PostgreSQL or ClickHouse DSN.
func Open(dsn string) (*sql.DB, error) {
	if strings.HasPrefix(dsn, "postgres") {
		return sql.Open("pgx", dsn)
	}
	return sql.Open("clickhouse", dsn)
}

// Exec runs statements in order, and fails the test at the first error.
func Exec(t testing.TB, dsn string, statements ...string) {
	t.Helper()
	check(t, execute(2*time.Minute, dsn, statements...))
}

// WithDatabase returns the DSN of another database on the same server.
func WithDatabase(dsn, name string) (string, error) {
	u, err := url.Parse(dsn)
	if err != nil {
		return "", err
	}
	u.Path = "/" + name
	return u.String(), nil
}

func execute(limit time.Duration, dsn string, statements ...string) (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	db, err := Open(dsn)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	for _, statement := range statements {
		if _, err := db.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

func createDatabase(t testing.TB, server, name, dropOption string) string {
	t.Helper()
	Exec(t, server, "CREATE DATABASE "+name)
	t.Cleanup(func() { Exec(t, server, "DROP DATABASE IF EXISTS "+name+" "+dropOption) })
	dsn, err := WithDatabase(server, name)
	check(t, err)
	return dsn
}

func databaseName() string { return "test_" + strings.ToLower(rand.Text()[:12]) }

func fromEnv(t testing.TB, name string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		t.Fatalf("%s is not set: run `make test`, which starts the servers, "+
			"or `go run ./internal/testengine/withservers -- go test PACKAGE`", name)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

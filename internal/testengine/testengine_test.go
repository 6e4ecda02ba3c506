package testengine

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func count(dsn, query string) (n int64, err error) {
	db, err := Open(dsn)
	if err != nil {
		return 0, err
	}
	defer func() { _ = db.Close() }()
	err = db.QueryRow(query).Scan(&n)
	return n, err
}

func wantRows(t *testing.T, dsn, table string, want int64) {
	t.Helper()
	if got, err := count(dsn, "SELECT count(*) FROM "+table); err != nil || got != want {
		t.Fatalf("%s has %d rows (%v), want %d", table, got, err, want)
	}
}

var engines = []struct {
	name     string
	database func(testing.TB) string
	private  func(testing.TB) *Server
	named    string
	create   string
}{
	{"postgres", Postgres, PrivatePostgres, "pg_database WHERE datname = '%s'",
		"CREATE TABLE t AS SELECT generate_series(1, 3) AS n"},
	{"clickhouse", ClickHouse, PrivateClickHouse, "system.databases WHERE name = '%s'",
		"CREATE TABLE t ENGINE = MergeTree ORDER BY n AS SELECT number AS n FROM numbers(3)"},
}

func TestDatabasesAreSeparateAndDropped(t *testing.T) {
	for _, engine := range engines {
		var first string
		t.Run(engine.name, func(t *testing.T) {
			first = engine.database(t)
			Exec(t, first, engine.create)
			Exec(t, engine.database(t), engine.create)
			wantRows(t, first, "t", 3)
		})
		name := regexp.MustCompile(`test_\w+`).FindString(first)
		wantRows(t, engine.database(t), fmt.Sprintf(engine.named, name), 0)
	}
}

func TestHTTPReachesTheSameDatabase(t *testing.T) {
	native := ClickHouse(t)
	Exec(t, native, engines[1].create)
	wantRows(t, ClickHouseHTTP(t, native), "t", 3)
}

func TestPrivateServerKeepsItsDataAcrossRestarts(t *testing.T) {
	for _, engine := range engines {
		t.Run(engine.name, func(t *testing.T) {
			server := engine.private(t)
			Exec(t, server.DSN, engine.create)
			for _, end := range []func(){server.Stop, server.Kill} {
				end()
				if _, err := count(server.DSN, "SELECT 1"); err == nil {
					t.Fatal("an ended server answered")
				}
				check(t, server.Start())
				wantRows(t, server.DSN, "t", 3)
			}
		})
	}
}

func distribute(t *testing.T, shards [2]string) {
	t.Helper()
	Exec(t, shards[0], engines[1].create, "CREATE TABLE everywhere AS t ENGINE = Distributed(two_shards, currentDatabase(), t)")
	Exec(t, shards[1], engines[1].create, "INSERT INTO t VALUES (7)")
	wantRows(t, shards[0], "everywhere", 7)
}

func TestDistributedTableReadsBothShards(t *testing.T) { distribute(t, TwoShards(t)) }

func TestPrivateShardCanGoDown(t *testing.T) {
	shards := PrivateTwoShards(t)
	distribute(t, [2]string{shards[0].DSN, shards[1].DSN})
	shards[1].Kill()
	if n, err := count(shards[0].DSN, "SELECT count(*) FROM everywhere"); err == nil {
		t.Fatalf("counted %d rows with a shard down", n)
	}
}

func TestClickHouseAcceptsConnectionsAfterOneEndsInAnError(t *testing.T) {
	server := PrivateClickHouse(t)
	for range 3 {
		if _, err := count(strings.Replace(server.DSN, "default@", "stranger@", 1), "SELECT 1"); err == nil {
			t.Fatal("an unknown user logged in")
		}
		wantRows(t, server.DSN, "numbers(3)", 3)
	}
}

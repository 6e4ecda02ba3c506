package faults

import (
	"database/sql"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"sync"
	"syscall"
	"testing"

	"dqgate/internal/testengine"
)

// server holds a table t whose two rows repeat an id, and a view slow that takes minutes.
type server struct {
	dsn string
	db  *sql.DB
	// running counts the queries on the view.
	running string
}

func postgres(t *testing.T, dsn string) server {
	s := server{dsn, open(t, dsn), `SELECT count(*) FROM pg_stat_activity
		WHERE datname = current_database() AND application_name = 'dqgate' AND wait_event = 'PgSleep'`}
	execute(t, s.db, "CREATE TABLE t AS SELECT 1 AS id, 'hunter' AS word FROM generate_series(1, 2)",
		"CREATE TABLE pause AS SELECT 300 AS n", "CREATE VIEW slow AS SELECT id FROM t, pause, pg_sleep(n)")
	return s
}

func clickHouse(t *testing.T, native, dsn string) server {
	s := server{dsn, open(t, native), `SELECT toInt64(count()) FROM system.processes
		WHERE current_database = currentDatabase() AND query_id LIKE 'dqgate-%' AND query LIKE '%slow%' AND elapsed > 0.2`}
	execute(t, s.db, "CREATE TABLE t ENGINE = MergeTree ORDER BY id AS SELECT 1 AS id, 'hunter' AS word FROM numbers(2)",
		"CREATE VIEW slow AS SELECT number AS id FROM numbers(200000000) WHERE sleep(0.1) = 0")
	return s
}

func eachServer(t *testing.T, test func(*testing.T, server)) {
	t.Parallel()
	t.Run("postgres", func(t *testing.T) { test(t, postgres(t, testengine.Postgres(t))) })
	t.Run("native", func(t *testing.T) {
		dsn := testengine.ClickHouse(t)
		test(t, clickHouse(t, dsn, dsn))
	})
	t.Run("http", func(t *testing.T) {
		dsn := testengine.ClickHouse(t)
		test(t, clickHouse(t, dsn, testengine.ClickHouseHTTP(t, dsn)))
	})
}

func (s server) awaitQueries(t *testing.T, some bool) {
	t.Helper()
	await(t, fmt.Sprint("queries run: ", some), func() bool { return count(t, s.db, s.running) > 0 == some })
}

const (
	slowRules   = "table: slow\nrules: [{kind: range, col: id, rule: '>= 0'}]\n"
	uniqueRules = "table: t\nrules: [{kind: unique, col: id}]\n"
)

func TestSignalsAndTimeOutsStopTheQuery(t *testing.T) {
	eachServer(t, func(t *testing.T, s server) {
		for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
			run := newProject(t, s.dsn, slowRules).start()
			s.awaitQueries(t, true)
			check(t, run.Process.Signal(signal))
			run.expect(3, "interrupted")
			s.awaitQueries(t, false)
		}
		newProject(t, s.dsn, slowRules+"timeout: 1s").start().expect(3, "timed out")
		s.awaitQueries(t, false)
	})
}

// proxy passes connections on to a server until they are cut.
func proxy(t *testing.T, dsn string) (through string, cut func()) {
	address, err := url.Parse(dsn)
	check(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	var conns sync.Map
	cut = func() {
		conns.Range(func(conn, _ any) bool { _ = conn.(net.Conn).Close(); return true })
	}
	t.Cleanup(func() { _ = listener.Close(); cut() })
	go func(host string) {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", host)
			if err != nil {
				_ = client.Close()
				continue
			}
			for from, to := range map[net.Conn]net.Conn{client: server, server: client} {
				conns.Store(from, nil)
				go func() { _, _ = io.Copy(to, from); _ = to.Close() }()
			}
		}
	}(address.Host)
	address.Host = listener.Addr().String()
	return address.String(), cut
}

func TestConnectionCutInMidQuery(t *testing.T) {
	eachServer(t, func(t *testing.T, s server) {
		dsn, cut := proxy(t, s.dsn)
		run := newProject(t, dsn, slowRules+"retries: 0").start()
		s.awaitQueries(t, true)
		cut()
		run.expect(3, "the connection was lost")
		s.awaitQueries(t, false)
	})
}

func TestServerRestart(t *testing.T) {
	t.Parallel()
	restart := func(t *testing.T, process *testengine.Server, s server, quicken string) {
		run := newProject(t, s.dsn, "table: slow\nretries: 20\nrules: [{kind: unique, col: id}]").start()
		s.awaitQueries(t, true)
		execute(t, s.db, quicken)
		process.Kill()
		newProject(t, s.dsn, uniqueRules+"retries: 0").start().expect(3, "cannot connect")
		check(t, process.Start())
		run.expect(1).values(1)
	}
	t.Run("postgres", func(t *testing.T) {
		process := testengine.PrivatePostgres(t)
		restart(t, process, postgres(t, process.DSN), "UPDATE pause SET n = 0")
	})
	t.Run("clickhouse", func(t *testing.T) {
		process := testengine.PrivateClickHouse(t)
		restart(t, process, clickHouse(t, process.DSN, process.DSN), "CREATE OR REPLACE VIEW slow AS SELECT id FROM t")
	})
}

func TestShardDown(t *testing.T) {
	t.Parallel()
	shards := testengine.PrivateTwoShards(t)
	for _, shard := range shards {
		testengine.Exec(t, shard.DSN, "CREATE TABLE part ENGINE = MergeTree ORDER BY id AS SELECT 1 AS id")
	}
	testengine.Exec(t, shards[0].DSN, "CREATE TABLE t AS part ENGINE = Distributed(two_shards, default, part)",
		"CREATE TABLE lax AS part ENGINE = Distributed(two_shards, default, part) SETTINGS skip_unavailable_shards = 1")
	newProject(t, shards[0].DSN, uniqueRules).start().expect(1).values(1)
	shards[1].Kill()
	for _, dsn := range []string{shards[0].DSN, with(shards[0].DSN, "skip_unavailable_shards=1"), with(shards[0].HTTP, "skip_unavailable_shards=1")} {
		newProject(t, dsn, uniqueRules+"retries: 0").start().expect(3, "connection")
	}
	newProject(t, shards[0].DSN, "table: lax\nretries: 0\nrules: [{kind: unique, col: id}]").start().expect(3, "connection")
}

func TestLockHeldByAWriter(t *testing.T) {
	t.Parallel()
	s := postgres(t, testengine.Postgres(t))
	load, err := s.db.Begin()
	check(t, err)
	_, err = load.Exec("TRUNCATE t; INSERT INTO t VALUES (5), (5), (5)")
	check(t, err)
	newProject(t, s.dsn, uniqueRules+"timeout: 1s").start().expect(3, "lock")
	run := newProject(t, s.dsn, uniqueRules+"allow_empty: true").start()
	await(t, "the run waits for the lock", func() bool {
		return count(t, s.db, "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'") > 0
	})
	check(t, load.Commit())
	run.expect(1).values(2)
}

func TestClickHouseTableThatKeepsGrowing(t *testing.T) {
	t.Parallel()
	dsn := testengine.ClickHouse(t)
	db := open(t, dsn)
	execute(t, db, "CREATE TABLE t ENGINE = MergeTree ORDER BY id AS SELECT number AS id FROM numbers(200000)")
	var writer sync.WaitGroup
	done := make(chan struct{})
	writer.Go(func() {
		for id := 200_000; ; id++ {
			select {
			case <-done:
				return
			default:
				if _, err := db.Exec(fmt.Sprint("INSERT INTO t SELECT ", id)); err != nil {
					t.Error(err)
				}
			}
		}
	})
	defer writer.Wait()
	defer close(done)
	newProject(t, dsn, uniqueRules).start().expect(0).values(0)
}

func TestUsersWhoMayOnlyRead(t *testing.T) {
	t.Parallel()
	dsn := testengine.ClickHouse(t)
	newProject(t, with(clickHouse(t, dsn, dsn).dsn, "readonly=1"), uniqueRules).start().expect(1).values(1)

	const password = "p@ss/w%rd"
	s := postgres(t, testengine.PrivatePostgres(t).DSN)
	execute(t, s.db, "CREATE USER reader PASSWORD '"+password+"'", "GRANT SELECT ON t TO reader",
		`DO $$ BEGIN EXECUTE format('COPY (VALUES (%L), (%L)) TO %L', 'host all postgres 127.0.0.1/32 trust',
			'host all reader 127.0.0.1/32 scram-sha-256', current_setting('hba_file')); END $$`, "SELECT pg_reload_conf()")
	address, err := url.Parse(s.dsn)
	check(t, err)
	as := func(password, rules string) *process {
		run := newProject(t, "postgres://reader:${PASSWORD}@"+address.Host+"/postgres", rules).command("run", "--format", "json")
		run.Env = append(run.Env, "PASSWORD="+password)
		return run.begin()
	}
	as(password, uniqueRules).expect(1).values(1)
	as(password, slowRules).expect(3, "permission denied")
	as("wr@ng/w%rd", uniqueRules).expect(3, "password authentication failed").hides("wr@ng")
}

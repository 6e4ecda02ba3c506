package quarantine_test

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dqgate/internal/cli"
	"dqgate/internal/result"
	"dqgate/internal/testengine"
)

// asCommand makes the test binary act as dqgate, for tests that limit or kill it.
const asCommand = "DQGATE_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		os.Exit(cli.Main(os.Args[1:], nil, os.Stdout, os.Stderr))
	}
	m.Run()
}

// project is a folder with a database. Without a DSN its tables are files.
type project struct {
	*testing.T
	engine, dsn, dir string
}

func newProject(t *testing.T, engine string) project {
	p := project{T: t, engine: engine, dir: t.TempDir()}
	switch engine {
	case "postgres":
		p.dsn = testengine.Postgres(t)
	case "clickhouse":
		p.dsn = testengine.ClickHouse(t)
	case "duckdb":
		p.dsn = "duckdb:" + p.path("data.duckdb")
		p.exec("SELECT 1")
	}
	return p
}

func onEachEngine(t *testing.T, test func(project)) {
	for _, engine := range []string{"duckdb", "postgres", "clickhouse"} {
		t.Run(engine, func(t *testing.T) { test(newProject(t, engine)) })
	}
}

func (p project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) equal(got, want any) {
	p.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		p.Errorf("got\n%v\nwant\n%v", got, want)
	}
}

func (p project) path(name string) string { return filepath.Join(p.dir, name) }

func (p project) write(name, text string) { p.must(os.WriteFile(p.path(name), []byte(text), 0o666)) }

func (p project) exec(statements ...string) {
	p.Helper()
	if p.engine != "duckdb" {
		testengine.Exec(p, p.dsn, statements...)
		return
	}
	db, err := sql.Open("duckdb", p.path("data.duckdb"))
	p.must(err)
	defer func() { p.must(db.Close()) }()
	_, err = db.Exec(strings.Join(statements, ";"))
	p.must(err)
}

// create makes a table anew, whose columns may be NULL.
func (p project) create(table, columns, rows string) {
	p.Helper()
	create := fmt.Sprintf("CREATE TABLE %s (%s)", table, columns)
	if p.engine == "clickhouse" {
		create = strings.ReplaceAll(create, "TIMESTAMP", "DateTime64(6)") + " ENGINE = MergeTree ORDER BY tuple() SETTINGS data_type_default_nullable = 1"
	}
	p.exec("DROP TABLE IF EXISTS "+table, create, "INSERT INTO "+table+" VALUES "+rows)
}

func (p project) arguments(command string, flags ...string) []string {
	args := []string{command, p.path("rules.yml"), "--history", p.path("state/history.db"), "--at", "2027-01-03", "--format", "json"}
	if p.dsn != "" {
		args = append(args, "--source", p.dsn)
	}
	return append(args, flags...)
}

// check runs a command on rules.yml, and returns its only table, whose files have the recorded hashes.
func (p project) check(code int, command string, flags ...string) result.Table {
	p.Helper()
	var stdout, stderr bytes.Buffer
	got := cli.Main(p.arguments(command, flags...), nil, &stdout, &stderr)
	var run result.Run
	if err := json.Unmarshal(stdout.Bytes(), &run); err != nil || len(run.Tables) != 1 {
		p.Fatalf("exit %d\n%s%s", got, &stderr, &stdout)
	}
	table := run.Tables[0]
	for _, r := range table.Results {
		if r.Status.Troubled() {
			p.Log(r.ID, r.Status, r.Message)
		}
	}
	if got != code {
		p.Fatalf("exit %d, want %d", got, code)
	}
	for _, e := range table.Exports {
		content, err := os.ReadFile(e.Path)
		p.must(err)
		p.equal(fmt.Sprintf("%x", sha256.Sum256(content)), e.SHA256)
	}
	return table
}

// read runs a query in DuckDB, where "file" is the table's Parquet export of the kind, and gives a line for each row.
func (p project) read(table result.Table, kind, query string) string {
	p.Helper()
	for _, e := range table.Exports {
		if e.Kind != kind {
			continue
		}
		db, err := sql.Open("duckdb", "")
		p.must(err)
		defer func() { p.must(db.Close()) }()
		_, err = db.Exec("SET TimeZone = 'UTC'; CREATE VIEW file AS FROM '" + e.Path + "'")
		p.must(err)
		var rows int64
		var lines sql.NullString
		p.must(db.QueryRow("SELECT (SELECT count(*) FROM file), string_agg(concat_ws('|', *COLUMNS(*)), chr(10)) "+
			"FROM (SELECT coalesce(COLUMNS(*)::VARCHAR, '∅') FROM ("+query+"))").Scan(&rows, &lines))
		p.equal(rows, e.Rows)
		return lines.String
	}
	return fmt.Sprint("no ", kind, " file; ", table.Notes)
}

// files lists the names of the files below a folder.
func (p project) files(folder string) (names []string) {
	_ = filepath.WalkDir(p.path(folder), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, entry.Name())
		}
		return nil
	})
	return names
}

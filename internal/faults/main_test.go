// Package faults runs the real program against real engines while things go wrong.
package faults

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dqgate/internal/cli"
	"dqgate/internal/result"
	"dqgate/internal/testengine"
)

const (
	asProgram = "DQGATE_FAULTS_AS_PROGRAM"
	// hangGuard is far longer than anything here should take.
	hangGuard = 90 * time.Second
)

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// project is a folder in which the program runs.
type project struct {
	t   *testing.T
	dir string
}

func newProject(t *testing.T, dsn, rules string) project {
	p := project{t, t.TempDir()}
	p.write("rules/t.yml", rules)
	if dsn != "" {
		p.write("dqgate.yml", "sources: {db: '"+dsn+"'}")
	}
	return p
}

func (p project) write(name, content string) {
	path := filepath.Join(p.dir, name)
	check(p.t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(p.t, os.WriteFile(path, []byte(content), 0o600))
}

type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr bytes.Buffer
}

func (p project) command(args ...string) *process {
	ctx, cancel := context.WithTimeout(context.Background(), hangGuard)
	p.t.Cleanup(cancel)
	self, err := os.Executable()
	check(p.t, err)
	c := &process{Cmd: exec.CommandContext(ctx, self, args...), t: p.t}
	c.Dir, c.Env, c.Stdout, c.Stderr = p.dir, append(os.Environ(), asProgram+"=1"), &c.stdout, &c.stderr
	return c
}

// start begins a run.
func (p project) start(args ...string) *process {
	return p.command(append([]string{"run", "--format", "json", "--at", "2027-01-03"}, args...)...).begin()
}

func (c *process) begin() *process {
	check(c.t, c.Start())
	return c
}

func (c *process) output() string { return c.stdout.String() + c.stderr.String() }

// expect waits for the exit code, and for each of the words in the output.
func (c *process) expect(code int, words ...string) *process {
	c.t.Helper()
	_ = c.Wait() // the exit code says it all
	if got := c.ProcessState.ExitCode(); got != code {
		c.t.Fatalf("exit %d, want %d\n%s", got, code, c.output())
	}
	for _, word := range words {
		if !strings.Contains(c.output(), word) {
			c.t.Fatalf("the output lacks %q\n%s", word, c.output())
		}
	}
	return c
}

func (c *process) hides(secret string) {
	c.t.Helper()
	if strings.Contains(c.output(), secret) {
		c.t.Fatalf("the output shows %q\n%s", secret, c.output())
	}
}

// values checks the first results' values, in order.
func (c *process) values(want ...float64) {
	c.t.Helper()
	var run result.Run
	check(c.t, json.Unmarshal(c.stdout.Bytes(), &run))
	for i, value := range want {
		if got := run.Tables[0].Results[i]; got.Value == nil || *got.Value != value {
			c.t.Fatalf("%s: %s; want the value %v\n%s", got.ID, got.Message, value, c.output())
		}
	}
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(hangGuard / 3); !done(); time.Sleep(30 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

func open(t *testing.T, dsn string) *sql.DB {
	db, err := testengine.Open(dsn)
	if path, embedded := strings.CutPrefix(dsn, "duckdb:"); embedded {
		db, err = sql.Open("duckdb", path)
	}
	check(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func execute(t *testing.T, db *sql.DB, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		_, err := db.Exec(statement)
		check(t, err)
	}
}

func count(t *testing.T, db *sql.DB, query string) (n int) {
	t.Helper()
	check(t, db.QueryRow(query).Scan(&n))
	return n
}

// duckDB returns the DSN of a new database file.
func duckDB(t *testing.T, statements ...string) string {
	dsn := "duckdb:" + filepath.Join(t.TempDir(), "w.duckdb")
	db := open(t, dsn)
	execute(t, db, statements...)
	check(t, db.Close())
	return dsn
}

func with(dsn, setting string) string {
	if strings.Contains(dsn, "?") {
		return dsn + "&" + setting
	}
	return dsn + "?" + setting
}

package conformance

import (
	"strings"
	"testing"

	"dqgate/internal/testengine"
)

func TestAPasswordWithTheSignsOfAURL(t *testing.T) {
	const password = "hidden@a/b%41"
	server := testengine.PrivatePostgres(t)
	testengine.Exec(t, server.DSN,
		"CREATE TABLE t AS SELECT 1 AS x; CREATE USER checker PASSWORD '"+password+"'; GRANT SELECT ON t TO checker",
		`DO $$ BEGIN EXECUTE format('COPY (VALUES (%L), (%L)) TO %L', 'host all checker 127.0.0.1/32 scram-sha-256',
			'host all postgres 127.0.0.1/32 trust', current_setting('hba_file')); END $$`,
		"SELECT pg_reload_conf(), pg_sleep(0.5)")
	p := newProject(t, &warehouse{dsn: strings.Replace(server.DSN, "postgres@", "checker:${PG_PASSWORD}@", 1)})
	p.rules(t, "", "not_null, col: x")

	t.Setenv("PG_PASSWORD", password)
	p.exits(t, 0, "run")
	t.Setenv("PG_PASSWORD", password+"!")
	if out := p.exits(t, 3, "run"); strings.Contains(out, "hidden") || !strings.Contains(out, "password authentication failed") {
		t.Errorf("a wrong password gives:\n%s", out)
	}
}

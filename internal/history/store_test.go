package history

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"

	"dqgate/internal/result"
)

func TestSchemaVersionCountsTheMigrations(t *testing.T) {
	same(t, "files", len(must(fs.Glob(migrationFiles, "migrations/*.sql"))), schemaVersion)
}

func TestOpenExistingCreatesNothing(t *testing.T) {
	eachLocation(t, func(t *testing.T, location string) {
		for range 2 {
			s := must(OpenExisting(t.Context(), location))
			if s.Exists() || latest(t, s, 1) != nil || len(must(s.Runs(t.Context(), Filter{}))) > 0 || len(must(s.HashKey(t.Context()))) == 0 {
				t.Error("the store does not read as empty")
			}
			if err := s.Record(t.Context(), runOf(1, result.Pass, 0), nil, nil); !errors.Is(err, ErrNoStore) {
				t.Errorf("a write that would be lost gave %v", err)
			}
			check(t, s.Close())
		}
		if _, err := os.Stat(filepath.Dir(location)); err == nil {
			t.Error("the folder was created")
		}

		created := opened(t, location)
		record(t, created, runOf(1, result.Pass, 0))
		s := must(OpenExisting(t.Context(), location))
		defer func() { check(t, s.Close()) }()
		same(t, "lets", latest(t, s, 1).Lets(), true)
		same(t, "key", must(s.HashKey(t.Context())), must(created.HashKey(t.Context())))
	})
}

func TestEachStoreHasItsOwnKey(t *testing.T) {
	key := func() string { return string(must(opened(t, filepath.Join(t.TempDir(), "h.db")).HashKey(t.Context()))) }
	if a, b := key(), key(); a == b || len(a) < 16 {
		t.Errorf("keys %q and %q", a, b)
	}
}

func TestNewerSchemaIsRefused(t *testing.T) {
	eachLocation(t, func(t *testing.T, location string) {
		must(opened(t, location).exec(t.Context(), `INSERT INTO dq_schema (version_id, is_applied) VALUES (?, TRUE)`, schemaVersion+1))
		_, created := Open(t.Context(), location)
		_, existing := OpenExisting(t.Context(), location)
		for _, err := range []error{created, existing} {
			if err == nil || !strings.Contains(err.Error(), "upgrade dqgate") {
				t.Errorf("got %v", err)
			}
		}
	})
}

func TestBadLocations(t *testing.T) {
	notes := filepath.Join(t.TempDir(), "notes.txt")
	text := strings.Repeat("not a database\n", 100)
	check(t, os.WriteFile(notes, []byte(text), 0o600))
	for location, want := range map[string]string{
		notes:                             "not a database",
		filepath.Dir(notes):               "unable to open",
		"":                                "no location",
		"mysql://u:hunter2@db/x":          "file path or a postgres:// URL",
		"postgres://u:hunter2%zz@db:x/db": "the URL is not valid",
	} {
		_, err := Open(t.Context(), location)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %q", location, err, want)
		}
	}
	same(t, "the other file", string(must(os.ReadFile(notes))), text)
}

// The dumps in testdata are never made again: every later version must open them.
func TestVersion1StillOpens(t *testing.T) {
	eachLocation(t, func(t *testing.T, location string) {
		var db *sqlx.DB
		dump := "testdata/v1.sqlite.sql"
		if strings.HasPrefix(location, "postgres") {
			db, dump = must(openPostgres(location)), "testdata/v1.postgres.sql"
		} else {
			db = must(openSQLite(location, true))
		}
		must(db.Exec(string(must(os.ReadFile(dump)))))
		check(t, db.Close())

		s, ctx := opened(t, location), t.Context()
		same(t, "value", must(s.Run(ctx, "b10c")).Tables[0].Results[0].Value, 3)
		state := latest(t, s, 2)
		same(t, "approved", []any{state.Table.Verdict, state.Approval.Reason, state.Lets()}, []any{"blocked", "known", true})
		same(t, "outcome", state.Table.Outcome(), state.Outcome)
		same(t, "point", string(must(s.Points(ctx, "s-keys", day(1), day(2)))[1].Data), `{"n":3}`)
		same(t, "rebases", must(s.Rebases(ctx, "orders")), []Rebase{{"s-keys", day(2)}})
		same(t, "tag", must(s.Tag(ctx, "orders", "v1")).To, day(1))
		same(t, "alert", must(s.Alerts(ctx, state.RunID))[0].Channel, "oncall")

		check(t, s.Record(ctx, runOf(3, result.Fail, 1), nil, []Alert{{Channel: "oncall"}}))
		check(t, approve(t, s, 3, false))
		same(t, "runs", len(must(s.Runs(ctx, Filter{}))), 3)
	})
}

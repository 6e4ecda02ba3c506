package history

import (
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v7"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/mattn/go-sqlite3"
	"github.com/pressly/goose/v3"
)

// schemaVersion is the number of files in migrations/.
const schemaVersion = 1

//go:embed migrations/*.sql
var migrationFiles embed.FS

// flavor is all that differs between the two kinds of store.
type flavor struct {
	dialect goose.Dialect
	// serialKey and rowKey stand for SERIAL_KEY and ROW_KEY in migrations.
	serialKey, rowKey string
}

var (
	sqliteFlavor   = flavor{goose.DialectSQLite3, "INTEGER PRIMARY KEY AUTOINCREMENT", "INTEGER PRIMARY KEY"}
	postgresFlavor = flavor{goose.DialectPostgres, "BIGSERIAL PRIMARY KEY", "BIGINT PRIMARY KEY"}
)

// prepare brings the schema up to date. When it already is, that costs one query.
// Processes that do so at once need no lock: the losers roll back, look again, and find it done.
func (s *Store) prepare(ctx context.Context, create bool) error {
	pause := backoff.NewExponentialBackOff()
	pause.InitialInterval, pause.MaxInterval = 10*time.Millisecond, 250*time.Millisecond
	failedMigrations := 0
	_, err := backoff.Retry(ctx, func() (none struct{}, err error) {
		version, err := s.version(ctx)
		switch {
		case err != nil:
		case version > schemaVersion:
			err = fmt.Errorf("it was written by a newer dqgate (schema version %d; this one reads up to %d): upgrade dqgate",
				version, schemaVersion)
		case version == 0 && !create:
			err = ErrNoStore
		case version < schemaVersion:
			if err = s.migrate(ctx); err != nil && failedMigrations < 3 {
				failedMigrations++
				return none, err
			}
		}
		if err != nil && !isBusy(err) {
			err = backoff.Permanent(err)
		}
		return none, err
	}, backoff.WithBackOff(pause), backoff.WithMaxElapsedTime(lockWait))
	return backoff.LastError(err)
}

// version is 0 for a database that holds no history.
func (s *Store) version(ctx context.Context) (int, error) {
	var version int
	err := s.db.GetContext(ctx, &version, `SELECT coalesce(max(version_id), 0) FROM dq_schema`)
	if isMissingTable(err) {
		return 0, nil
	}
	return version, err
}

func (s *Store) migrate(ctx context.Context) error {
	names, err := fs.Glob(migrationFiles, "migrations/*.sql")
	if err != nil {
		return err
	}
	var migrations []*goose.Migration
	for i, name := range names {
		up := func(ctx context.Context, tx *sql.Tx) error { return s.apply(ctx, tx, name) }
		migrations = append(migrations, goose.NewGoMigration(int64(i+1), &goose.GoFunc{RunTx: up}, nil))
	}
	provider, err := goose.NewProvider(s.flavor.dialect, s.db.DB, nil,
		goose.WithTableName("dq_schema"), goose.WithGoMigrations(migrations...), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}

func (s *Store) apply(ctx context.Context, tx *sql.Tx, name string) error {
	text, err := migrationFiles.ReadFile(name)
	if err != nil {
		return err
	}
	keys := strings.NewReplacer("SERIAL_KEY", s.flavor.serialKey, "ROW_KEY", s.flavor.rowKey)
	if _, err := tx.ExecContext(ctx, keys.Replace(string(text))); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx,
		s.db.Rebind(`INSERT INTO dq_settings (name, value) VALUES ('hash_key', ?) ON CONFLICT DO NOTHING`), []byte(rand.Text()))
	return err
}

func isMissingTable(err error) bool {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code == "42P01"
	}
	return err != nil && strings.Contains(err.Error(), "no such table")
}

// isBusy reports the one wait that SQLite does not do itself: another process is switching a new file to WAL.
func isBusy(err error) bool {
	e, ok := errors.AsType[sqlite3.Error](err)
	return ok && (e.Code == sqlite3.ErrBusy || e.Code == sqlite3.ErrLocked)
}

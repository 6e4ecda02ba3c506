// Package history stores runs, measured values, approvals, tags and alerts, in SQLite or PostgreSQL.
package history

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/jmoiron/sqlx"
)

const (
	// lockWait is how long a process waits for another's write, or for a server to answer.
	lockWait       = 30 * time.Second
	connectTimeout = 10 * time.Second
	maxConnections = 8
)

// ErrNoStore is returned by a write to a store that OpenExisting did not find.
var ErrNoStore = errors.New("there is no history yet: no run has been recorded")

// Store is an open history. Goroutines and processes may share one.
type Store struct {
	session
	db     *sqlx.DB
	flavor flavor
	absent bool
}

// Open opens the store at a file path or a postgres:// URL, and creates or upgrades it as needed.
func Open(ctx context.Context, location string) (*Store, error) {
	return open(ctx, location, true)
}

// OpenExisting is Open, but creates nothing. Where there is no store, the result is empty and stays so.
func OpenExisting(ctx context.Context, location string) (*Store, error) {
	s, err := open(ctx, location, false)
	if !errors.Is(err, ErrNoStore) {
		return s, err
	}
	return OpenEmpty(ctx)
}

// OpenEmpty returns a store that is empty and stays so.
func OpenEmpty(ctx context.Context) (*Store, error) {
	db, err := sqlx.Open("sqlite3", ":memory:")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // Each connection would have a database of its own.
	s := &Store{session: session{db}, db: db, flavor: sqliteFlavor, absent: true}
	if err := s.prepare(ctx, true); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

func open(ctx context.Context, location string, create bool) (*Store, error) {
	var (
		s    Store
		name = location
		err  error
	)
	switch scheme, _, isURL := strings.Cut(location, "://"); {
	case location == "":
		return nil, errors.New("history: no location is set")
	case !isURL:
		s.flavor = sqliteFlavor
		s.db, err = openSQLite(location, create)
	case scheme == "postgres" || scheme == "postgresql":
		s.flavor, name = postgresFlavor, "in PostgreSQL"
		s.db, err = openPostgres(location)
	default:
		return nil, errors.New("history: the location must be a file path or a postgres:// URL")
	}
	if err == nil {
		s.session = session{s.db}
		s.db.SetMaxOpenConns(maxConnections)
		if err = s.prepare(ctx, create); err != nil {
			_ = s.db.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("history %s: %w", name, err)
	}
	return &s, nil
}

func openSQLite(path string, create bool) (*sqlx.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if create {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	} else if _, err = os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		err = ErrNoStore
	}
	if err != nil {
		return nil, err
	}
	// A transaction that takes its lock at the start waits for other writers; one that upgrades would fail.
	options := fmt.Sprintf("_txlock=immediate&_busy_timeout=%d&_journal_mode=WAL&_synchronous=FULL&_foreign_keys=1",
		lockWait.Milliseconds())
	dsn := url.URL{Scheme: "file", Path: filepath.ToSlash(path), RawQuery: options}
	return sqlx.Open("sqlite3", dsn.String())
}

func openPostgres(location string) (*sqlx.DB, error) {
	config, err := pgx.ParseConfig(location)
	if err != nil {
		// The driver's message quotes the URL, and may quote its password.
		return nil, errors.New("the URL is not valid; write postgres://user:password@host:port/database")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	// Filters differ too much in selectivity for a cached plan, and a short process gains nothing from one.
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	return sqlx.NewDb(stdlib.OpenDB(*config), "pgx"), nil
}

// Close releases the store's connections.
func (s *Store) Close() error { return s.db.Close() }

// Exists reports whether there is a store behind s. To see one that is created later, open it again.
func (s *Store) Exists() bool { return !s.absent }

// Ping checks that the store can be read.
func (s *Store) Ping(ctx context.Context) error {
	_, err := s.version(ctx)
	return err
}

// HashKey is a random key made with the store, for keyed hashes of sensitive categories.
func (s *Store) HashKey(ctx context.Context) ([]byte, error) {
	var key []byte
	err := s.get(ctx, &key, `SELECT value FROM dq_settings WHERE name = 'hash_key'`)
	return key, err
}

// write runs change in one transaction.
func (s *Store) write(ctx context.Context, change func(tx session) error) error {
	if s.absent {
		return ErrNoStore
	}
	tx, err := s.db.BeginTxx(ctx, nil)
	if err != nil {
		return failure(err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(session{tx}); err != nil {
		return err
	}
	return failure(tx.Commit())
}

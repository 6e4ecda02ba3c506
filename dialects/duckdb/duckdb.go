// Package duckdb is the embedded engine, which also reads files as tables.
package duckdb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	driver "github.com/duckdb/duckdb-go/v2"
	"github.com/jmoiron/sqlx"

	"dqgate/dialects"
	"dqgate/internal/measure"
	"dqgate/templates"
)

type dialect struct {
	dialects.Standard
	dialects.Syntax
}

// New returns the dialect.
func New() dialects.Dialect { return dialect{Quotes: `'"`} }

func (dialect) Name() string { return "duckdb" }

func (dialect) Traits() measure.Traits {
	return measure.Traits{MaxAggregates: 500, TestByValue: true, Isolation: measure.Locked}
}

func (dialect) Pattern(re2 string) (string, error) { return re2, nil }

// parse takes duckdb:PATH, or duckdb: alone for files. DuckDB's settings may follow, as in ?memory_limit=2GB.
func parse(dsn string) (path string, settings url.Values, err error) {
	_, location, _ := strings.Cut(dsn, ":")
	path, query, _ := strings.Cut(strings.TrimPrefix(location, "//"), "?")
	if settings, err = url.ParseQuery(query); err != nil {
		return "", nil, errors.New("the settings after ? in the DSN cannot be read")
	}
	return path, settings, nil
}

// CheckDSN tries the settings on an empty database. One that needs an extension may work on another machine.
func (dialect) CheckDSN(dsn string) error {
	_, settings, err := parse(dsn)
	if settings.Del("access_mode"); len(settings) == 0 {
		return err
	}
	names := slices.Sorted(maps.Keys(settings))
	settings.Set("autoinstall_known_extensions", "false")
	connector, err := driver.NewConnector("?"+settings.Encode(), nil)
	switch {
	case err == nil:
		return connector.Close()
	case strings.Contains(err.Error(), "extension"):
		return nil
	default:
		return fmt.Errorf("DuckDB refuses a name or a value among the DSN's settings: %s", strings.Join(names, ", "))
	}
}

func (dialect) Open(dsn string) (*sqlx.DB, error) {
	path, settings, err := parse(dsn)
	if err != nil {
		return nil, err
	}
	for name, value := range map[string]string{
		// The default is beside the database, or in the working directory, where a reader has no business writing.
		"temp_directory":               filepath.Join(os.TempDir(), fmt.Sprintf("dqgate-%d-%s", os.Getpid(), filepath.Base(path))),
		"autoinstall_known_extensions": "false",
	} {
		if !settings.Has(name) {
			settings.Set(name, value)
		}
	}
	if path != "" && path != ":memory:" {
		settings.Set("access_mode", "read_only")
	}
	connector, err := driver.NewConnector(path+"?"+settings.Encode(), nil)
	if err != nil {
		return nil, err
	}
	return sqlx.NewDb(sql.OpenDB(connector), "duckdb"), nil
}

type session struct {
	db   *sqlx.DB
	zone string
	// listings holds the paths of each glob, and watched the stamps of each relation of files.
	listings, watched sync.Map
	// settled holds the relation of each set of files.
	settled sync.Map
}

func (dialect) Begin(_ context.Context, db *sqlx.DB, zone *time.Location) (dialects.Session, error) {
	return &session{db: db, zone: zone.String()}, nil
}

func (s *session) Close() {}

func (s *session) Read(ctx context.Context, statement dialects.Statement, read func(*sqlx.Rows) error) error {
	conn, err := s.db.Connx(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	if statement.FromUser {
		if err := s.admit(ctx, conn, statement.SQL); err != nil {
			return err
		}
	}
	if err = dialects.ReadAll(ctx, conn, statement.SQL, read); errors.As(err, new(*driver.Error)) {
		// Preparing reads no rows, so a statement that passes it has failed on one.
		if prepared, refused := conn.PrepareContext(ctx, statement.SQL); refused == nil {
			err = errors.Join(err, errOnRows, prepared.Close())
		}
	}
	return cmp.Or(s.checkFiles(statement.SQL), err)
}

// admit readies a connection for a user's SQL. DuckDB runs every statement of a string, and even a read-only
// database runs COPY, so its own parser must see exactly one SELECT.
func (s *session) admit(ctx context.Context, conn *sqlx.Conn, statement string) error {
	var count sql.NullInt64
	var mistake sql.NullString
	err := conn.QueryRowxContext(ctx, `SELECT json_array_length(tree, 'statements')::BIGINT, tree->>'error_message'
		FROM (SELECT json_serialize_sql(?::VARCHAR) AS tree)`, strings.TrimPrefix(statement, "DESCRIBE ")).Scan(&count, &mistake)
	switch {
	case err != nil:
		return err
	case mistake.Valid:
		return &dialects.Fault{Message: mistake.String}
	case count.Int64 != 1:
		return &dialects.Fault{Message: "the SQL must be exactly one SELECT"}
	}
	_, err = conn.ExecContext(ctx, "SET TimeZone = ?", s.zone)
	return err
}

func (s *session) Describe(ctx context.Context, from measure.Expr, render *templates.Renderer) (*measure.Relation, error) {
	if from.Op == measure.OpFiles {
		return s.describeFiles(ctx, from, render)
	}
	return s.describe(ctx, from, render)
}

func (s *session) describe(ctx context.Context, from measure.Expr, render *templates.Renderer) (*measure.Relation, error) {
	// Only a stored table has a rowid. A view's queries, like those of a text file, are each a whole pass.
	if from.Op == measure.OpTable {
		if relation, err := s.describeAs(ctx, "describe_rowid", from, render); err == nil {
			relation.Columns, relation.Columnar = relation.Columns[:len(relation.Columns)-1], true
			return relation, nil
		}
	}
	return s.describeAs(ctx, "describe", from, render)
}

func (s *session) describeAs(ctx context.Context, shape string, from measure.Expr, render *templates.Renderer) (*measure.Relation, error) {
	statement, err := render.Query(measure.Query{Shape: shape, From: from})
	if err != nil {
		return nil, err
	}
	relation := &measure.Relation{From: from, Columnar: from.Op == measure.OpFiles && from.Text == "parquet"}
	return relation, s.Read(ctx, dialects.Statement{SQL: statement, FromUser: from.Has(measure.OpUserSQL)},
		dialects.Described(relation, func(native string, _ []any) (measure.Type, bool) { return typeOf(native), true }))
}

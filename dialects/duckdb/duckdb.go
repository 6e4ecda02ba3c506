// Package duckdb is the embedded engine, which also reads files as tables.
package duckdb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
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
func New() dialects.Dialect { return dialect{Syntax: dialects.Syntax{Quotes: `'"`}} }

func (dialect) Name() string { return "duckdb" }

func (dialect) Traits() measure.Traits {
	return measure.Traits{MaxAggregates: 500, TestByValue: true, Isolation: measure.Locked}
}

func (dialect) Pattern(re2 string) (string, error) { return re2, nil }

// Open takes duckdb:PATH, or duckdb: alone for files. DuckDB's settings may follow, as in ?memory_limit=2GB.
func (dialect) Open(dsn string) (*sqlx.DB, error) {
	_, location, _ := strings.Cut(dsn, ":")
	path, query, _ := strings.Cut(strings.TrimPrefix(location, "//"), "?")
	settings, err := url.ParseQuery(query)
	if err != nil {
		return nil, errors.New("the settings after ? in the DSN cannot be read")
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

func (dialect) Explain(err error) *dialects.Fault {
	own, ok := errors.AsType[*driver.Error](err)
	if !ok {
		return nil
	}
	if message := explainFile(own.Msg); message != "" {
		return &dialects.Fault{Message: message}
	}
	fault := &dialects.Fault{Kind: dialects.InData, Message: own.Msg}
	switch own.Type {
	case driver.ErrorTypeBinder, driver.ErrorTypeCatalog, driver.ErrorTypeParser, driver.ErrorTypeOutOfMemory, driver.ErrorTypeIO,
		driver.ErrorTypePermission, driver.ErrorTypeMissingExtension, driver.ErrorTypeAutoLoad, driver.ErrorTypeHTTP:
		fault.Kind = dialects.InQuery
		message, _, _ := strings.Cut(own.Msg, "\n\n")
		fault.Message = strings.Join(strings.Fields(message), " ")
	}
	if strings.Contains(own.Msg, "Could not set lock") {
		fault.Kind = dialects.Busy
	}
	return fault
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
	err = dialects.ReadAll(ctx, conn, statement.SQL, read)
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

// Package dialects says what dqgate needs of an engine. Each engine is a package below this one, with
// its SQL in templates, and is listed in the engines package.
package dialects

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"dqgate/internal/measure"
	"dqgate/templates"
)

// Dialect is one engine.
type Dialect interface {
	templates.Quoter
	// Name is that of the engine's template file.
	Name() string
	Traits() measure.Traits
	// CheckDSN refuses a DSN that can never work. It does not connect, and its error never holds the DSN.
	CheckDSN(dsn string) error
	// Open prepares read-only connections. Its error never holds the DSN.
	Open(dsn string) (*sqlx.DB, error)
	// Begin starts the queries of one attempt at one table. Users' SQL reads times in the zone.
	Begin(ctx context.Context, db *sqlx.DB, zone *time.Location) (Session, error)
	// Explain classifies an engine's own error, and returns nil for any other.
	Explain(err error) *Fault
}

// Session runs queries, several at once if asked. Cancelling a context stops the query on the server.
type Session interface {
	// Describe reads a relation's columns without scanning it.
	Describe(ctx context.Context, from measure.Expr, render *templates.Renderer) (*measure.Relation, error)
	// Read runs one SELECT, and passes its rows to the reader.
	Read(ctx context.Context, statement Statement, read func(*sqlx.Rows) error) error
	Close()
}

// Statement is a rendered query.
type Statement struct {
	SQL string
	// FromUser is set where it holds SQL that a user wrote.
	FromUser bool
}

// FaultKind says what can be done about an error.
type FaultKind int

// The kinds of fault.
const (
	// InQuery is a mistake in one statement. The others can go on.
	InQuery FaultKind = iota
	// InData is InQuery with a message that may quote a row's value.
	InData
	// Transient may pass if the table is tried again.
	Transient
	// Busy is a lock, which is waited out until the time-out.
	Busy
)

// Fault is an engine's error in plain words.
type Fault struct {
	Kind    FaultKind
	Message string
}

func (f *Fault) Error() string { return f.Message }

// ErrPort is the mistake of a DSN whose port cannot be one.
var ErrPort = errors.New("the DSN's port is not a number from 1 to 65535")

// Withheld stands for a message that SQL has made up, which may be a row's value and nothing else.
const Withheld = "the SQL raised an error whose text may hold a value from a row, and is left out"

// OneLine joins a message's lines, each once. A driver that dials with TLS and then without reports both failures.
func OneLine(message string) string {
	var lines []string
	for line := range strings.Lines(message) {
		if line = strings.Join(strings.Fields(line), " "); line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, " ")
}

// Standard quotes as the SQL standard does.
type Standard struct{}

// QuoteName implements templates.Quoter.
func (Standard) QuoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// QuoteText implements templates.Quoter.
func (Standard) QuoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// ReadAll runs a query and passes its rows to the reader.
func ReadAll(ctx context.Context, on sqlx.QueryerContext, sql string, read func(*sqlx.Rows) error, args ...any) error {
	rows, err := on.QueryxContext(ctx, sql, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	if err := read(rows); err != nil {
		return err
	}
	return rows.Err()
}

// Described reads a DESCRIBE statement's rows, which begin with a column's name and type. The parser gets the
// type and the cells after it, and returns false for a column that cannot be selected.
func Described(relation *measure.Relation, parse func(native string, rest []any) (measure.Type, bool)) func(*sqlx.Rows) error {
	return func(rows *sqlx.Rows) error {
		for rows.Next() {
			row, err := rows.SliceScan()
			if err != nil {
				return err
			}
			name, _ := row[0].(string)
			native, _ := row[1].(string)
			if typ, ok := parse(native, row[2:]); ok {
				relation.Columns = append(relation.Columns, measure.Column{Name: name, Type: typ})
			}
		}
		return nil
	}
}

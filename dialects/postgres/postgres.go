// Package postgres is the dialect of PostgreSQL 14 and later.
package postgres

import (
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/jmoiron/sqlx"

	"dqgate/dialects"
	"dqgate/internal/measure"
)

type dialect struct {
	dialects.Standard
	dialects.Syntax
}

// New returns the dialect.
func New() dialects.Dialect { return dialect{Syntax: dialects.Syntax{Quotes: `'"`}} }

func (dialect) Name() string { return "postgres" }

func (dialect) Traits() measure.Traits {
	return measure.Traits{MaxAggregates: 800, SortsToCount: true, Isolation: measure.Snapshot, CostlyConnections: true, SharesSamples: true}
}

func (dialect) Open(dsn string) (*sqlx.DB, error) {
	config, err := pgx.ParseConfig(dsn)
	if err != nil {
		return nil, errors.New("the DSN cannot be read: write postgres://USER:PASSWORD@HOST:PORT/DATABASE, with the password in ${VAR} or percent-encoded")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "dqgate"
	}
	// The extended protocol takes one statement only, and this mode of it leaves nothing prepared behind a pooler.
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	config.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: 3 * time.Second}
	}
	return sqlx.NewDb(stdlib.OpenDB(*config), "pgx"), nil
}

func (dialect) Explain(err error) *dialects.Fault {
	own, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		if pgconn.SafeToRetry(err) || errors.Is(err, pgconn.ErrConnClosed) {
			return &dialects.Fault{Kind: dialects.Transient, Message: err.Error()}
		}
		return nil
	}
	fault := &dialects.Fault{Message: own.Message}
	switch class := own.Code[:2]; {
	case own.Code == "55P03":
		fault.Kind = dialects.Busy
	case class == "08", class == "40", own.Code == "53300", strings.HasPrefix(own.Code, "57P"):
		fault.Kind = dialects.Transient
	case class == "22", class == "P0":
		fault.Kind = dialects.InData
	}
	return fault
}

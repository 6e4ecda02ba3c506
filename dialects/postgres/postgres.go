// Package postgres is the dialect of PostgreSQL 14 and later.
package postgres

import (
	"errors"
	"io/fs"
	"slices"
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
func New() dialects.Dialect { return dialect{Quotes: `'"`} }

func (dialect) Name() string { return "postgres" }

func (dialect) Traits() measure.Traits {
	return measure.Traits{MaxAggregates: 800, SortsToCount: true, Isolation: measure.Snapshot, CostlyConnections: true, SharesSamples: true}
}

// CheckDSN passes over a certificate that is missing, since the machine that lints is not the one that runs.
func (dialect) CheckDSN(dsn string) error {
	if _, err := parse(dsn); !errors.As(err, new(*fs.PathError)) {
		return err
	}
	return nil
}

// parse has its own words for a mistake, since the driver's quote the DSN.
func parse(dsn string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(dsn)
	if unread, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, unread
	}
	switch {
	case err == nil:
		return config, nil
	case strings.Contains(err.Error(), "sslmode is invalid"):
		return nil, errors.New("the DSN's sslmode is none of disable, allow, prefer, require, verify-ca and verify-full")
	case strings.Contains(err.Error(), "invalid port"):
		return nil, dialects.ErrPort
	default:
		return nil, errors.New("the DSN cannot be read: write postgres://USER:PASSWORD@HOST:PORT/DATABASE, " +
			"with the password in ${VAR} or percent-encoded, and check the parameters after ?")
	}
}

func (dialect) Open(dsn string) (*sqlx.DB, error) {
	config, err := parse(dsn)
	if err != nil {
		return nil, err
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
			return &dialects.Fault{Kind: dialects.Transient, Message: dialects.OneLine(err.Error())}
		}
		return nil
	}
	fault := &dialects.Fault{Message: own.Message}
	switch class := own.Code[:2]; {
	case class == "P0", own.Routine == "exec_stmt_raise":
		fault.Message = dialects.Withheld
	case own.Code == "55P03":
		fault.Kind = dialects.Busy
	case class == "08", class == "40", own.Code == "53300", strings.HasPrefix(own.Code, "57P"):
		fault.Kind = dialects.Transient
	case mayQuoteRow(own):
		// After a colon, a value may have no quotes.
		fault.Kind = dialects.InData
		fault.Message, _, _ = strings.Cut(own.Message, ": ")
	}
	return fault
}

// mayQuoteRow holds for any error that is not about the server or the statement's text. The code alone does not
// tell: col::regclass raises "no such table" with a row's value.
func mayQuoteRow(err *pgconn.PgError) bool {
	class := err.Code[:2]
	aboutServer := err.Code == "42501" || err.SeverityUnlocalized == "FATAL" || slices.Contains([]string{"25", "53", "55", "57", "58"}, class)
	aboutText := class != "22" && err.Position > 0 && err.Where == ""
	return !aboutServer && !aboutText
}

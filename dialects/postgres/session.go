package postgres

import (
	"context"
	"database/sql/driver"
	"errors"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jmoiron/sqlx"

	"dqgate/dialects"
)

// settings make a transaction read literals as we quote them, and run one large scan well: compiling it
// takes longer than it saves, and a hash that spills is several times slower. A work_mem that was chosen for
// this connection or role stands. The last setting stops a query whose client was killed.
const settings = `SELECT set_config('TimeZone', $1, true), set_config('standard_conforming_strings', 'on', true),
	set_config('DateStyle', 'ISO', true), set_config('extra_float_digits', '3', true), set_config('jit', 'off', true),
	(SELECT set_config('work_mem', '128MB', true) FROM pg_settings WHERE name = 'work_mem'
		AND source NOT IN ('client', 'user', 'database user') AND pg_size_bytes(current_setting('work_mem')) < 134217728),
	CASE WHEN version() LIKE '%linux%' THEN set_config('client_connection_check_interval', '2s', true) END,
	pg_export_snapshot()`

// session is read-only transactions on one snapshot, one for each query that runs at the same time.
type session struct {
	db   *sqlx.DB
	zone string

	mutex     sync.Mutex
	snapshot  string
	all, idle []*sqlx.Conn
}

func (dialect) Begin(ctx context.Context, db *sqlx.DB, zone *time.Location) (dialects.Session, error) {
	s := &session{db: db, zone: zone.String()}
	conn, err := s.take(ctx)
	if err != nil {
		s.Close()
		return nil, err
	}
	s.idle = append(s.idle, conn)
	return s, nil
}

func (s *session) take(ctx context.Context) (*sqlx.Conn, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if n := len(s.idle); n > 0 {
		conn := s.idle[n-1]
		s.idle = s.idle[:n-1]
		return conn, nil
	}
	conn, err := s.db.Connx(ctx)
	if err != nil {
		return nil, err
	}
	s.all = append(s.all, conn)
	begin := "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
	if s.snapshot != "" {
		begin += "; SET TRANSACTION SNAPSHOT " + dialects.Standard{}.QuoteText(s.snapshot)
	}
	if _, err := conn.ExecContext(ctx, begin); err != nil {
		return nil, err
	}
	row, err := conn.QueryRowxContext(ctx, settings, s.zone).SliceScan()
	if err != nil {
		return nil, err
	}
	if s.snapshot == "" {
		s.snapshot, _ = row[len(row)-1].(string)
	}
	_, err = conn.ExecContext(ctx, "SAVEPOINT dq")
	return conn, err
}

// with lends a transaction, and keeps it usable after a statement's error.
func (s *session) with(ctx context.Context, use func(*sqlx.Conn) error) error {
	conn, err := s.take(ctx)
	if err != nil {
		return err
	}
	if err = use(conn); err != nil {
		if _, lost := conn.ExecContext(ctx, "ROLLBACK TO dq"); lost != nil {
			if own, ok := errors.AsType[*pgconn.PgError](err); ok && mayQuoteRow(own) {
				err = lost
			} else if ok {
				err = errors.New(own.Message)
			}
			return &dialects.Fault{Kind: dialects.Transient, Message: "the connection was lost: " + err.Error()}
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.idle = append(s.idle, conn)
	return err
}

func (s *session) Read(ctx context.Context, statement dialects.Statement, read func(*sqlx.Rows) error) error {
	return s.with(ctx, func(conn *sqlx.Conn) error { return dialects.ReadAll(ctx, conn, statement.SQL, read) })
}

func (s *session) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	for _, conn := range s.all {
		if _, err := conn.ExecContext(ctx, "ROLLBACK"); err != nil {
			// A connection that may still be in its transaction must not go back to the pool.
			_ = conn.Raw(func(any) error { return driver.ErrBadConn })
		}
		_ = conn.Close()
	}
}

package scan

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/jmoiron/sqlx"

	"dqgate/dialects"
	"dqgate/internal/measure"
	"dqgate/internal/result"
)

// Scanner runs the queries of one attempt at one table, on one snapshot where the engine has them.
// It is safe for concurrent use.
type Scanner struct {
	pool *Pool
	zone *time.Location

	mutex      sync.Mutex
	sessions   map[string]opened
	statements []result.Statement
}

type opened struct {
	*source
	dialects.Session
	err error
}

// Scanner returns a scanner that has not connected yet. Users' SQL reads times in the zone.
func (p *Pool) Scanner(zone *time.Location) *Scanner {
	return &Scanner{pool: p, zone: zone, sessions: map[string]opened{}}
}

func (s *Scanner) session(ctx context.Context, name string) (opened, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if o, ok := s.sessions[name]; ok {
		return o, o.err
	}
	var o opened
	if o.source, o.err = s.pool.source(name); o.err != nil {
		return o, o.err
	}
	db, err := o.open()
	if err == nil {
		o.Session, err = o.dialect.Begin(ctx, db, s.zone)
	}
	if err != nil {
		o.err = explain(o.dialect, err)
		o.err = fmt.Errorf("cannot connect to %s: %w", name, o.err)
	}
	s.sessions[name] = o
	return o, o.err
}

// Describe reads a relation's columns. A table's name is tried as typed and then in lower case, as SQL reads it unquoted.
func (s *Scanner) Describe(ctx context.Context, source string, from measure.Expr) (*measure.Relation, error) {
	o, err := s.session(ctx, source)
	if err != nil {
		return nil, err
	}
	relation, err := o.Describe(ctx, from, o.render)
	if err != nil && from.Op == measure.OpTable {
		var parts []string
		for _, part := range from.Args[0].Args {
			parts = append(parts, strings.ToLower(part.Text))
		}
		if folded := measure.Table(measure.Name(parts...), from.Text != ""); folded.Key() != from.Key() {
			if relation, foldedErr := o.Describe(ctx, folded, o.render); foldedErr == nil {
				return relation, nil
			}
		}
	}
	if err != nil {
		return nil, explain(o.dialect, err)
	}
	return relation, nil
}

// Each runs a query and passes on its rows one by one. Their cells are the driver's own; measure.Type reads them.
func (s *Scanner) Each(ctx context.Context, source string, q measure.Query, visit func(row []any) error) error {
	o, err := s.session(ctx, source)
	if err != nil {
		return err
	}
	sql, err := o.render.Query(q)
	if err != nil {
		return err
	}
	statement, started := result.Statement{SQL: sql}, time.Now()
	if redacted, differs := q.Redacted(); differs {
		statement.SQL, _ = o.render.Query(redacted)
	}
	var visitErr error
	err = o.Read(ctx, dialects.Statement{SQL: sql, FromUser: q.FromUser()}, func(rows *sqlx.Rows) error {
		for rows.Next() {
			row, err := rows.SliceScan()
			if err != nil {
				return err
			}
			statement.Rows++
			if visitErr = visit(row); visitErr != nil {
				return visitErr
			}
		}
		return nil
	})
	statement.Seconds = time.Since(started).Seconds()
	s.mutex.Lock()
	s.statements = append(s.statements, statement)
	s.mutex.Unlock()
	if err != nil && visitErr == nil {
		return explain(o.dialect, err)
	}
	return visitErr
}

// Rows runs a query whose result is small.
func (s *Scanner) Rows(ctx context.Context, source string, q measure.Query) (rows [][]any, err error) {
	err = s.Each(ctx, source, q, func(row []any) error {
		rows = append(rows, row)
		return nil
	})
	return rows, err
}

// Statements lists the queries that have run.
func (s *Scanner) Statements() []result.Statement {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.statements
}

// Close ends the sessions. A later query begins new ones, on a new snapshot.
func (s *Scanner) Close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, o := range s.sessions {
		if o.Session != nil {
			o.Close()
		}
	}
	clear(s.sessions)
}

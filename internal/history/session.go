package history

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"
)

// session runs statements, written with ? for each value, on a database or in a transaction.
type session struct{ conn sqlx.ExtContext }

func (s session) get(ctx context.Context, dest any, query string, args ...any) error {
	return failure(sqlx.GetContext(ctx, s.conn, dest, s.conn.Rebind(query), storable(args)...))
}

func (s session) all(ctx context.Context, dest any, query string, args ...any) error {
	return failure(sqlx.SelectContext(ctx, s.conn, dest, s.conn.Rebind(query), storable(args)...))
}

// exec returns the number of rows changed.
func (s session) exec(ctx context.Context, query string, args ...any) (int64, error) {
	res, err := s.conn.ExecContext(ctx, s.conn.Rebind(query), storable(args)...)
	if err != nil {
		return 0, failure(err)
	}
	return res.RowsAffected()
}

// insert runs a statement whose %s stands for the rows, in batches within both databases' limits on values.
func (s session) insert(ctx context.Context, statement string, rows [][]any) error {
	for batch := range slices.Chunk(rows, 200) {
		values := strings.Repeat(","+marks(len(batch[0])), len(batch))[1:]
		if _, err := s.exec(ctx, fmt.Sprintf(statement, values), slices.Concat(batch...)...); err != nil {
			return err
		}
	}
	return nil
}

// selectAs reads rows and converts each to its exported form.
func selectAs[Row, T any](ctx context.Context, s session, convert func(Row) T, query string, args ...any) ([]T, error) {
	var rows []Row
	if err := s.all(ctx, &rows, query, args...); err != nil {
		return nil, err
	}
	converted := make([]T, len(rows))
	for i, row := range rows {
		converted[i] = convert(row)
	}
	return converted, nil
}

// first is the first of some rows, or nil.
func first[T any](rows []T, err error) (*T, error) {
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return &rows[0], nil
}

// marks is a list of n placeholders, in brackets.
func marks(n int) string { return "(" + strings.Repeat(",?", n)[1:] + ")" }

// storable turns times into microseconds, and mends text that PostgreSQL would refuse.
func storable(args []any) []any {
	values := make([]any, len(args))
	for i, arg := range args {
		switch v := arg.(type) {
		case time.Time:
			values[i] = v.UnixMicro()
		case string:
			values[i] = strings.ReplaceAll(strings.ToValidUTF8(v, "\uFFFD"), "\x00", "\uFFFD")
		default:
			values[i] = v
		}
	}
	return values
}

// micros is a stored time.
type micros int64

func (m micros) time() time.Time { return time.UnixMicro(int64(m)).UTC() }

func optionalTime(m sql.Null[int64]) *time.Time {
	if !m.Valid {
		return nil
	}
	return new(micros(m.V).time())
}

func failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("history: %w", err)
}

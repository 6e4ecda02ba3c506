package clickhouse

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	driver "github.com/ClickHouse/clickhouse-go/v2"
	"github.com/jmoiron/sqlx"

	"dqgate/dialects"
	"dqgate/internal/measure"
	"dqgate/templates"
)

// required are the settings whose other values let a query answer from part of the data, or from old data.
var required = map[string]string{
	"skip_unavailable_shards": "0", "use_query_cache": "0", "distributed_group_by_no_merge": "0", "limit": "0", "offset": "0",
	"read_overflow_mode": "throw", "read_overflow_mode_leaf": "throw", "timeout_overflow_mode": "throw",
	"timeout_overflow_mode_leaf": "throw", "group_by_overflow_mode": "throw", "set_overflow_mode": "throw",
	"result_overflow_mode": "throw", "sort_overflow_mode": "throw", "join_overflow_mode": "throw",
	"distinct_overflow_mode": "throw", "transfer_overflow_mode": "throw",
}

// wanted are set where the user may change settings. The second makes room for long lists of values.
var wanted = map[string]string{"cancel_http_readonly_queries_on_client_close": "1", "max_query_size": "16777216"}

// everyShard ends each statement. A Distributed table may have its own value, which yields only to one in the SQL.
const everyShard = "\nSETTINGS skip_unavailable_shards = 0"

const spillAt = "max_bytes_before_external_group_by"

type session struct {
	db       *sqlx.DB
	settings driver.Settings
}

// Begin reads the user's settings once for all of a run's tables. A session holds nothing else.
func (d dialect) Begin(ctx context.Context, db *sqlx.DB, _ *time.Location) (dialects.Session, error) {
	if known := d.session.Load(); known != nil && known.db == db {
		return known, nil
	}
	s := &session{db: db, settings: driver.Settings{}}
	current := map[string]string{}
	names := slices.AppendSeq([]string{"readonly", "max_memory_usage", spillAt}, maps.Keys(required))
	err := s.read(ctx, "SELECT name, value FROM system.settings WHERE has(?, name)", func(rows *sqlx.Rows) error {
		for rows.Next() {
			var name, value string
			if err := rows.Scan(&name, &value); err != nil {
				return err
			}
			current[name] = value
		}
		return nil
	}, names)
	if err != nil {
		return nil, err
	}
	for name, value := range required {
		if now, exists := current[name]; exists && now != value {
			if current["readonly"] == "1" {
				return nil, &dialects.Fault{Message: fmt.Sprintf(
					"the user's setting %s = %s could hide rows, and readonly = 1 forbids changing it; set it to %s", name, now, value)}
			}
			s.settings[name] = value
		}
	}
	if current["readonly"] != "1" {
		for name, value := range wanted {
			s.settings[name] = value
		}
		// By default a query's own memory limit ends it before it would spill.
		if limit, _ := strconv.ParseUint(current["max_memory_usage"], 10, 64); limit > 0 && current[spillAt] == "0" {
			s.settings[spillAt] = strconv.FormatUint(limit/8, 10)
		}
	}
	if current["readonly"] == "0" {
		s.settings["readonly"] = "1"
	}
	d.session.Store(s)
	return s, nil
}

func (s *session) Close() {}

func (s *session) Read(ctx context.Context, statement dialects.Statement, read func(*sqlx.Rows) error) error {
	return s.read(ctx, statement.SQL+everyShard, read)
}

func (s *session) read(ctx context.Context, sql string, read func(*sqlx.Rows) error, args ...any) error {
	id := "dqgate-" + rand.Text()
	query, release := withoutDeadline(ctx)
	defer release()
	// On a pool, database/sql would send the query again after a cut, while the first still runs.
	conn, err := s.db.Connx(query)
	if err != nil {
		return err
	}
	err = dialects.ReadAll(driver.Context(query, driver.WithQueryID(id), driver.WithSettings(maps.Clone(s.settings))), conn, sql, read, args...)
	_ = conn.Close()
	if ctx.Err() != nil || err != nil && (dialect{}).Explain(err) == nil {
		// Hanging up, or being cut off, may leave the query running. Any user may kill their own.
		grace, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		kill, release := withoutDeadline(grace)
		defer release()
		_, _ = s.db.ExecContext(kill, "KILL QUERY WHERE query_id = ? ASYNC FORMAT Null", id)
	}
	return err
}

// withoutDeadline ends with the context but hides its deadline, which the driver would send as a setting
// that a read-only user may not change.
func withoutDeadline(ctx context.Context) (context.Context, func()) {
	detached, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, cancel)
	return detached, func() { stop(); cancel() }
}

func (s *session) Describe(ctx context.Context, from measure.Expr, render *templates.Renderer) (*measure.Relation, error) {
	statement, err := render.Query(measure.Query{Shape: "describe", From: from})
	if err != nil {
		return nil, err
	}
	relation := &measure.Relation{From: from, Columnar: from.Op == measure.OpTable}
	return relation, s.read(ctx, statement, dialects.Described(relation, func(native string, rest []any) (measure.Type, bool) {
		return typeOf(native), len(rest) == 0 || rest[0] != "EPHEMERAL"
	}))
}

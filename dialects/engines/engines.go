// Package engines lists the dialects.
package engines

import (
	"errors"
	"strings"

	"dqgate/dialects"
	"dqgate/dialects/clickhouse"
	"dqgate/dialects/duckdb"
	"dqgate/dialects/postgres"
)

// For picks the dialect by the DSN's scheme.
func For(dsn string) (dialects.Dialect, error) {
	switch scheme, _, _ := strings.Cut(dsn, ":"); strings.ToLower(scheme) {
	case "duckdb":
		return duckdb.New(), nil
	case "postgres", "postgresql":
		return postgres.New(), nil
	case "clickhouse", "http", "https":
		return clickhouse.New(), nil
	default:
		return nil, errors.New("a DSN starts with duckdb:, postgres://, clickhouse://, or http(s):// for ClickHouse")
	}
}

# The project file. Paths are relative to it.
timezone: UTC

sources:
  # postgres://checker:${PG_PASSWORD}@db/shop and clickhouse://checker@ch:9000/shop work the same way.
  warehouse: duckdb:warehouse.duckdb

rules: rules/
history: .dqgate/history.db

sources:
  shop: duckdb:shop.duckdb

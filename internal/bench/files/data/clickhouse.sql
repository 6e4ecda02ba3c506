CREATE OR REPLACE TABLE << .Table >> (
  ds Date,
  order_id Nullable(Int64),
  order_ref Nullable(String),
  customer_id Nullable(Int64),
  status Nullable(String),
  channel Nullable(String),
  country Nullable(String),
  email Nullable(String),
  amount Nullable(Decimal(12, 2)),
  quantity Nullable(Int32),
  discount Nullable(Float64),
  latency_ms Nullable(Float64),
  weight_kg Nullable(Float64),
  created_at Nullable(DateTime)
) ENGINE = MergeTree PARTITION BY ds ORDER BY ds

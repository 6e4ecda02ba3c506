CREATE TABLE << .Table >> (
  ds date NOT NULL,
  order_id bigint,
  order_ref text,
  customer_id bigint,
  status text,
  channel text,
  country text,
  email text,
  amount numeric(12, 2),
  quantity integer,
  discount double precision,
  latency_ms double precision,
  weight_kg double precision,
  created_at timestamp
) PARTITION BY LIST (ds);
CREATE TABLE << .Table >>_20270101 PARTITION OF << .Table >> FOR VALUES IN ('2027-01-01');
CREATE TABLE << .Table >>_20270102 PARTITION OF << .Table >> FOR VALUES IN ('2027-01-02');

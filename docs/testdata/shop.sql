-- Sixty like days of 600 orders, up to 2 January 2027.
CREATE SCHEMA shop;
CREATE TABLE shop.orders AS
SELECT DATE '2027-01-02' - day::INTEGER AS ds, day * 600 + n AS order_id, n % 100 AS customer_id,
  'user' || n || '@example.com' AS email, ['paid', 'shipped', 'refunded'][1 + n % 3] AS status,
  ['CN', 'DE', 'IS'][1 + n // 200] AS country, ['web', 'app'][1 + n % 2] AS channel, if(n % 100 < 80, 'train', 'test') AS split,
  (10 + n % 90)::DECIMAL(12, 2) AS amount, amount AS quoted_amount, n % 150 + 0.5::DOUBLE AS latency_ms, 18 + n % 60 AS age,
  sqrt(n) AS feature_a, n % 7 AS feature_b,
  ds + to_seconds(n * 144) AS created_at, created_at + INTERVAL 1 HOUR AS shipped_at, created_at + INTERVAL 5 MINUTE AS loaded_at
FROM range(60) AS days(day), range(600) AS numbers(n);
CREATE TABLE customers AS SELECT n AS id FROM range(100) AS numbers(n);
CREATE TABLE payments AS SELECT ds, country, amount FROM shop.orders;

-- A uniform number in [0, 1) that depends only on the row and the stream.
CREATE MACRO uniform(n, stream) AS (hash(n, stream) % 1000003) / 1000003.0;

CREATE MACRO pick(n, stream, choices) AS (hash(n, stream) % choices)::INTEGER;

CREATE VIEW clean AS
SELECT
  n,
  DATE '2027-01-01' + (n // 5000000)::INTEGER AS ds,
  1000000007 + 7 * n AS order_id,
  md5(n::VARCHAR) AS order_ref,
  pick(n, 1, 1000000)::BIGINT AS customer_id,
  ['paid', 'shipped', 'delivered', 'refunded', 'cancelled'][1 + floor(5 * uniform(n, 2) ** 2)::INTEGER] AS status,
  ['web', 'ios', 'android', 'store'][1 + pick(n, 3, 4)] AS channel,
  'C' || pick(n, 4, 60) AS country,
  if(uniform(n, 5) < 0.02, NULL, 'user' || customer_id || '@example.com') AS email,
  round(exp(3 + 2 * uniform(n, 6)), 2)::DECIMAL(12, 2) AS amount,
  1 + pick(n, 7, 9) AS quantity,
  0.3 * uniform(n, 8) AS discount,
  -40 * ln(1 - uniform(n, 9)) AS latency_ms,
  20 + 5 * uniform(n, 10) + 5 * uniform(n, 11) AS weight_kg,
  ds::TIMESTAMP + to_seconds(pick(n, 12, 86400)) AS created_at
FROM range(0, 10000000, << .Step >>) AS numbers(n);

<< if .Planted ->>
-- One row in 1,000 loses each value, and another gets a wrong one. Emails and latencies get enough
-- of them to break their 5% and p99 limits. A wrong key is that of the row five before.
CREATE MACRO spoil(n, stream, good, bad) AS
  CASE pick(n, stream, 1000) WHEN 0 THEN NULL WHEN 1 THEN bad ELSE good END;

CREATE VIEW generated_rows AS
SELECT * EXCLUDE (n) REPLACE (
  spoil(n, 21, order_id, order_id - 35) AS order_id,
  spoil(n, 22, order_ref, md5((n - 5)::VARCHAR)) AS order_ref,
  spoil(n, 23, customer_id, customer_id) AS customer_id,
  spoil(n, 24, status, 'lost') AS status,
  spoil(n, 25, channel, 'fax') AS channel,
  spoil(n, 26, country, lower(country)) AS country,
  if(uniform(n, 5) < 0.06, NULL, spoil(n, 27, email, replace(email, '@', ' at '))) AS email,
  spoil(n, 28, amount, -amount) AS amount,
  spoil(n, 29, quantity, 0) AS quantity,
  spoil(n, 30, discount, 1 + discount) AS discount,
  spoil(n, 31, if(uniform(n, 32) < 0.005, latency_ms + 5000, latency_ms), -1) AS latency_ms,
  spoil(n, 33, weight_kg, 1000 * weight_kg) AS weight_kg,
  spoil(n, 34, created_at, created_at) AS created_at
)
FROM clean;
<<- else ->>
CREATE VIEW generated_rows AS SELECT * EXCLUDE (n) FROM clean;
<<- end >>

<< if .CSV ->>
COPY generated_rows TO << quote .Path >> (FORMAT csv, HEADER false, NULLSTR '\N');
<<- else ->>
ATTACH << quote .Path >> AS bench;

CREATE TABLE bench.<< .Table >> AS FROM generated_rows;

CHECKPOINT bench;
<<- end >>

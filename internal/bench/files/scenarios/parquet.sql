COPY (
  SELECT DATE '2027-01-01' + (n // (4000000 * << .Scale >>)::BIGINT)::INTEGER AS ds,
    md5(n::VARCHAR) AS event_id, n // 8 AS session_id, (n % 8)::INTEGER AS step, (hash(n) % 500000)::BIGINT AS user_id,
    ['view', 'click', 'buy'][1 + (hash(n, 1) % 3)::INTEGER] AS kind, '/item/' || hash(n, 2) % 50000 AS page, hash(n, 3) % 600000 / 10.0 AS millis
  FROM range((8000000 * << .Scale >>)::BIGINT) AS numbers(n)
) TO << quote (print .Dir "/events") >> (FORMAT parquet, PARTITION_BY ds);

CREATE VIEW events AS FROM read_parquet(<< quote (print .Dir "/events/**/*.parquet") >>);

-- 96 hours.
CREATE TABLE events AS
SELECT TIMESTAMP '2026-12-30' + to_seconds(n * 3600 // (50000 * << .Scale >>)::BIGINT) AS event_at,
  md5(n::VARCHAR) AS event_id, n // 8 AS session_id, (n % 8)::INTEGER AS step, (hash(n) % 500000)::BIGINT AS user_id,
  ['view', 'click', 'buy'][1 + (hash(n, 1) % 3)::INTEGER] AS kind, '/item/' || hash(n, 2) % 50000 AS page, hash(n, 3) % 600000 / 10.0 AS millis
FROM range((96 * 50000 * << .Scale >>)::BIGINT) AS numbers(n);

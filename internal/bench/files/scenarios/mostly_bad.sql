-- Every event was loaded three times, and most values are wrong.
CREATE TABLE events AS
SELECT md5(m::VARCHAR) AS event_id, m // 8 AS session_id, (m % 8 - 6)::INTEGER AS step, (hash(n) % 500000)::BIGINT AS user_id,
  ['VIEW', 'clicked', 'buy', 'x' || hash(n, 4) % 100000][1 + (hash(n, 1) % 4)::INTEGER] AS kind,
  if(hash(n, 5) % 10 = 0, '/item/', 'item ') || hash(n, 2) % 50000 AS page, hash(n, 3) % 6000000 / 10.0 AS millis
FROM (SELECT n, n % (4000000 * << .Scale >> / 3)::BIGINT AS m FROM range((4000000 * << .Scale >>)::BIGINT) AS numbers(n));

CREATE TABLE keyed AS
SELECT
  (hash(n) >> 1)::BIGINT AS sparse,
  -3 * n - 9000000000 AS negative,
  'K-' || (n * 7919) AS code,
  (n % 1000)::INTEGER AS shop,
  'T' || (n // 1000) AS ticket
FROM range((5000000 * << .Scale >>)::BIGINT) AS numbers(n);

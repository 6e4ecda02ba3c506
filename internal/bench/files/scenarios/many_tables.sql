<< range $i := 200 ->>
CREATE TABLE t<< $i >> AS
SELECT DATE '2027-01-01' + (n % 2)::INTEGER AS ds, n AS id, if(hash(n, << $i >>) % 3 = 0, 'new', 'done') AS state,
  (hash(n, << $i >>) % 100000 / 100.0)::DECIMAL(10, 2) AS price
FROM range((20000 * << $.Scale >>)::BIGINT) AS numbers(n) ORDER BY ds;

<< end ->>

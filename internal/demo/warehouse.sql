-- A shop's orders over ten weeks. `age` counts days back from the variable last_day.
CREATE SCHEMA shop;

-- A number in (0, 1) that depends on its key alone, so that every demo has the same rows.
CREATE TEMP MACRO chance(key, topic) AS (md5_number_lower(topic || key) % 1000000 + 0.5) / 1000000;

CREATE TABLE shop.customers AS
SELECT n::INTEGER AS customer_id,
       'customer' || n || '@example.com' AS email,
       ['CN', 'US', 'DE', 'BR', 'JP'][1 + floor(5 * pow(chance(n, 'country'), 1.5))::INTEGER] AS country
FROM range(1, 5001) AS customers (n);

CREATE TABLE shop.orders AS
WITH days AS (
    SELECT age, getvariable('last_day') - age::INTEGER AS ds FROM range(70) AS days (age)
), sized AS (
    -- Weekends are busier, the shop grows slowly, and there was a sale 17 days before the last.
    SELECT age, ds,
           (2000 * if(isodow(ds) >= 6, 1.3, 1) * (1 - age / 1000) * (0.985 + 0.03 * chance(age, 'size')) * if(age = 17, 1.17, 1))::INTEGER AS orders
    FROM days
), numbered AS (
    SELECT age, ds, (70 - age) * 10000 + unnest(range(orders)) AS id FROM sized
), orders AS (
    SELECT age, ds, id,
           CASE WHEN chance(id, 'channel') < 0.45 THEN 'web' WHEN chance(id, 'channel') < 0.85 THEN 'app' ELSE 'store' END AS channel,
           1 + floor(5000 * chance(id, 'customer'))::INTEGER AS customer_id
    FROM numbered
)
SELECT id AS order_id,
       customer_id,
       -- The bad day: a release loses some addresses, and writes a status in capitals.
       CASE WHEN chance(id, 'email') > if(age = 1, 0.03, 0.002) THEN 'customer' || customer_id || '@example.com' END AS email,
       CASE WHEN age = 1 AND id % 200 = 7 THEN 'PAID'
            WHEN chance(id, 'status') < 0.6 THEN 'paid' WHEN chance(id, 'status') < 0.96 THEN 'shipped' ELSE 'refunded' END AS status,
       channel,
       (if(channel = 'app', 22, 48) * pow(chance(id, 'amount') / (1 - chance(id, 'amount')), 0.25))::DECIMAL(10, 2) AS amount,
       ds + to_seconds(floor(86400 * chance(id, 'time'))) AS created_at,
       ds
FROM orders
-- The incident: nine in ten of the app's orders never arrive. Every row that does is valid.
WHERE NOT (age = 0 AND channel = 'app' AND chance(id, 'lost') < 0.9)
ORDER BY id;

-- The bad day again: a retried batch loads three orders twice.
INSERT INTO shop.orders SELECT * FROM shop.orders WHERE ds = getvariable('last_day') - 1 ORDER BY order_id LIMIT 3;

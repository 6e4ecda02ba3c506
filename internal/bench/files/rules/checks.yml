table: << .Table >>
partition: ds=$[yyyy-mm-dd-1]
rules:
  - {id: row_count, kind: fixed, metric: row_count, expect: "> 0"}
  - id: missing
    kind: not_null
    cols: [order_id, order_ref, customer_id, status, channel, country, amount, quantity, discount, latency_ms, weight_kg, created_at]
  - {id: missing_email, kind: not_null, col: email, fail: 5%}
  - {id: duplicate, kind: unique, cols: [order_id, order_ref]}
  - {id: invalid_status, kind: enum, col: status, values: [paid, shipped, delivered, refunded, cancelled]}
  - {id: invalid_channel, kind: enum, col: channel, values: [web, ios, android, store]}
  - {id: invalid_country, kind: pattern, col: country, regex: 'C[0-9]{1,2}'}
  - {id: invalid_email, kind: pattern, col: email, regex: '[^@ ]+@[^@ ]+[.][a-z]+'}
  - {id: invalid_amount, kind: range, col: amount, rule: "[0, 1000]"}
  - {id: invalid_quantity, kind: range, col: quantity, rule: "[1, 10]"}
  - {id: invalid_discount, kind: range, col: discount, rule: "[0, 1]"}
  - {id: invalid_latency_ms, kind: range, col: latency_ms, rule: "[0, 5000]"}
  - {id: invalid_weight_kg, kind: range, col: weight_kg, rule: "[0, 100]"}
  - {id: avg_amount, kind: fixed, metric: avg(amount), expect: "> 0"}
  - {id: avg_quantity, kind: fixed, metric: avg(quantity), expect: "> 0"}
  - {id: avg_discount, kind: fixed, metric: avg(discount), expect: "> 0"}
  - {id: avg_latency_ms, kind: fixed, metric: avg(latency_ms), expect: "> 0"}
  - {id: avg_weight_kg, kind: fixed, metric: avg(weight_kg), expect: "> 0"}
  - {id: net_amount, kind: condition, sql: "amount * (1 - discount) >= 0"}
  - {id: quantile_latency_ms, kind: distribution, col: latency_ms, rule: "p99 <= 200"}
  - {id: quantile_amount, kind: distribution, col: amount, rule: "p50 <= 100"}
  - {id: quantile_weight_kg, kind: distribution, col: weight_kg, rule: "p95 <= 40"}

table: << .Table >>
partition: ds=$[yyyy-mm-dd-1]
rules:
  - {id: not_null, kind: not_null, col: email, fail: 5%}
  - {id: unique, kind: unique, col: order_ref}
  - {id: primary_key, kind: primary_key, col: order_id}
  - {id: range, kind: range, col: amount, rule: "[0, 1000]"}
  - {id: enum, kind: enum, col: channel, values: [web, ios, android, store]}
  - {id: pattern, kind: pattern, col: email, format: email}
  - {id: length, kind: length, col: order_ref, rule: "= 32"}
  - {id: condition, kind: condition, sql: "amount * (1 - discount) >= 0"}
  - {id: reference, kind: reference, col: customer_id, to: {table: << .Table >>, partition: "ds=$[yyyy-mm-dd-2]"}, fail: 100%}
  - {id: timely, kind: timely, col: created_at, sla: 25h}
  - {id: fixed, kind: fixed, metric: p99(latency_ms), expect: "< 200"}
  - {id: distribution, kind: distribution, col: latency_ms, rule: "p99 <= 200"}
  - {id: freshness, kind: freshness, col: created_at, max_lag: 1h}
  - {id: volatility, kind: volatility, metric: sum(amount), by: country, baseline: 1d, fail: 90%}
  - {id: difference, kind: difference, metric: distinct_count(customer_id), baseline: 1d, fail: 100000}
  - {id: dynamic, kind: dynamic, metric: sum(amount)}
  - {id: drift, kind: drift, col: latency_ms, baseline: 1d}
  - {id: reconcile, kind: reconcile, metric: sum(quantity), against: {partition: "ds=$[yyyy-mm-dd-2]"}, tolerance: 10%}
  - {id: schema, kind: schema}
  - {id: leakage, kind: leakage, policy: [per-object], split: channel, object: order_id, scope: partition}

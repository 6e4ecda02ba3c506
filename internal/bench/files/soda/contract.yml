dataset: << .Schema >>/<< .Table >>
filter: ds = '2027-01-02'
columns:
  - name: order_id
    checks:
      - missing: {name: missing_order_id}
      - duplicate: {name: duplicate_order_id}
  - name: order_ref
    checks:
      - missing: {name: missing_order_ref}
      - duplicate: {name: duplicate_order_ref}
  - name: customer_id
    checks:
      - missing: {name: missing_customer_id}
  - name: status
    checks:
      - missing: {name: missing_status}
      - invalid: {name: invalid_status, valid_values: [paid, shipped, delivered, refunded, cancelled]}
  - name: channel
    checks:
      - missing: {name: missing_channel}
      - invalid: {name: invalid_channel, valid_values: [web, ios, android, store]}
  - name: country
    checks:
      - missing: {name: missing_country}
      - invalid: {name: invalid_country, valid_format: {name: country, regex: '^C[0-9]{1,2}$'}}
  - name: amount
    checks:
      - missing: {name: missing_amount}
      - invalid: {name: invalid_amount, valid_min: 0, valid_max: 1000}
      - aggregate: {name: avg_amount, function: avg, threshold: {must_be_greater_than: 0}}
  - name: quantity
    checks:
      - missing: {name: missing_quantity}
      - invalid: {name: invalid_quantity, valid_min: 1, valid_max: 10}
      - aggregate: {name: avg_quantity, function: avg, threshold: {must_be_greater_than: 0}}
  - name: discount
    checks:
      - missing: {name: missing_discount}
      - invalid: {name: invalid_discount, valid_min: 0, valid_max: 1}
      - aggregate: {name: avg_discount, function: avg, threshold: {must_be_greater_than: 0}}
  - name: latency_ms
    checks:
      - missing: {name: missing_latency_ms}
      - invalid: {name: invalid_latency_ms, valid_min: 0, valid_max: 5000}
      - aggregate: {name: avg_latency_ms, function: avg, threshold: {must_be_greater_than: 0}}
  - name: weight_kg
    checks:
      - missing: {name: missing_weight_kg}
      - invalid: {name: invalid_weight_kg, valid_min: 0, valid_max: 100}
      - aggregate: {name: avg_weight_kg, function: avg, threshold: {must_be_greater_than: 0}}
  - name: created_at
    checks:
      - missing: {name: missing_created_at}
  - name: email
    checks:
      - missing: {name: missing_email, threshold: {metric: percent, must_be_less_than_or_equal: 5}}
      - invalid: {name: invalid_email, valid_format: {name: email, regex: '^[^@ ]+@[^@ ]+[.][a-z]+$'}}
checks:
  - row_count: {name: row_count}
  - failed_rows:
      name: net_amount
      expression: NOT coalesce(amount * (1 - discount) >= 0, false)
  - metric:
      name: quantile_latency_ms
      qualifier: latency_ms
      expression: percentile_cont(0.99) WITHIN GROUP (ORDER BY latency_ms)
      threshold: {must_be_less_than_or_equal: 200}
  - metric:
      name: quantile_amount
      qualifier: amount
      expression: percentile_cont(0.5) WITHIN GROUP (ORDER BY amount)
      threshold: {must_be_less_than_or_equal: 100}
  - metric:
      name: quantile_weight_kg
      qualifier: weight_kg
      expression: percentile_cont(0.95) WITHIN GROUP (ORDER BY weight_kg)
      threshold: {must_be_less_than_or_equal: 40}

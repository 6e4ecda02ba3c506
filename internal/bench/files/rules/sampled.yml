table: << .Table >>
partition: ds=$[yyyy-mm-dd-1]
sample: {rows: 50000, strategy: random}
rules:
  - {id: numbers, kind: drift, cols: [amount, discount, latency_ms, weight_kg], measure: w1, baseline: 1d}
  - {id: categories, kind: drift, cols: [status, channel, country], measure: jsd, baseline: 1d}
